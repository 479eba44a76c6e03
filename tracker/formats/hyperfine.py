"""hyperfine's JSON, of versions 1 and 2, and its CSV."""

from collections.abc import Iterable
from typing import Any

from tracker.formats.collecting import Collector, Metric
from tracker.formats.records import Fields, Record, listed, mapping, text
from tracker.schema.results import typed

LATENCY = Metric("latency", "s", True, gates=True)
MEMORY = Metric("peak_memory", "B", True)


def fits(fields: Fields) -> bool:
    if isinstance(results := fields.get("results"), list):
        return any(isinstance(each, dict) and "command" in each for each in results[:3])
    return {"command", "mean", "median"} <= fields.keys()


def read(records: Iterable[Record], into: Collector) -> None:
    into.each(
        records, lambda record, _: into.each(listed(record.fields.get("results", [record.fields])), _command)
    )


def _command(result: Any, into: Collector) -> None:
    fields = mapping(result)
    columns = {
        key.removeprefix("parameter_"): cell for key, cell in fields.items() if key.startswith("parameter_")
    }
    given = mapping(fields.get("parameters")) | columns
    params = {key: typed(text(_value(value))) for key, value in given.items()}
    row = into.row(text(fields.get("name") or fields["command"]), params, into.stamp())
    if not fields.keys() & {"exit_codes", "measurements"}:
        into.note("This file of hyperfine's has no exit codes, so it can't show a command that failed.")
    if runs := [mapping(run) for run in listed(fields.get("measurements"))]:
        times, memory = (
            [_value(run.get(key)) for run in runs] for key in ("time_wall_clock", "memory_peak_resident")
        )
        codes = [run.get("exit_code", 0) for run in runs]
    else:
        times, memory, codes = (
            listed(fields.get(key)) for key in ("times", "memory_usage_byte", "exit_codes")
        )
    # A run that a signal ended has no exit code.
    bad = {index: code for index, code in enumerate(codes) if code not in (0, "0")}
    if bad:
        status = next(iter(bad.values()))
        how = "were killed" if status is None else f"exited with status {text(status)}"
        row.skip("failed" if len(bad) == len(codes) else "partial", f"{len(bad)} of {len(codes)} runs {how}")
    times, memory = (
        [at for index, at in enumerate(all_) if index not in bad and at is not None]
        for all_ in (times, memory)
    )
    if bad and not times:
        return
    summary = mapping(mapping(fields.get("summary")).get("time_wall_clock")) or fields
    if row.add(LATENCY, summary.get("median", summary.get("mean")), times) and any(memory):
        row.add(MEMORY, samples=memory)
    for figure in row.figures:
        figure.independent = figure.raw


def _value(quantity: Any) -> Any:
    """Version 2 wraps each value in an object."""
    return quantity.get("value") if isinstance(quantity, dict) else quantity
