"""github-action-benchmark's data.js: every suite's whole history."""

import functools
from collections.abc import Iterable
from typing import Any

from tracker.formats import directions
from tracker.formats.action_benchmark import metric_and_unit
from tracker.formats.collecting import Collector, Metric
from tracker.formats.naming import commit_or_none
from tracker.formats.records import Fields, Record, Unreadable, listed, mapping, moment, shown, text
from tracker.schema.basics import Value
from tracker.schema.readings import Stamp

DEFAULT_SUITE = "Benchmark"
# Only these state a direction. For other tools the unit does: Go and JMH report both times and rates.
STATED = {"customBiggerIsBetter": False, "customSmallerIsBetter": True}
HIGHER_TOOLS = ("pytest", "benchmarkjs")


def fits(fields: Fields) -> bool:
    return isinstance(fields.get("entries"), dict)


def read(records: Iterable[Record], into: Collector) -> None:
    into.each(records, lambda record, _: into.each(record.fields["entries"].items(), _suite))


def _suite(named: tuple[str, Any], into: Collector) -> None:
    params: dict[str, Value] = {} if named[0] == DEFAULT_SUITE else {"suite": named[0]}
    into.each(listed(named[1]), functools.partial(_entry, params))


def _entry(params: dict[str, Value], entry: Any, into: Collector) -> None:
    fields = mapping(entry)
    commit = mapping(fields["commit"])
    if not (sha := commit_or_none(commit["id"])):
        raise Unreadable(f"an entry's commit is {shown(commit['id'])}, which is not a hash")
    title = text(commit.get("message")).partition("\n")[0]
    stamp = into.stamp(commit=sha, title=title, date=moment(commit.get("timestamp")))
    into.each(listed(fields["benches"]), functools.partial(_bench, params, stamp, text(fields.get("tool"))))


def _bench(params: dict[str, Value], stamp: Stamp, tool: str, bench: Any, into: Collector) -> None:
    fields = mapping(bench)
    row = into.row(text(fields["name"]), params, stamp)
    metric, unit = metric_and_unit(fields.get("unit"))
    lower = STATED.get(tool)
    # One file has one tool, so teams file their rates under customSmallerIsBetter beside their times.
    if lower is None or directions.by_unit(unit) not in (None, lower):
        lower = directions.lower_is_better(
            into, row.case, metric, unit, (tool not in HIGHER_TOOLS, f"as for {tool}")
        )
    row.add(Metric(metric, unit, lower, gates=True), fields["value"])
