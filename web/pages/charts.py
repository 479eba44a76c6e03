"""The data of charts. static/chart.js draws a series' history, and static/curves.js a finding's curves."""

import html
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from tracker import units, wording
from tracker.schema.comparisons import Outcome
from tracker.schema.findings import Finding
from tracker.store import changes, comparisons, series
from tracker.store.models import ChangeRow, CommitRow, SeriesRow, Standing
from tracker.workflows import ranges

MAX_POINTS = 1000
MAX_EVENTS = 200
MAX_LABEL = 90


@dataclass(frozen=True)
class Chart:
    points: list[series.Point]
    events: list[tuple[Outcome, CommitRow]]  # Newest first.
    changes: list[ChangeRow]  # Newest first.
    data: dict[str, Any]


def _label(text: str) -> str:
    """Plotly reads its labels as HTML."""
    return html.escape(text if len(text) <= MAX_LABEL else f"{text[:MAX_LABEL]}…", quote=False)


def chart(session: Session, project_url: str, row: SeriesRow) -> Chart:
    points = series.history(session, row.id, MAX_POINTS)
    oldest = points[0].position if len(points) == MAX_POINTS else 0
    found = {
        commit.position or 0: (comparisons.as_outcome(outcome), commit)
        for outcome, commit in comparisons.case_history(session, row, MAX_EVENTS)
        if (commit.position or 0) >= oldest
    }
    names = {point.position: (point.sha, point.title) for point in points}
    names |= {position: (commit.sha, commit.title) for position, (_, commit) in found.items()}
    # Commits stand evenly, in ancestry order, however many unmeasured ones lie between them.
    places = {position: place for place, position in enumerate(sorted(names))}
    values = {point.position: point.value for point in points}
    data = {
        "url": f"{project_url}/commits/",
        "axis": _label(f"{row.metric} ({row.unit})"),
        "commits": [{"sha": names[position][0], "title": _label(names[position][1])} for position in places],
        "points": [
            {
                "x": places[point.position],
                "y": point.value,
                "text": _label(units.quantity(point.value, row.unit)),
            }
            for point in points
        ],
        "events": [
            {
                "x": places[position],
                "y": values.get(position),
                "verdict": outcome.verdict,
                "text": _label(outcome.verdict if outcome.trouble else wording.change(outcome)[0]),
            }
            for position, (outcome, _) in found.items()
        ],
    }
    seen = list(changes.of_series(session, row.id, MAX_EVENTS))
    data["changes"] = [_band(each, list(places)) for each in ranges.live(seen) if each.span.stop > oldest]
    return Chart(points, list(found.values()), seen[::-1], data)


def _band(change: ChangeRow, positions: list[int]) -> dict[str, Any]:
    word = "suspect" if change.standing is Standing.SUSPECT else change.kind
    return {
        "from": bisect_left(positions, change.span.start) - 1,
        "to": bisect_left(positions, change.span.stop) - 1,
        "tone": ("slower" if change.worse else "faster") if word == "step" else "inconclusive",
        "text": word,
    }


def curves(finding: Finding) -> dict[str, Any]:
    return {
        "axis": _label(finding.axis),
        "unit": _label(finding.unit),
        "curves": [
            {
                "name": _label(curve.name),
                "points": [
                    dict(point) | {"at": _label(point.at) if isinstance(point.at, str) else point.at}
                    for point in curve.points
                ],
            }
            for curve in finding.curves
        ],
    }
