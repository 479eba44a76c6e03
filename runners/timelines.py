"""Reads a trace in Chrome's format: each window's own times and calls, and a copy small enough to keep."""

import bisect
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from runners.worker.places import LINE, WINDOW
from tracker.schema.explanations import MAX_TRACE_BYTES, Kind

Event = dict[str, Any]
OUTSIDE = "Python, outside operators"
_KINDS: dict[str, Kind] = {"cpu_op": "operator", "python_function": "function"}
_ON_CARD = ("kernel", "gpu_memcpy", "gpu_memset")
_LAUNCHES = ("cuda_runtime", "cuda_driver")
_MOST_KEPT = 10_000


class Key(NamedTuple):
    """`lines` are the indices of the marked lines that were running, outermost first."""

    kind: Kind
    name: str
    lines: tuple[int, ...] = ()


# Milliseconds and calls.
Window = dict[Key, list[float]]


class _Open(NamedTuple):
    """A span that later ones may lie in, and the tally that their time is taken from."""

    end: float
    lines: tuple[int, ...]
    tally: list[float]


def _is_window(event: Event) -> bool:
    return event.get("name") == WINDOW and event.get("cat") == "user_annotation"


def windows(events: list[Event], overhead: float = 0.0) -> list[Window]:
    """`overhead` is the seconds that recording an operator adds to whatever called it."""
    spans = sorted(
        (each for each in events if each.get("ph") == "X"), key=lambda each: (each["ts"], -each["dur"])
    )
    bounds = [(each["ts"], each["ts"] + each["dur"]) for each in spans if _is_window(each)]
    found: list[Window] = [defaultdict(lambda: [0.0, 0]) for _ in bounds]

    def window_at(moment: float) -> Window | None:
        index = bisect.bisect_right(bounds, (moment, float("inf"))) - 1
        return found[index] if index >= 0 and moment <= bounds[index][1] else None

    threads: dict[object, list[_Open]] = defaultdict(list)
    launches: dict[int, tuple[Window | None, tuple[int, ...]]] = {}
    for span in spans:
        category, name, stack = span.get("cat", ""), span["name"], threads[span.get("tid")]
        if category in _ON_CARD or category.startswith("gpu_"):
            continue
        while stack and stack[-1].end <= span["ts"] + 1e-3:
            stack.pop()
        window, end, length = window_at(span["ts"]), span["ts"] + span["dur"], span["dur"] / 1000
        _, lines, around = stack[-1] if stack else _Open(end, (), [0.0, 0])
        if category in _LAUNCHES:
            # Every kernel of a graph has the same line, the replay's, which tells nothing.
            launches[span.get("args", {}).get("correlation")] = window, () if "Graph" in name else lines
            # Waiting for the card is the kernels' time, and would count twice.
            around[0] -= length if "Synchronize" in name or "Memcpy" in name else 0
        elif window is None:
            continue
        elif name.startswith(LINE):
            stack.append(_Open(end, (*lines, int(name.removeprefix(LINE))), around))
        elif category in _KINDS or _is_window(span):
            tally = window[
                Key(_KINDS[category], name, lines) if category in _KINDS else Key("other", OUTSIDE)
            ]
            tally[0] += length
            tally[1] += 1
            around[0] -= length + 1000 * overhead
            stack.append(_Open(end, lines, tally))
    for span, length in _kernels(spans):
        # The card's clock is only roughly the host's, so a kernel belongs where it was launched.
        window, lines = launches.get(span.get("args", {}).get("correlation"), (window_at(span["ts"]), ()))
        if window is not None:
            tally = window[Key("kernel", span["name"], lines)]
            tally[0] += length
            tally[1] += 1
    return [{key: [max(0.0, time), calls] for key, (time, calls) in each.items()} for each in found]


def _kernels(spans: list[Event]) -> Iterator[tuple[Event, float]]:
    """Each with the milliseconds that it ran past those before it: one that starts early waits for them."""
    reached: dict[object, float] = defaultdict(float)
    for span in spans:
        if span.get("cat") in _ON_CARD:
            card, end = span.get("pid"), span["ts"] + span["dur"]
            yield span, max(0.0, end - max(span["ts"], reached[card])) / 1000
            reached[card] = max(reached[card], end)


def packed(events: list[Event]) -> bytes:
    """The trace from its first window on, gzipped, and cut off where it would pass the limit."""
    start = min((each["ts"] for each in events if _is_window(each)), default=0)
    labels = [each for each in events if each.get("ph") == "M"]
    timed = [each for each in events if each.get("ph") != "M" and not each.get("name", "").startswith(LINE)]
    kept = sorted((each for each in timed if each["ts"] >= start), key=lambda each: each["ts"])[:_MOST_KEPT]
    kept = labels + kept
    while True:
        content = gzip.compress(json.dumps({"traceEvents": kept}, separators=(",", ":")).encode(), 4)
        if len(content) <= MAX_TRACE_BYTES:
            return content
        kept = kept[: len(kept) // 2]
