"""Clocks that mark moments during a slice and give their distances after it."""

import importlib
import time
from itertools import pairwise
from typing import Any


class CpuClock:
    def __init__(self) -> None:
        self.marks: list[Any] = []

    def start(self) -> None:
        self.marks = [time.perf_counter()]

    def mark(self) -> None:
        self.marks.append(time.perf_counter())

    def spans(self) -> list[float]:
        """The seconds between each mark and the one before it."""
        return [later - earlier for earlier, later in pairwise(self.marks)]


class CudaClock(CpuClock):
    """CUDA events, since launches return before their work is done."""

    def __init__(self) -> None:
        super().__init__()
        self.cuda = importlib.import_module("torch").cuda

    def start(self) -> None:
        self.cuda.synchronize()
        self.marks = []
        self.mark()

    def mark(self) -> None:
        self.marks.append(self.cuda.Event(enable_timing=True))
        self.marks[-1].record()

    def spans(self) -> list[float]:
        self.cuda.synchronize()
        return [earlier.elapsed_time(later) / 1000 for earlier, later in pairwise(self.marks)]
