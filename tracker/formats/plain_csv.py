"""A table of commit, case, value and unit, as people keep one."""

import functools
import re
from collections.abc import Iterable

from tracker.errors import InputError
from tracker.formats import directions
from tracker.formats.action_benchmark import metric_and_unit
from tracker.formats.collecting import Collector, Metric
from tracker.formats.naming import cleaned, may_identify
from tracker.formats.records import Fields, Record, Unreadable, moment, shown, text
from tracker.schema.readings import Stamp
from tracker.schema.results import case_parts

COLUMNS = {
    *("commit", "case", "value", "unit"),
    *("metric", "lower_is_better", "branch", "testbed", "date", "title", "version"),
}
ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_STAMPED = ("commit", "branch", "testbed", "date", "title")


def fits(fields: Fields) -> bool:
    return "case" in fields and "value" in fields and "unit" in fields


def read(records: Iterable[Record], into: Collector) -> None:
    @functools.cache
    def stamp(commit: str, branch: str, testbed: str, date: str, title: str) -> Stamp:
        if re.fullmatch(r"\d[.,]\d+E\+\d+", commit):
            raise InputError(f"line {into.record.line}: a spreadsheet made the number {commit} of a commit")
        try:
            when = moment(date)
        except Unreadable as error:
            raise InputError(f"line {into.record.line}: {error}") from None
        return into.stamp(commit=commit, branch=branch, testbed=testbed, date=when, title=title)

    def row(record: Record, _: Collector) -> None:
        _row(record, stamp(*[text(record.fields.get(key)) for key in _STAMPED]), into)

    into.each(records, row)
    # Among rows that name their commits, one that doesn't must not take the checkout's.
    if len({bool(figure.stamp.commit) for figure in into.reading.results}) > 1 and not into.options.commit:
        bare = next(figure for figure in into.reading.results if not figure.stamp.commit)
        raise InputError(f"a row of {bare.case} has no commit, though other rows have one")


_parts = functools.lru_cache(maxsize=10_000)(case_parts)
_metric_and_unit = functools.lru_cache(maxsize=100)(metric_and_unit)


def _row(record: Record, stamp: Stamp, into: Collector) -> None:
    fields = record.fields
    if "" in fields:
        raise Unreadable("the row has more cells than the header; put a case that holds commas in quotes")
    others = [key for key in fields if key not in COLUMNS and (may_identify(key) or key in into.promoted)]
    row = into.row(*_parts(text(fields["case"])), stamp, {key: record.setting(fields[key]) for key in others})
    metric, unit = _metric_and_unit(text(fields["unit"]))
    metric = cleaned(text(fields.get("metric"))) or metric
    if stated := text(fields.get("lower_is_better")).lower():
        if (lower := ANSWERS.get(stated)) is None:
            raise Unreadable(f"lower_is_better must be true or false, not {shown(stated)}")
    else:
        lower = directions.lower_is_better(into, row.case, metric, unit)
    if figure := row.add(Metric(metric, unit, lower, gates=True), fields["value"]):
        figure.version = cleaned(text(fields.get("version")))
