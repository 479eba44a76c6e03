"""What the pages say."""

import html
import re
import shlex

import pytest

from tests.web.service import outcome
from tracker.store import projects

TABS = ["", "/commits", "/series", "/queue"]


def test_the_start_page_fits_the_number_of_projects(service):
    assert "laptime project create" in service.client.get("/").text
    service.create()
    assert service.client.get("/").url.path == "/projects/engine"
    service.create("other", follow=False)
    assert re.findall(r'href="/projects/(\w+)"', service.client.get("/").text) == ["engine", "other"]


@pytest.mark.parametrize(("follow", "advice"), [(True, "laptime agent"), (False, "--scope write")])
def test_empty_pages_say_what_to_do(service, follow, advice):
    service.create(follow=follow)
    for tab in TABS:
        assert advice in service.page(tab) or (follow and tab == "/commits")


def test_a_comparison(service, repo):
    agent = service.started()
    sha = repo.commit()
    service.poll()
    agent.answer(
        agent.lease(),
        outcome(case="prefill"),
        outcome("failed", case="sampling"),
        outcome("inconclusive", 1.04, "top_k", advice={"detectable": 9, "pairs": 40}),
        outcome("slower", 2.5, "it's [new]", params={"batch": 2}, work={"bytes": 4e7, "flops": 1e8}),
        informing=[outcome(case="prefill", metric="peak_memory", unit="MB")],
        base={"commit": repo.root, "environment": {"eetq": "1.0", "numpy": "2"}},
        head={"commit": sha, "environment": {"eetq": "1.1", "numpy": "2"}},
        needed_budget=300,
    ).raise_for_status()
    page = html.unescape(service.page(f"/commits/{sha[:7]}"))
    assert "<h1>it's [new]/batch=2 is 2.5x slower" in page
    cases = re.findall(r'<a class="case"[^>]*>(.*?)</a>', page)
    assert cases == ["it's [new]/batch=2", "sampling", "top_k", "prefill", "prefill (peak_memory)"]
    for expected in ("2.00 GB/s", "5.00 GFLOP/s", "Traceback: boom", "eetq", "300 s"):
        assert expected in page
    assert "numpy" not in page
    command = shlex.split(re.search(r"<code>(laptime compare.*?)</code>", page)[1])
    assert command[2:] == [repo.root[:12], sha[:12], "--only", "it's [[]new]/batch=2"]


def test_commits_come_in_pages(service, repo, monkeypatch):
    monkeypatch.setattr("web.pages.commits.PAGE", 2)
    line = [repo.root, repo.commit(), repo.commit()]
    service.create()
    first = service.page("/commits")
    second = service.page("/commits" + re.search(r"\?before=\d+", first)[0])
    assert re.findall(r"/commits/(\w{40})", first + second) == line[::-1]
    assert "?before=" not in second


def test_searching_series_takes_the_text_literally(service):
    service.started().land(outcome(case="top_k"), outcome(case="topxk"))
    page = service.page("/series?q=P_K")
    assert ("top_k" in page, "topxk" in page) == (True, False)


def test_credentials_in_a_repository_url_stay_off_the_pages(service):
    service.create()
    service.create("other")
    with service.database.write() as session:
        project = projects.named(session, "engine")
        project.repo, project.repo_problem = "https://me:hunter2@example.com/engine.git", "no access"
    for page in (service.client.get("/").text, *map(service.page, TABS)):
        assert "https://example.com/engine.git" in page
        assert "hunter2" not in page


def test_what_does_not_exist_is_a_page_that_says_so(service):
    service.started().land(outcome("slower", 2))
    service.create("other")
    missing = ["nobody", "other/alerts/1", "other/series/1", "engine/commits/abcdef0", "engine/x"]
    for path in (*missing, "engine/alerts/" + "9" * 30, "engine/commits/zzz"):
        response = service.client.get(f"/projects/{path}")
        assert response.status_code == (404 if path in missing else 422)
        assert "go back to the start" in response.text
