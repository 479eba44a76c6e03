"""Queries for the inbox: alerts by their state and severity."""

from typing import Literal, NamedTuple, get_args

from sqlalchemy import ColumnElement, Select, case, func, or_, select
from sqlalchemy.orm import Session

from tracker.schema.comparisons import Verdict
from tracker.store.models import (
    AlertRow,
    ChangeRow,
    CommitRow,
    MoveRow,
    SeriesRow,
    Standing,
    TestbedRow,
)
from tracker.store.models.triage import Action
from tracker.store.triage import DECISION

State = Literal["open", "acknowledged", "expected", "false_alarm", "fixed", "withdrawn", "dropped"]
Tray = Literal["open", "improvements", "fixed", "dismissed", "withdrawn", "dropped"]
TRAYS: tuple[Tray, ...] = get_args(Tray)

_DECIDED = {
    Action.ACKNOWLEDGE: "acknowledged",
    Action.EXPECTED: "expected",
    Action.FALSE_ALARM: "false_alarm",
}
_STATE = case(
    (CommitRow.position.is_(None), "dropped"),
    (AlertRow.standing == Standing.WITHDRAWN, "withdrawn"),
    (AlertRow.fixed_by_id.is_not(None), "fixed"),
    else_=case(_DECIDED, value=DECISION, else_="open"),
)
_UNDECIDED = case((AlertRow.verdict == Verdict.FASTER, "improvements"), else_="open")
_TRAY = case(
    (_STATE.in_(["open", "acknowledged"]), _UNDECIDED),
    (_STATE.in_(["expected", "false_alarm"]), "dismissed"),
    else_=_STATE,
)
_BY_SEVERITY = (
    _STATE == "acknowledged",
    case({verdict: verdict.severity for verdict in Verdict}, value=AlertRow.verdict),
    func.coalesce(AlertRow.ratio, 0).desc(),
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


def _alerts(project_id: int, wanted: Filter | None = None) -> Select[AlertRow, State]:
    query = select(AlertRow, _STATE).join(CommitRow, AlertRow.commit_id == CommitRow.id)
    query = query.where(AlertRow.project_id == project_id)
    verdict, testbed, text = wanted or Filter()
    if verdict:
        query = query.where(AlertRow.verdict == verdict)
    if testbed:
        query = query.where(_moved(TestbedRow.name == testbed))
    for word in text.split():
        columns = (AlertRow.sentence, CommitRow.title, CommitRow.author, CommitRow.sha)
        in_case = _moved(SeriesRow.case.icontains(word, autoescape=True))
        query = query.where(or_(*(column.icontains(word, autoescape=True) for column in columns), in_case))
    return query


def state(session: Session, alert: AlertRow) -> State:
    return session.execute(_alerts(alert.project_id).where(AlertRow.id == alert.id)).one()[1]


def counts(session: Session, project_id: int, wanted: Filter | None = None) -> dict[Tray, int]:
    trays = _alerts(project_id, wanted).with_only_columns(_TRAY.label("tray")).subquery()
    found = session.execute(select(trays.c.tray, func.count()).group_by(trays.c.tray))
    return dict.fromkeys(TRAYS, 0) | dict(found.all())


def open_counts(session: Session) -> dict[int, int]:
    """By project."""
    query = select(AlertRow.project_id, func.count()).join(CommitRow, AlertRow.commit_id == CommitRow.id)
    return dict(session.execute(query.where(_TRAY.in_(["open"])).group_by(AlertRow.project_id)).all())


def in_tray(
    session: Session, project_id: int, tray: Tray, wanted: Filter, offset: int, limit: int
) -> list[tuple[AlertRow, State]]:
    """Open alerts worst first, and after them those that someone has taken; all others newest first."""
    query = _alerts(project_id, wanted).where(_TRAY.in_([tray]))
    query = query.order_by(*(_BY_SEVERITY if tray == "open" else ()), CommitRow.position.desc(), AlertRow.id)
    return [(alert, state) for alert, state in session.execute(query.offset(offset).limit(limit))]


def between(
    session: Session, project_id: int, positions: range | None, limit: int
) -> list[tuple[AlertRow, State]]:
    """The newest alerts at these positions, or anywhere on the branch, in ancestry order."""
    query = _alerts(project_id).where(CommitRow.position.is_not(None))
    if positions is not None:
        query = query.where(CommitRow.position.between(positions.start, positions.stop - 1))
    query = query.order_by(CommitRow.position.desc(), AlertRow.id.desc()).limit(limit)
    return [(alert, state) for alert, state in session.execute(query)][::-1]
