"""github-action-benchmark's data.js: every suite's whole history."""

import functools
from collections.abc import Iterable
from typing import Any

from tracker.formats import directions
from tracker.formats.action_benchmark import metric_and_unit
from tracker.formats.collecting import Collector
from tracker.formats.google_benchmark import AGGREGATE
from tracker.formats.naming import commit_or_none
from tracker.formats.records import Fields, Record, Unreadable, listed, mapping, moment, shown, text
from tracker.formats.rows import Metric
from tracker.schema.basics import Value
from tracker.schema.readings import Stamp

DEFAULT_SUITE = "Benchmark"
# Only these state a direction. For other tools the unit does: Go and JMH report both times and rates.
STATED = {"customBiggerIsBetter": False, "customSmallerIsBetter": True}
HIGHER_TOOLS = ("pytest", "benchmarkjs")
# The values of each name and unit.
Benches = dict[tuple[str, str], list[Any]]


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
    tool, found = text(fields.get("tool")), Benches()
    into.each(listed(fields["benches"]), functools.partial(_gather, found))
    if tool == "googlecpp":
        found = _without_aggregates(found)
    into.each(found.items(), functools.partial(_bench, params, stamp, tool))


def _gather(found: Benches, bench: Any, _: Collector) -> None:
    """A name that recurs in one entry is a repetition within one process."""
    fields = mapping(bench)
    # With Go's -benchmem, the rest of the line follows the unit.
    unit = text(fields.get("unit")).partition("\t")[0]
    found.setdefault((text(fields["name"]), unit), []).append(fields["value"])


def _without_aggregates(found: Benches) -> Benches:
    """The action keeps Google Benchmark's as if they were benchmarks. They stand in for missing samples."""
    kept = {key: values for key, values in found.items() if not AGGREGATE.fullmatch(key[0])}
    for wanted in ("_median", "_mean"):
        for name, unit in (key for key in found if key[0].endswith(wanted)):
            kept.setdefault((name.removesuffix(wanted), unit), found[name, unit])
    return kept


def _bench(
    params: dict[str, Value],
    stamp: Stamp,
    tool: str,
    bench: tuple[tuple[str, str], list[Any]],
    into: Collector,
) -> None:
    (name, written), values = bench
    row, (metric, unit) = into.row(name, params, stamp), metric_and_unit(written)
    # As its own reader names it, so that the history goes on.
    metric = "real_time" if tool == "googlecpp" else metric
    lower = _lower_is_better(into, tool, row.case, metric, unit)
    row.add(Metric(metric, unit, lower, gates=True), values[0], values if values[1:] else None)


def _lower_is_better(into: Collector, tool: str, case: str, metric: str, unit: str) -> bool:
    if tool not in STATED or directions.by_flag(into, case, metric) is not None:
        return directions.lower_is_better(
            into, case, metric, unit, (tool not in HIGHER_TOOLS, f"as for {tool}")
        )
    # One file has one tool, so teams file their rates under customSmallerIsBetter beside their times.
    if (lower := directions.by_unit(unit)) is None or lower == STATED[tool]:
        return STATED[tool]
    word, other = ("lower", "higher") if lower else ("higher", "lower")
    into.note(
        f"For {unit}, {word} is taken to be better, despite {tool}. If not, give --{other}-is-better GLOB."
    )
    return lower
