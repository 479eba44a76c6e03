"""Records the Python functions in what a trial would time: their own times, or each call as a trace."""

import cProfile
import json
import re
import sys
import time
import timeit
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .clocks import CpuClock, CudaClock
from .places import LINE, WINDOW, Places

_MOST_EVENTS = 60_000
_PROBE_CALLS = 500
_OURS = str(Path(__file__).parent)
# cProfile's two ways to write a function in C.
_BUILT_IN = re.compile(r"<built-in method (\S+)>|<method '(\w+)' of '(?:\S+\.)?(\w+)' objects>")


class _Recorder(CpuClock):
    """Stands in for a trial's clock."""

    def __init__(self, clock: CpuClock, places: Places) -> None:
        super().__init__()
        self.card = clock if isinstance(clock, CudaClock) else None
        self.cold, self.places = clock.cold, places

    def start(self) -> None:
        if self.card:
            self.card.clear()

    def mark(self) -> None:
        pass


class Functions(_Recorder):
    """For each window, every function's own seconds and its calls, by cProfile."""

    def __init__(self, clock: CpuClock, places: Places) -> None:
        super().__init__(clock, places)
        self.inside, self.outside = _overheads()
        self.windows: list[dict[str, list[float]]] = []

    def start(self) -> None:
        super().start()
        self.profiler = cProfile.Profile()
        self.profiler.enable()

    def spans(self) -> list[float]:
        if self.card:
            self.card.cuda.synchronize()
        self.profiler.disable()
        window: dict[str, list[float]] = {}
        for entry in self.profiler.getstats():
            if name := self._name(entry.code):
                made = sum(callee.callcount for callee in entry.calls or ())
                own = window.setdefault(name, [0.0, 0])
                own[0] += max(0.0, entry.inlinetime - entry.callcount * self.inside - made * self.outside)
                own[1] += entry.callcount
        self.windows.append(window)
        return [0.0]

    def _name(self, code: CodeType | str) -> str | None:
        if not isinstance(code, str):
            return None if code.co_filename.startswith(_OURS) else self.places.function(code)
        if not (found := _BUILT_IN.fullmatch(code)):
            return code
        return (found[1] or f"{found[3]}.{found[2]}").removeprefix("builtins.")

    def save(self, file: str) -> dict[str, Any]:
        Path(file).write_text(json.dumps(self.windows))
        return {}


def _overheads() -> tuple[float, float]:
    """The seconds that cProfile adds for one call: to the function's own time, and to its caller's."""

    def callee() -> None:
        pass

    def caller() -> None:
        for _ in range(_PROBE_CALLS):
            callee()

    tries = []
    for _ in range(8):
        profiler = cProfile.Profile()
        profiler.runcall(caller)
        own = {entry.code: entry.inlinetime for entry in profiler.getstats()}
        tries.append((own[callee.__code__], own[caller.__code__]))
    inside, outside = min(tries, key=sum)
    added = max(0.0, 1 - min(timeit.repeat(caller, number=1, repeat=8)) / (inside + outside))
    return added * inside / _PROBE_CALLS, added * outside / _PROBE_CALLS


class Calls(_Recorder):
    """The first calls as a trace in Chrome's format, each inside the marks of the lines that led to it."""

    def __init__(self, clock: CpuClock, places: Places) -> None:
        super().__init__(clock, places)
        self.events: list[dict[str, Any]] = []
        # For each call in progress, the events that end with it.
        self.running: list[list[dict[str, Any]]] = []

    def start(self) -> None:
        super().start()
        if len(self.events) < _MOST_EVENTS:
            self._begin([("user_annotation", WINDOW)])
            sys.setprofile(self._happened)

    def spans(self) -> list[float]:
        self._stop()
        return [0.0]

    def _stop(self) -> None:
        sys.setprofile(None)
        while self.running:
            self._end()

    def _happened(self, frame: FrameType, event: str, function: Any) -> None:
        if frame.f_code.co_filename.startswith(_OURS):
            return
        if len(self.events) >= _MOST_EVENTS:
            self._stop()
        elif event == "call":
            code, caller = frame.f_code, frame.f_back
            lines = self._line(caller.f_code, caller.f_lineno) if caller else []
            lines += self._line(code, code.co_firstlineno)
            self._begin([*lines, ("python_function", self.places.function(code))])
        elif event == "c_call":
            module = getattr(function, "__module__", None)
            name = f"{module}.{function.__name__}" if module else function.__qualname__
            lines = self._line(frame.f_code, frame.f_lineno)
            self._begin([*lines, ("python_function", name.removeprefix("builtins."))])
        elif len(self.running) > 1:
            self._end()

    def _line(self, code: CodeType, number: int) -> list[tuple[str, str]]:
        if not self.places.owns(code):
            return []
        return [("user_annotation", f"{LINE}{self.places.index(code, number)}")]

    def _begin(self, spans: list[tuple[str, str]]) -> None:
        events: list[dict[str, Any]] = [
            {"ph": "X", "pid": 1, "tid": 1, "cat": category, "name": name} for category, name in spans
        ]
        self.events += events
        self.running.append(events)
        now = time.perf_counter_ns() / 1000
        for event in events:
            event["ts"] = now

    def _end(self) -> None:
        now = time.perf_counter_ns() / 1000
        for event in self.running.pop():
            event["dur"] = round(now - event["ts"], 3)

    def save(self, file: str) -> dict[str, Any]:
        Path(file).write_text(json.dumps({"traceEvents": self.events}))
        return {}
