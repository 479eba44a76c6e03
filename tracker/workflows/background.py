"""The server's work that no request starts: polling, deliveries, deadlines, and the detector."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from tracker.settings import Settings
from tracker.store import deliveries, projects, traces
from tracker.store.columns import now
from tracker.store.database import Database
from tracker.store.models import ProjectRow
from tracker.workflows import connections, deadlines, delivering, histories, hooks, mirrors, queue

log = logging.getLogger("laptime")
DETECT_SECONDS = 1.0
DELIVER_SECONDS = 0.5
TIDY_SECONDS = 3600
DELIVERIES_KEPT = timedelta(days=30)


class _Lanes:
    """A thread for each piece of work, so that a remote that hangs holds up no other."""

    def __init__(self) -> None:
        self._threads: dict[Hashable, threading.Thread] = {}

    def ensure(self, key: Hashable, work: Callable[..., None], *arguments: object) -> None:
        if key not in self._threads or not self._threads[key].is_alive():
            self._threads[key] = _thread(_logged, work, *arguments)


@contextmanager
def running(database: Database, settings: Settings) -> Iterator[None]:
    stop, lanes = threading.Event(), _Lanes()
    # Agents could send no heartbeat while the server was down, so they get one lease's time to.
    grace_ends = time.monotonic() + settings.lease_seconds

    def poll_all() -> None:
        with database.read() as session:
            followed = [project for project in projects.listed(session) if project.repo]
            forges = deliveries.forges(session)
        for project in followed:
            lanes.ensure(("branch", project.id), _poll, database, settings, project)
        for forge in forges:
            lanes.ensure(("forge", forge.project_id), connections.poll, database, forge)

    def deliver() -> None:
        with database.read() as session:
            due = deliveries.lanes(session)
        for lane in due:
            lanes.ensure(lane, delivering.work, database, settings.cache_dir, *lane)

    def expire() -> None:
        if time.monotonic() >= grace_ends:
            with database.write() as session:
                queue.expire(session)
            deadlines.enforce(database)

    _thread(_repeat, poll_all, settings.poll_seconds, stop)
    _thread(_repeat, deliver, DELIVER_SECONDS, stop)
    _thread(_repeat, expire, settings.lease_seconds / 4, stop)
    _thread(_repeat, lambda: histories.catch_up(database), DETECT_SECONDS, stop)
    _thread(_repeat, lambda: _tidy(database, settings), TIDY_SECONDS, stop)
    try:
        yield
    finally:
        stop.set()


def _thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def _logged(work: Callable[..., None], *arguments: object) -> None:
    try:
        work(*arguments)
    except Exception:
        log.exception("Background work failed, and will be tried again")


def _repeat(work: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        _logged(work)
        stop.wait(seconds)


def _tidy(database: Database, settings: Settings) -> None:
    with database.write() as session:
        traces.expire(session, settings.trace_days)
        deliveries.forget(session, now() - DELIVERIES_KEPT)


def _poll(database: Database, settings: Settings, project: ProjectRow) -> None:
    try:
        mirrors.poll(database, settings.cache_dir, project)
        hooks.catch_up(database, settings.cache_dir, project)
    except Exception as error:
        log.exception("Polling %s failed", project.name)
        with database.write() as session:
            problem = f"polling stopped with {type(error).__name__}; the server's log has the details"
            projects.locked(session, project.id).repo_problem = problem
