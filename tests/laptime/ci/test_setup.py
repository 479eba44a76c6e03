"""`laptime init`, the Action, the GitLab template and the git hook."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from laptime.cli import main
from tracker.schema.bot import Bot

ROOT = Path(__file__).resolve().parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SOURCE = "https://git.invalid/tools/laptime.git"


def laptime(folder, *arguments):
    return CliRunner().invoke(main, [*arguments, "--repo", str(folder)], catch_exceptions=False)


def test_what_init_writes_is_measured_by_the_actions_own_step(repo, site, variables, shallow, tmp_path):
    repo.git("rm", "-q", "laptime.toml")
    repo.git("commit", "-qm", "Start without Laptime")
    assert laptime(repo.path, "init", "--source", SOURCE).output.count("Wrote") == 3
    pull = site.open(site.commit(files={"README": "Add Laptime"}))
    (python := tmp_path / "laptime" / "bin" / "python").parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    given = variables(pull) | {"RUNNER_TEMP": str(tmp_path), "LAPTIME_CACHE_DIR": str(tmp_path / "cache")}
    given |= {"LAPTIME_SERVER": "", "LAPTIME_TOKEN": "", "ARGS": "--only '*/size=10000' --sensitivity 100"}
    script = ACTION["runs"]["steps"][-1]["run"]
    subprocess.run(["bash", "-ec", script], cwd=shallow(pull.head), env=os.environ | given, check=True)
    assert "No regression:** a difference of 100% is ruled out in 1 series" in site.said(pull)[0]


def test_init_changes_no_file_that_exists(repo):
    repo.commit("Add CI", {".gitlab-ci.yml": "test:\n  script: make\n"})
    said = laptime(repo.path, "init", "--source", SOURCE, "--ref", "v1").output
    assert repo.git("status", "--short") == "?? .gitlab/"
    assert "add `- local: .gitlab/laptime.yml`" in said
    job = yaml.safe_load((repo.path / ".gitlab/laptime.yml").read_text())["laptime"]
    assert job["variables"] == {"LAPTIME_SOURCE": SOURCE.removesuffix(".git"), "LAPTIME_REF": "v1"}
    for script in ("\n".join(job["script"]), ACTION["runs"]["steps"][1]["run"]):
        subprocess.run(["bash", "-nc", script], check=True)
        assert re.findall(r"requirements/\w+.txt|--no-deps", script) == [
            "requirements/server.txt",
            "--no-deps",
        ]
    assert laptime(repo.path, "init", "--source", "here").exit_code == 2


def test_actionlint_passes_the_workflow_and_the_actions_steps(repo):
    if not (actionlint := shutil.which("actionlint", path=f"{ROOT}/.testdata/bin:{os.environ['PATH']}")):
        pytest.skip("needs actionlint on the PATH")
    laptime(repo.path, "init", "--source", SOURCE)
    shutil.copy(ROOT / "action.yml", repo.path)
    workflows = repo.path / ".github" / "workflows"
    # actionlint checks the inputs of a local action only, and steps only in a workflow.
    local = (workflows / "laptime.yml").read_text().replace("tools/laptime@main", "./")
    (workflows / "local.yml").write_text(local)
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(yaml.safe_dump({"on": trigger, "jobs": {"steps": job}}))
    subprocess.run([actionlint], cwd=repo.path, check=True)
    (workflows / "local.yml").write_text(local.replace("server:", "sever:"))
    assert subprocess.run([actionlint], cwd=repo.path, capture_output=True).returncode == 1


def test_the_hook_queues_a_commit_once_it_is_pushed_and_keeps_the_hook_that_was_there(
    service, repo, tmp_path
):
    agent, clone = service.started(), tmp_path / "my clone"
    repo.git("clone", "-q", ".", clone)
    (hook := clone / ".git/hooks/post-commit").write_text(own := "#!/bin/sh\necho ran >> ran\nexit 0\n")
    hook.chmod(0o755)
    with service.serving(LAPTIME_LEASE_SECONDS="600"):
        for _ in range(2):
            assert not laptime(
                clone, "hook", "install", "--server", service.url, "--token", service.tokens["write"]
            ).exit_code
        (clone / "engine/a.py").write_text("changed")
        repo.git("-C", clone, "commit", "-qam", "Change")
        deadline, log = time.monotonic() + 300, clone / ".git/laptime.log"
        while not (log.exists() and log.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert (log.read_text().split()[1:], agent.lease()) == (
            [f"{service.url}/projects/engine/reviews/1"],
            None,
        )
        repo.git("-C", clone, "push", "-q", "origin", "HEAD:refs/heads/topic")
        while not (lease := agent.lease()) and time.monotonic() < deadline:
            time.sleep(0.1)
    assert (lease["kind"], lease["base"], lease["head"]) == (
        "pull",
        repo.root,
        repo.git("rev-parse", "topic"),
    )
    assert (clone / "ran").read_text() == "ran\n"
    laptime(clone, "hook", "uninstall")
    assert (hook.read_text(), hook.with_name("post-merge").exists()) == (own, False)


def test_a_commit_does_not_wait_for_the_server(repo):
    repo.git("config", "core.hooksPath", "own hooks")
    with socket.create_server(("127.0.0.1", 0)) as server:
        laptime(
            repo.path,
            "hook",
            "install",
            "--server",
            f"http://127.0.0.1:{server.getsockname()[1]}",
            "--token",
            "t",
        )
        repo.commit()
        assert not (log := repo.path / ".git/laptime.log").exists() or not log.read_text()
        server.settimeout(300)
        with server.accept()[0] as connection:
            assert connection.recv(4096).startswith(b"POST /api/v1/reviews")
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
            while connection.recv(4096):
                pass


def test_a_hook_in_another_language_is_left_alone(repo):
    (hook := repo.path / ".git/hooks/post-merge").write_text(own := "#!/usr/bin/env python3\nprint()\n")
    done = laptime(repo.path, "hook", "install", "--server", "http://laptime.invalid", "--token", "t")
    assert (done.exit_code, "not a shell script" in done.output) == (2, True)
    assert (hook.read_text(), hook.with_name("post-commit").exists()) == (own, False)


def test_every_setting_and_input_is_documented():
    assert set(Bot.model_fields) <= set(
        re.findall(r"^\| `(\w+)`", (ROOT / "docs/bot.md").read_text(), re.MULTILINE)
    )
    assert all(f"| `{name}` |" in (ROOT / "docs/ci.md").read_text() for name in ACTION["inputs"])
