"""Tokens, runs, and bad input."""

import json

import pytest

from tracker.schema.results import Run
from web.limits import MAX_BODY_BYTES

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


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"samples": [float("nan")]}, "results.0.samples.0"),
        ({"samples": [-1]}, "results.0.samples.0"),
        ({"samples": [1e308, 1e308]}, "results.0.samples.0"),
        ({"samples": []}, "results.0.samples"),
        ({"benchmark": "a\0b"}, "results.0.benchmark"),
        ({"benchmark": "\ud800"}, "results.0.benchmark"),
        ({"\ud800": 1}, "results.0"),
        ({"unit": "s"}, "unit"),
        ({"lower_is_better": False}, "higher is better"),
    ],
)
def test_a_bad_result_is_named_and_stores_nothing(service, change, named):
    service.api("PUT", "/projects/engine/runs/first", "write", json=RUN).raise_for_status()
    refused = service.api("PUT", PATH, "write", content=json.dumps(RUN | {"results": [RESULT | change]}))
    assert refused.status_code == 422
    assert named in refused.json()["detail"]
    assert service.api("GET", PATH).status_code == 404


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"\xff", b"[]", b"[" * 100_000, json.dumps(RUN | {"date": "0001-01-01T00:00:00+05:00"})],
    ids=["empty", "cut", "binary", "list", "deep", "date"],
)
def test_a_bad_body_gets_a_detail(service, body):
    refused = service.api("PUT", PATH, "write", content=body)
    assert refused.status_code in (400, 422)
    assert isinstance(refused.json()["detail"], str)


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["declared", "chunked"])
def test_the_limit_on_bodies(service, wrap):
    body = json.dumps(RUN).encode().ljust(MAX_BODY_BYTES)
    refused = service.api("PUT", PATH, "write", content=wrap(body + b" "))
    assert (refused.status_code, refused.json()) == (
        413,
        {"detail": "the body is larger than 8,000,000 bytes"},
    )
    assert service.api("PUT", PATH, "write", content=wrap(body)).status_code == 201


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
