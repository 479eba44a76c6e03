"""The inbox, an alert's evidence, triage, and measuring again."""

import html
import shlex
from datetime import timedelta

from sqlalchemy import update

from tests.tracker.workflows.played import player
from tests.web.busy import CASE, PROJECT, TITLE, TRACE, fill, get, post, sweep, table
from tests.web.service import outcome
from tracker.store.columns import now
from tracker.store.models import AgentRow, RunRow


def tray(service, name="open", **params):
    return [alert["id"] for alert in get(service, "/inbox", **params)["trays"][name]]


def test_an_alert_gives_the_commit_size_settings_cause_and_command(service, repo):
    _, culprit = fill(service)
    alert = get(service, "/alerts/1")
    assert (alert["commit"], alert["ratio"], alert["moves"][0]["base_samples"]) == (culprit, 3.1, [8] * 3)
    assert shlex.split(alert["reproduce"])[2:6] == [repo.root[:12], culprit[:12], "--only", CASE]
    assert "int8" in alert["affected"]
    page = html.unescape(service.page("/alerts/1"))
    brief = page.partition('<dl class="card brief">')[2].partition("</dl>")[0]
    for expected in (
        TITLE,
        alert["affected"],
        "94% of the added time is in aten::<s>sort",
        "eetq 1.0 → <b>1.1",
    ):
        assert expected in brief
    trace = service.api("GET", f"{PROJECT}/traces/{alert['evidence'][0]['traces'][0]['id']}")
    assert (trace.content, trace.headers["content-type"]) == (TRACE, "application/gzip")


def test_a_bisected_alert_still_says_what_is_spared(service):
    played = player(service)
    line = played.push(6, {2: {"decode": 1.2}})
    played.play()
    alert = get(service, "/alerts/1")
    assert (alert["commit"], alert["suspects"], alert["bisections"][0]["state"]) == (line[2], 1, "found")
    assert "spares prefill" in alert["affected"]
    assert "First bad commit" in service.page("/alerts/1")
    assert "<h1>decode is 20% slower" in service.page(f"/commits/{line[2]}")
    assert "not this one alone" in service.page(f"/commits/{line[-1]}")
    assert service.page("/commits").count("Found by bisection") == 1


def test_the_inbox_ranks_filters_and_pages(service, monkeypatch):
    agent = service.started()
    agent.land(outcome("slower", 1.2, "top_k"), title="Sort first")
    agent.land(outcome("slower", 3, "topxk"), outcome("slower", 2, "prefill"))
    agent.land(outcome("wrong", case="moe"))
    agent.land(outcome("faster", 0.5, "load"))
    assert (tray(service), tray(service, "improvements")) == ([3, 2, 1], [4])
    assert tray(service, verdict="slower") == [2, 1]
    assert [tray(service, q=q) for q in ("P_K", "prefill", "first sort", "t%k")] == [[1], [2], [1], []]
    assert [tray(service, testbed=name, verdict="") for name in ("cpu", "gpu")] == [[3, 2, 1], []]
    assert "No alert matches" in service.page("?q=nothing")
    post(service, "/alerts/3/triage", action="acknowledge")
    assert [row["id"] for row in table(service, "/inbox")] == ["2", "1", "3"]
    monkeypatch.setattr("web.views.inbox.PAGE", 2)
    assert tray(service, tray="open", offset=2) == [3]
    assert "?q=e&amp;offset=2" in service.page("?q=e")


def test_triage_keeps_a_record_and_the_latest_decision_holds(service):
    agent = service.started()
    agent.land(outcome("slower", 2))
    steps = {"acknowledge": "acknowledged", "expected": "expected", "comment": "expected"}
    steps |= {"false_alarm": "false_alarm", "reopen": "open"}
    for action, state in steps.items():
        said = {"note": f"<b>{action}</b>", "link": "https://example.com/issues/1?a=1&b=2"}
        assert post(service, "/alerts/1/triage", action=action, **said).json()["state"] == state
        assert tray(service, "dismissed") == [1] * (state in ("expected", "false_alarm"))
    record = get(service, "/alerts/1")["triage"]
    assert [(each["action"], each["user"]) for each in record] == [(action, "Test") for action in steps]
    assert "&lt;b&gt;reopen" in service.page("/alerts/1")
    post(service, "/alerts/1/triage", action="acknowledge")
    agent.land(outcome("faster", 0.5))
    assert (tray(service), tray(service, "fixed")) == ([], [1])


def test_bad_triage_is_named_and_not_recorded(service):
    service.started().land(outcome("slower", 2))
    links = ["javascript:alert(1)", "example.com", "https://me:secret@example.com", "https://a b", "http://"]
    bad = [{"link": each} for each in links] + [{"note": "x" * 2001}, {"note": "\0"}, {"action": "measure"}]
    for change in bad:
        refused = post(service, "/alerts/1/triage", **{"action": "expected"} | change)
        assert (refused.status_code, refused.json()["detail"].partition(":")[0]) == (422, *change)
    assert post(service, "/alerts/1/triage", action="comment", note=" ").status_code == 422
    assert get(service, "/alerts/1")["triage"] == []


def test_measuring_again_repeats_the_alerts_comparison_once(service, repo):
    agent, culprit = fill(service)
    assert post(service, "/alerts/1/measure").json() == post(service, "/alerts/1/measure").json()
    (lease,) = agent.lease_all()
    assert [lease[key] for key in ("kind", "base", "head", "cases")] == [
        "request",
        repo.root,
        culprit,
        [CASE],
    ]
    agent.answer(lease, sweep(2.9)[3]).raise_for_status()
    (entry,) = get(service, "/alerts/1")["triage"]
    assert (entry["action"], "2.9x slower" in entry["job"]["sentence"]) == ("measure", True)
    assert [alert["ratio"] for alert in service.alerts()] == [3.1]


def test_a_step_in_uploads_needs_an_agent_to_be_measured_again(service):
    service.create(follow=False)
    for index in range(16):
        service.upload(f"{index + 16:x}" * 20, {"decode": 8 + index % 3 / 20 + 8 * (index >= 10)})
    assert post(service, "/alerts/1/measure").status_code == 409
    assert [row["verdict"] for row in table(service, "/alerts/1")] == ["slower"]


def test_an_undecided_commit_stays_in_the_inbox_until_it_is_cleared(service):
    agent = service.started()
    advice = {"advice": {"detectable": None, "pairs": 9}}
    mild, bad = (
        agent.land(outcome("inconclusive", ratio, **advice), outcome(case="prefill"), needed_budget=300)
        for ratio in (1.03, 3)
    )
    listed = get(service, "/inbox")["undecided"]
    assert [(each["commit"]["sha"], each["cases"]) for each in listed] == [
        (bad, ["decode"]),
        (mild, ["decode"]),
    ]
    assert "about 300 s" in service.page()
    for each, found in zip(listed, (outcome("slower", 3), outcome()), strict=True):
        post(service, "/jobs", base=each["base"], head=each["commit"]["sha"], cases=each["cases"])
        agent.answer(agent.lease(), found).raise_for_status()
    assert [each["commit"]["sha"] for each in get(service, "/inbox")["undecided"]] == [bad]
    assert "Measured again: decode is 3.0x slower" in service.page()


def backdate(service, row, column, age, *where):
    with service.database.write() as session:
        session.execute(update(row).where(*where).values({column: now() - age}))


def warnings(service):
    return [(each["kind"], each["testbed"]) for each in get(service, "/inbox")["warnings"]]


def test_it_warns_of_quiet_agents_and_failing_jobs(service, repo):
    agent = service.started()
    backdate(service, AgentRow, "seen_at", timedelta(minutes=5))
    assert warnings(service) == []
    repo.commit()
    service.poll()
    assert warnings(service) == [("quiet", "cpu")]
    assert "cpu has gone quiet" in service.page()
    for expected in ([], [("failing", "cpu")], [("failing", "cpu")]):
        agent.fail(agent.lease(), "cannot fetch https://me:hunter2@example.com/engine.git")
        assert warnings(service) == expected
    for text in (service.page("/queue"), service.page("/jobs/2"), str(get(service, "/jobs"))):
        assert ("cannot fetch" in text, "hunter2" in text) == (True, False)


def test_it_warns_when_uploads_stop_by_their_own_pace(service):
    service.create(follow=False)
    for index in range(11):
        service.upload(f"{index + 16:x}" * 20, {"decode": 8}, detect=False)
    for gap, silence, warned in [(1, 3, False), (1, 5, True), (7, 15, False), (1, 90, False)]:
        for index in range(11):
            age = timedelta(silence + gap * (10 - index))
            backdate(service, RunRow, "created_at", age, RunRow.id == index + 1)
        assert warnings(service) == [("quiet", "cpu")] * warned
