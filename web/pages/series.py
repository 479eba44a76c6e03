"""The list of series, and one series' history."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from tracker.store import series
from tracker.workflows.errors import NotFound
from web.context import Id, Reading
from web.pages import charts, tables
from web.pages.frame import Framed

router = APIRouter(prefix="/projects/{name}/series")


@router.get("")
def list_series(
    frame: Framed, session: Reading, q: Annotated[str, Query(max_length=1000, pattern=r"^[^\x00]*$")] = ""
) -> Response:
    found = series.listed(session, frame.project.id, q.strip(), tables.MAX_ROWS + 1)
    shown = found[: tables.MAX_ROWS]
    latest = series.latest(session, [each.id for each in shown])
    return frame.render("series_list.html", series=shown, more=len(found) > len(shown), latest=latest, q=q)


@router.get("/{series_id}")
def show_series(series_id: Id, frame: Framed, session: Reading) -> Response:
    found = series.get(session, frame.project.id, series_id)
    if found is None:
        raise NotFound(f"{frame.project.name} has no series {series_id}")
    chart = charts.chart(session, frame.url, found)
    return frame.render("series.html", series=found, chart=chart, siblings=series.of_case(session, found))
