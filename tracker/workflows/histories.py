"""Passes uploaded histories through the detector.

A pass costs the same for one new point of a series as for REACH of them. So the faster that runs
arrive, the more of them share a pass, and the backlog stays bounded without any point going unseen.
"""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tracker.stats.changes import detect
from tracker.store import changes, projects, windows
from tracker.store import unread as backlog
from tracker.store.database import Database
from tracker.store.models import CommitRow
from tracker.store.unread import Unread
from tracker.workflows import reconciling
from tracker.workflows.reconciling import Seen

REACH = 200
"""Runs that wait within this many commits share one pass."""
CONTEXT = 300
"""The measured commits that the detector sees on each side of them."""
EDGE = 150
"""Near a cut the detector sees too little, so what is on the record there stays as it is."""
FEWEST = 3
"""The detector finds nothing in a history of fewer points."""
REST = 4.0
"""While the process has requests to serve, the detector rests this many times as long as it worked."""
_SERIES_PER_QUERY, _SERIES_PER_TRANSACTION = 50, 100
_PAUSE = 3.0
_resumes = 0.0
# So that a slow query of the detector's holds up no upload for long.
_LONGEST_TURN = 0.5
_uploads_turn, _upload_waited = threading.Event(), threading.Event()
_uploads_turn.set()


def wait_for_turn() -> None:
    """An upload lets the detector finish the few series that it is at.

    Threads share one interpreter, and NumPy hands it over at every call. Among uploads that never pause,
    the detector would get a few microseconds at a time, and fall ever further behind.
    """
    if not _uploads_turn.is_set():
        _upload_waited.set()
        _uploads_turn.wait(_LONGEST_TURN)


@contextmanager
def giving_way() -> Iterator[None]:
    """Let a large import go first. Its next batch would only make the detector do its work again."""
    global _resumes
    _resumes = math.inf
    try:
        yield
    finally:
        _resumes = time.monotonic() + _PAUSE


@contextmanager
def _taking_turns(stop: threading.Event, hurried: bool) -> Iterator[None]:
    """What the detector takes, requests lose."""
    start, others = time.monotonic(), time.process_time() - time.thread_time()
    _upload_waited.clear()
    _uploads_turn.clear()
    try:
        yield
    finally:
        _uploads_turn.set()
    took, others = time.monotonic() - start, time.process_time() - time.thread_time() - others
    if (_upload_waited.is_set() or others > 0.1 * took) and not hurried:
        stop.wait(REST * min(took, _LONGEST_TURN))


def catch_up(database: Database, stop: threading.Event | None = None) -> None:
    """Read every run that waits now. The detector runs outside write transactions, so it holds no lock."""
    stop = stop or threading.Event()
    # Or a steady trickle of runs would keep it going, with a whole pass for every few.
    with database.glance() as session:
        newest = backlog.newest(session)
    while newest is not None and _may_go_on(stop):
        with database.read() as session:
            unread = backlog.unread(session, REACH, FEWEST, newest)
            strays = backlog.projects_with_strays(session) if unread is None else []
        for project_id in strays:
            with database.write() as session:
                backlog.set_strays_aside(session, projects.locked(session, project_id).id)
        if unread is None:
            return
        notable: list[Seen] = []
        for start in range(0, len(unread.series_ids), _SERIES_PER_QUERY):
            if not _may_go_on(stop):
                return
            with _taking_turns(stop, unread.crowded):
                notable += _examine(database, unread, unread.series_ids[start : start + _SERIES_PER_QUERY])
            if notable and (start + _SERIES_PER_QUERY) % _SERIES_PER_TRANSACTION == 0:
                _record(database, unread.project_id, notable, [])
                notable = []
        _record(database, unread.project_id, notable, unread.run_ids)


def _may_go_on(stop: threading.Event) -> bool:
    while time.monotonic() < _resumes and not stop.is_set():
        stop.wait(0.1)
    return not stop.is_set()


def _examine(database: Database, unread: Unread, series_ids: Sequence[int]) -> list[Seen]:
    """The series that show a change around the runs, or have one on the record there."""
    with database.read() as session:
        series, commit = backlog.series(session, series_ids), session.get_one(CommitRow, unread.commit_id)
        if commit.position is None:
            return []
        found = windows.around(session, series, commit, CONTEXT, REACH + CONTEXT)
        places = changes.places(session, series_ids)
    recorded = {owner for owner, commit_id in places if owner in found and commit_id in found[owner][0]}
    notable = []
    for each in series:
        commit_ids, values, before = found[each.id]
        if (shown := detect(values, each.lower_is_better)) or each.id in recorded:
            end = len(values) - EDGE * (len(values) - before == REACH + CONTEXT)
            notable.append(Seen(each.id, commit_ids, range(EDGE * (before == CONTEXT), end), shown))
    return notable


def _record(database: Database, project_id: int, notable: list[Seen], read: list[int]) -> None:
    with database.write() as session:
        project = projects.locked(session, project_id)
        if notable:
            reconciling.record(session, project, notable)
        backlog.mark_read(session, read)
