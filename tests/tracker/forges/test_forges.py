"""What is particular to one forge: GitLab's pipelines, and whose comments a token may take for its own."""

import pytest

from tests.standin.bot import SLOWER
from tests.standin.github import APP
from tests.standin.gitlab import NEXT_TOKEN, GitLab
from tracker.forges import comment

on_gitlab = pytest.mark.parametrize("kind", [GitLab])


def states(site, pipeline):
    return [each["status"] for each in site.statuses if each["pipeline_id"] == pipeline["id"]]


@on_gitlab
def test_the_status_joins_the_head_pipeline_of_each_merge_request(bot, site):
    pull = site.open()
    first = site.run_pipeline(pull)
    bot.tell(pull)
    second = site.run_pipeline(site.change(pull, head=site.commit(pull.head)))
    bot.tell(pull)
    twin = site.open(pull.head)
    third = site.run_pipeline(twin, ref="topic-2")
    bot.tell(twin)
    bot.measure(SLOWER)
    assert (site.pipelines, pull.pipeline, twin.pipeline) == ([first, second, third], second, third)
    assert states(site, first) == ["pending", "canceled"]
    assert states(site, second) == states(site, third) == ["pending", "failed"]


@on_gitlab
def test_a_merged_result_or_a_forks_pipeline_stays_the_head_pipeline(bot, site):
    for pull, facts in (
        (site.open(), {"sha": "e" * 40, "ref": "refs/merge-requests/1/merge"}),
        (site.open(fork=True), {"project_id": 2}),
    ):
        own = site.run_pipeline(pull, **facts)
        bot.tell(pull)
        assert (pull.pipeline, states(site, own), bot.state(pull.head)[0]) == (own, [], "pending")


@on_gitlab
def test_a_new_token_that_may_not_edit_the_comment_posts_its_own(bot, site):
    pull = bot.open()
    bot.measure(SLOWER)
    bot.connect(NEXT_TOKEN)
    bot.push(pull)
    bot.measure()
    assert [each.user for each in site.comments] == ["bot", "next-bot"]
    assert ("No regression" in site.said(pull)[1], bot.failures()) == (True, [])


def test_an_apps_installation_token_finds_its_comment_again(bot, site):
    bot.connect(APP)
    pull = bot.open()
    site.say(pull, "stranger", comment.marker("engine", "comment", "1") + "A copy of the marker")
    site.fail("POST .*/comments")
    bot.measure(SLOWER)
    bot.later(6)
    assert ([each.user for each in site.comments], bot.failures()) == (["stranger", "laps[bot]"], [])
