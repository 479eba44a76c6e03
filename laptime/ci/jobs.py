"""What a CI job's environment says about its commits and its forge."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tracker.errors import InputError
from tracker.forges.forge import Connection, Kind
from tracker.forges.webhooks import queued_pull

MAX_EVENT_BYTES = 26_000_000
Variables = Mapping[str, str]
_UNPROTECT = (
    "set the CI variable LAPTIME_FORGE_TOKEN, and untick Protect variable, which hides it from this job"
)


@dataclass(frozen=True)
class Job:
    """`target_then` is where the target was when the event was sent. `skip` says why nothing is measured.

    `no_token` says how to give the job a token for the comment, if it has none. `target_given` says that a
    flag named the target, which then decides the workload of a head that it lacks.
    """

    head: str = "HEAD"
    base: str | None = None
    before: str | None = None
    target: str | None = None
    target_then: str | None = None
    target_given: bool = False
    pull: int | None = None
    merge_queue: bool = False
    title: str = ""
    fork: bool = False
    privileged: bool = False
    skip: str = ""
    forge: Connection | None = None
    no_token: str = ""
    summary: Path | None = None
    url: str = ""

    @property
    def proposed(self) -> bool:
        """Whether the head is a change that has yet to be merged, and so has no say in its workload."""
        return bool(self.pull or self.merge_queue)


def read(variables: Variables) -> Job:
    if variables.get("GITHUB_EVENT_PATH"):
        return _github(variables)
    return _gitlab(variables) if variables.get("GITLAB_CI") else Job()


def _commit(text: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}", text):
        raise InputError(f"the CI job names {text[:100]!r} as a commit")
    return text.lower()


def _unless_zero(text: str | None) -> str | None:
    return _commit(text) if text and text.strip("0") else None


def _connection(
    kind: Kind, api_url: str | None, repository: str | None, token: str | None
) -> Connection | None:
    return Connection(kind, api_url, repository, token.strip()) if api_url and repository and token else None


def _github(variables: Variables) -> Job:
    path = Path(variables["GITHUB_EVENT_PATH"])
    try:
        with path.open("rb") as file:
            job = _github_event(variables, json.loads(file.read(MAX_EVENT_BYTES)))
    except OSError as error:
        raise InputError(f"GITHUB_EVENT_PATH: cannot read {path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"GITHUB_EVENT_PATH: {path} is not GitHub's event ({error!r:.200})") from None
    site, repository, run = map(variables.get, ("GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID"))
    token = variables.get("LAPTIME_FORGE_TOKEN") or variables.get("GITHUB_TOKEN")
    return replace(
        job,
        forge=_connection("github", variables.get("GITHUB_API_URL"), repository, token),
        no_token="" if token else "set LAPTIME_FORGE_TOKEN or GITHUB_TOKEN",
        summary=Path(summary) if (summary := variables.get("GITHUB_STEP_SUMMARY")) else None,
        url=f"{site}/{repository}/actions/runs/{run}" if site and repository and run else "",
    )


def _github_event(variables: Variables, event: Any) -> Job:
    name = variables.get("GITHUB_EVENT_NAME", "")
    if pull := event.get("pull_request"):
        # GITHUB_SHA is a merge that GitHub made up; the verdict is on the author's own commit.
        head, base = pull["head"], pull["base"]
        source, origin = ((side.get("repo") or {}).get("full_name") for side in (head, base))
        return Job(
            head=_commit(head["sha"]),
            target=base.get("ref") or variables.get("GITHUB_BASE_REF"),
            target_then=_unless_zero(base.get("sha")),
            pull=int(pull.get("number") or event["number"]),
            title=pull.get("title") or "",
            fork=source != origin,
            privileged=name == "pull_request_target",
            skip="the pull request is closed." if pull.get("state") == "closed" else "",
        )
    if group := event.get("merge_group"):
        head, base = _commit(group["head_sha"]), _commit(group["base_sha"])
        return Job(head, base, pull=queued_pull(group["head_ref"]), merge_queue=True)
    if name != "push":
        return Job(_unless_zero(variables.get("GITHUB_SHA")) or "HEAD")
    if event.get("deleted") or not (after := _unless_zero(event["after"])):
        return Job(skip="the push deleted a branch.")
    if event.get("ref", "").startswith("refs/tags/"):
        return Job(skip="the push is a tag's.")
    default = (event.get("repository") or {}).get("default_branch")
    return Job(after, before=_unless_zero(event.get("before")), target=default)


def _gitlab(variables: Variables) -> Job:
    # In a merged-result pipeline CI_COMMIT_SHA is a merge that GitLab made up.
    head = _unless_zero(variables.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or variables.get("CI_COMMIT_SHA"))
    job = Job(head or "HEAD", url=variables.get("CI_JOB_URL", ""))
    if variables.get("CI_COMMIT_TAG"):
        return replace(job, skip="the pipeline is a tag's.")
    if not (number := variables.get("CI_MERGE_REQUEST_IID")):
        before = _unless_zero(variables.get("CI_COMMIT_BEFORE_SHA"))
        return replace(job, before=before, target=variables.get("CI_DEFAULT_BRANCH"))
    if not re.fullmatch(r"[1-9][0-9]{0,8}", number):
        raise InputError(f"CI_MERGE_REQUEST_IID is {number[:100]!r}, not a number")
    project = variables.get("CI_MERGE_REQUEST_PROJECT_ID") or variables.get("CI_PROJECT_ID")
    fork = variables.get("CI_MERGE_REQUEST_SOURCE_PROJECT_ID", project) != project
    token = variables.get("LAPTIME_FORGE_TOKEN")
    in_fork = variables.get("CI_PROJECT_ID", project) != project
    return replace(
        job,
        base=_unless_zero(variables.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
        # A fork's own copy of the target branch may hold anything.
        target=None if in_fork else variables.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        pull=int(number),
        title=variables.get("CI_MERGE_REQUEST_TITLE", ""),
        fork=fork,
        forge=_connection("gitlab", variables.get("CI_API_V4_URL"), project, token),
        no_token="" if token else "a fork's pipeline has no token" if in_fork else _UNPROTECT,
    )
