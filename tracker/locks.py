"""Turns at a file or folder, among the threads and processes of one machine."""

import fcntl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class _Held(threading.local):
    def __init__(self) -> None:
        self.paths: set[Path] = set()


_held = _Held()


@contextmanager
def turn_at(path: Path) -> Iterator[None]:
    """The lock is on a file beside it, and ends with its process. A thread whose turn it is goes ahead."""
    if path in _held.paths:
        yield
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{path}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _held.paths.add(path)
        try:
            yield
        finally:
            _held.paths.remove(path)
