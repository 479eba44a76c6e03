"""`laptime project`."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from laptime.cli import main
from tests.web.service import repo, service
from tracker.store.models import Scope
from tracker.workflows import projects

__all__ = ["repo", "service"]


@pytest.fixture
def project(service, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["project", *arguments], env=service.environment)


def test_a_local_path_is_stored_absolute_with_its_default_branch(project, repo):
    repo.git("branch", "-m", "trunk")
    assert project("create", "engine", "--repo", "repo").exit_code == 0
    assert project("create", "uploads").exit_code == 0
    assert project("list").stdout == f"engine\ttrunk\t{repo.path.resolve()}\nuploads\t-\t-\n"
    assert "exists already" in project("create", "engine").stderr


def test_from_names_the_first_commit_to_measure(project, service, repo):
    before, first, _ = (repo.commit() for _ in range(3))
    assert project("create", "engine", "--repo", "repo", "--from", "HEAD~1").exit_code == 0
    service.tokens["read"] = projects.create_token(service.database, "engine", Scope.READ)
    assert "older than the project's start" in service.page(f"/commits/{before}")
    assert "waits to be measured" in service.page(f"/commits/{first}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a/b"], "no project name"),
        (["engine", "--from", "HEAD"], "needs --repo"),
        (["engine", "--repo", "nowhere"], "nowhere"),
        (["engine", "--repo", "repo", "--branch", "trunk"], "no branch 'trunk'"),
        (["engine", "--repo", "repo", "--from", "v9"], "'v9' is not a commit"),
        (["engine", "--repo", "repo", "--branch", "main", "--from", "topic"], "first-parent line"),
    ],
)
def test_a_mistake_is_named_and_creates_nothing(project, repo, arguments, message):
    repo.git("switch", "-q", "-c", "topic")
    repo.commit()
    result = project("create", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert project("list").stdout == ""


def test_commands_that_start_at_once_share_a_new_database_in_the_data_folder(tmp_path):
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "LAPTIME_DATABASE_URL": ""}
    command = [sys.executable, "-m", "laptime", "project", "create"]
    started = [subprocess.Popen([*command, name], env=environment) for name in "ab"]
    assert [process.wait() for process in started] == [0, 0]
    listed = CliRunner().invoke(
        main, ["project", "list", "--database-url", f"sqlite:///{tmp_path}/laptime/laptime.db"]
    )
    assert listed.stdout == "a\t-\t-\nb\t-\t-\n"
