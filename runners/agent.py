"""The agent: leases jobs over HTTP, measures them on this machine, and answers."""

import contextlib
import fcntl
import hashlib
import logging
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from runners import comparing, explaining, workload
from runners.heartbeats import LeaseLost, heartbeats
from runners.machine import Machine
from runners.problems import storable
from runners.progress import Progress
from runners.sides import Source
from tracker import git, wording
from tracker.client import Client, Refused, Unreachable
from tracker.errors import InputError
from tracker.schema.comparisons import MAX_LOG
from tracker.schema.jobs import Answer, Lease, Registration

log = logging.getLogger("laptime.agent")
T = TypeVar("T")
_CONFLICT, _TOO_LARGE = 409, 413


def work(
    client: Client, machine: Machine, name: str, poll: float, once: bool, pull_requests: bool = True
) -> None:
    """Answer jobs until interrupted or, with `once`, at most one."""
    agent = client.register(Registration(name=name, testbed=machine.testbed, pull_requests=pull_requests))
    log.info("%s is measuring for %s on the testbed %s", name, client.server, machine.testbed.name)
    while True:
        lease = client.lease(agent) if once else _patiently(lambda: client.lease(agent), poll)
        if lease:
            _do(client, machine, lease, poll, pull_requests)
        if once:
            return
        if not lease:
            time.sleep(poll)


def _do(client: Client, machine: Machine, lease: Lease, poll: float, pull_requests: bool) -> None:
    log.info("Job %d: %s against %s", lease.job, lease.head[:7], lease.base[:7])
    try:
        with heartbeats(client, lease) as progress:
            answer = _answer(machine, lease, progress, pull_requests)
            _patiently(lambda: _send(client, lease.job, answer), poll)
    except LeaseLost:
        log.warning("Job %d: the lease was lost, so the job is dropped", lease.job)
    except Refused as refusal:
        log.warning("Job %d: %s", lease.job, refusal)
        if refusal.status != _CONFLICT:
            # Put the reason where the project's people will look for it.
            excuse = _error(lease, str(refusal))
            with contextlib.suppress(Refused):
                _patiently(lambda: client.answer(lease.job, excuse), poll)
    else:
        summary = wording.headline(answer.comparison.results) if answer.comparison else answer.error
        log.info("Job %d: %r", lease.job, summary)


def _send(client: Client, job: int, answer: Answer) -> None:
    try:
        client.answer(job, answer)
    except Refused as refusal:
        if refusal.status != _TOO_LARGE or not answer.traces:
            raise
        log.warning("Job %d: the answer is too large with its traces, so it goes without them", job)
        client.answer(job, answer.model_copy(update={"traces": []}))


def _answer(machine: Machine, lease: Lease, progress: Progress, pull_requests: bool) -> Answer:
    # The machine's owner must not have to trust the server with this.
    if lease.kind == "pull" and not pull_requests:
        return _error(lease, "this agent refuses pull-request code")
    try:
        request = _request(machine, lease, progress)
        comparison = comparing.compare(request, progress)
        if not lease.explain:
            return Answer(key=lease.key, comparison=comparison)
        comparison, traces = explaining.explain(request, comparison, progress)
        return Answer(key=lease.key, comparison=comparison, traces=traces)
    except LeaseLost:
        raise
    except InputError as error:
        return _error(lease, str(error))
    except Exception:  # One job, or a full disk, must not end the agent.
        return _error(lease, traceback.format_exc())


def _error(lease: Lease, text: str) -> Answer:
    return Answer(key=lease.key, error=storable(git.without_credentials(text))[-MAX_LOG:] or "no message")


def _request(machine: Machine, lease: Lease, progress: Progress) -> comparing.Request:
    progress("Fetching the repository", None)
    repo = _fetch(machine.cache, lease.repo, (lease.base, lease.head))
    loaded = workload.from_commit(repo, lease.workload, machine.device, machine.testbed.name)
    request = comparing.Request(
        base=Source(repo, lease.base, origin=lease.repo),
        head=Source(repo, lease.head, origin=lease.repo),
        config=loaded.config,
        tasks=workload.for_job(loaded, lease.cases),
        machine=machine,
        fallbacks=lease.fallbacks,
    )
    if not request.tasks:
        raise InputError(f"laptime.toml has none of the job's cases: {', '.join(lease.cases or ())}")
    return request


def _fetch(cache: Path, url: str, commits: Sequence[str]) -> Path:
    folder = cache / "mirrors" / hashlib.sha256(url.encode()).hexdigest()[:20]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        git.mirror(url, folder)
        for commit in commits:
            git.fetch_commit(url, folder, commit)
    return folder


def _patiently(request: Callable[[], T], pause: float) -> T:
    """Outlast a server that is down."""
    while True:
        try:
            return request()
        except Unreachable as error:
            log.warning("%s; trying again", error)
            time.sleep(pause)
