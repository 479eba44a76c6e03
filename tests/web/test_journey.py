"""From a push to its alert, chart and commit, in Chromium against a real server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.service import outcome

TITLE = 'Upgrade <b>int8</b> &amp; <a href="/x">kernels</a> %{y}'
CASE = "moe/<i>decode</i>"


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(60_000)
        yield page


def test_from_the_inbox_to_the_culprit(service, repo, page):
    service.create()
    agent = service.agent()
    agent.answer(agent.lease(), outcome(case=CASE))
    agent.land(outcome("wrong", case=CASE))
    culprit = repo.commit(TITLE)
    service.poll()
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text) if message.type == "error" else None)
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))

    with service.serving(LAPTIME_LEASE_SECONDS="600"):
        policy = page.goto(service.url).headers["content-security-policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
        lease = agent.lease()
        agent.beat(lease, "pair 3 of 8")
        expect(page.get_by_text("pair 3 of 8")).to_be_visible()
        agent.answer(lease, outcome("slower", 3.1, CASE, base=repo.root))

        page.get_by_role("link", name=f"{CASE} is 3.1x slower").click()
        expect(page.locator(".facts")).to_contain_text(TITLE)
        expect(page.locator(".command")).to_contain_text(f"laptime compare {repo.root[:12]} {culprit[:12]}")

        page.get_by_role("link", name=CASE, exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("last measured at 24.8 ms")
        expect(page.locator(".legendtext")).to_have_text(["median", "slower", "wrong"])
        box = page.locator(".xy .scatterlayer .point").nth(1).bounding_box()
        centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(*centre)
        expect(page.locator(".hovertext")).to_contain_text(TITLE)
        page.mouse.click(*centre)
        page.wait_for_url(f"**/commits/{culprit}")
        expect(page.get_by_text("the last good commit")).to_be_visible()

        page.get_by_role("link", name="Queue").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("The queue is empty.")
        page.close()
    assert problems == []
    assert all(url.startswith(service.url) for url in requests)
