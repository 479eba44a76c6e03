"""Tokens and runs."""

import pytest

from tracker.schema.results import Run

RESULT = {
    "benchmark": "decode",
    "params": {"batch": 1},
    "metric": "latency",
    "unit": "ms",
    "lower_is_better": True,
    "samples": [8.1, 8.0],
}
RUN = {"commit": "ab" * 20, "branch": "main", "testbed": "a100", "results": [RESULT]}
PATH = "/projects/engine/runs/one"


@pytest.fixture(autouse=True)
def project(service):
    service.create(follow=False)


def test_a_run_comes_back_as_it_was_sent(service):
    other = RESULT | {"metric": "p99", "gates": False, "version": "3", "work": {"bytes": 0, "flops": 2}}
    run = RUN | {
        "results": [other, RESULT],
        "version": "2",
        "title": "Tïtle",
        "date": "2024-05-01T10:00:00+02:00",
    }
    assert service.api("PUT", PATH, "write", json=run).status_code == 201
    returned = service.api("GET", PATH).json()
    assert Run(**returned) == Run(**run)
    for again in (run, returned, run | {"results": [RESULT, other]}):
        assert service.api("PUT", PATH, "write", json=again).status_code == 200
    assert service.api("PUT", PATH, "write", json=RUN).status_code == 409
    assert service.api("GET", PATH).json() == returned


def test_a_run_in_another_unit_of_time_is_refused_too(service):
    service.api("PUT", "/projects/engine/runs/first", "write", json=RUN).raise_for_status()
    refused = service.api("PUT", PATH, "write", json=RUN | {"results": [RESULT | {"unit": "s"}]})
    assert (refused.status_code, refused.json()["detail"][:5]) == (422, "unit:")
    assert service.api("GET", PATH).status_code == 404


def test_a_token_reaches_only_its_own_project(service):
    service.create("theirs")
    agent = service.agent()
    lease = agent.lease()
    service.create("ours")
    assert service.api("GET", "/projects/theirs/jobs", "admin").status_code == 403
    assert agent.call("POST", f"/agents/{agent.id}/lease").status_code == 404
    assert (agent.beat(lease).status_code, agent.answer(lease).status_code) == (409, 409)


def test_a_project_without_a_repository_takes_no_agent(service):
    refused = service.api("POST", "/agents", "agent", json={"name": "one", "testbed": {"name": "cpu"}})
    assert refused.status_code == 409
    assert "no repository" in refused.json()["detail"]
