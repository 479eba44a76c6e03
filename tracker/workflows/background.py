"""The server's work that no request starts: polling branches, expiring leases, and the detector."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tracker.settings import Settings
from tracker.store import projects
from tracker.store.database import Database
from tracker.store.models import ProjectRow
from tracker.workflows import following, histories, queue

log = logging.getLogger("laptime")
DETECT_SECONDS = 1.0


@contextmanager
def running(database: Database, settings: Settings) -> Iterator[None]:
    stop = threading.Event()
    polls: dict[int, threading.Thread] = {}
    # Agents could send no heartbeat while the server was down, so they get one lease's time to.
    grace_ends = time.monotonic() + settings.lease_seconds

    def poll_all() -> None:
        """Each project has a thread, so that a remote that hangs holds up no other."""
        with database.read() as session:
            followed = [project for project in projects.listed(session) if project.repo]
        for project in followed:
            if project.id not in polls or not polls[project.id].is_alive():
                polls[project.id] = _thread(_poll, database, settings, project)

    def expire() -> None:
        if time.monotonic() >= grace_ends:
            with database.write() as session:
                queue.expire(session)

    _thread(_repeat, poll_all, settings.poll_seconds, stop)
    _thread(_repeat, expire, settings.lease_seconds / 4, stop)
    _thread(_repeat, lambda: histories.catch_up(database), DETECT_SECONDS, stop)
    try:
        yield
    finally:
        stop.set()


def _thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def _repeat(work: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            work()
        except Exception:
            log.exception("Background work failed, and will be tried again")
        stop.wait(seconds)


def _poll(database: Database, settings: Settings, project: ProjectRow) -> None:
    try:
        following.poll(database, settings.cache_dir, project)
    except Exception as error:
        log.exception("Polling %s failed", project.name)
        with database.write() as session:
            problem = f"polling stopped with {type(error).__name__}; the server's log has the details"
            projects.locked(session, project.id).repo_problem = problem
