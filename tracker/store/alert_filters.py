"""The inbox's filters, as conditions on alerts."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, or_, select

from tracker.schema.comparisons import Verdict
from tracker.store.models import (
    AlertRow,
    ChangeRow,
    CommitRow,
    MoveRow,
    SeriesRow,
    TestbedRow,
)


class Filter(NamedTuple):
    verdict: Verdict | None = None
    testbed: str = ""
    text: str = ""


def _moved(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """The alert has a series like this, in a comparison or in a history."""
    return or_(
        *(
            select(row.alert_id)
            .join(SeriesRow, SeriesRow.id == row.series_id)
            .join(TestbedRow)
            .where(row.alert_id == AlertRow.id, condition)
            .exists()
            for row in (MoveRow, ChangeRow)
        )
    )


def passing(wanted: Filter) -> list[ColumnElement[bool]]:
    conditions = []
    if wanted.verdict:
        conditions.append(AlertRow.verdict == wanted.verdict)
    if wanted.testbed:
        conditions.append(_moved(TestbedRow.name == wanted.testbed))
    for word in wanted.text.split():
        columns = (AlertRow.sentence, SeriesRow.case, CommitRow.title, CommitRow.author, CommitRow.sha)
        in_sentence, in_case, *in_commit = (column.icontains(word, autoescape=True) for column in columns)
        conditions.append(or_(in_sentence, AlertRow.commit.has(or_(*in_commit)), _moved(in_case)))
    return conditions
