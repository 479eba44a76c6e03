"""Stored results at one or two commits: side by side, as curves, or as a grid."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from sqlalchemy.orm import Session

from tracker.store.models import ProjectRow
from web import tables
from web.api.access import Readable
from web.context import Configured, Reading
from web.views import compare, comparisons, curves, grids, sweeps
from web.views.basics import Choice, Revision, Words

router = APIRouter(prefix="/projects/{project}", tags=["compare"])

Sweep = Callable[[Session, ProjectRow], sweeps.Measured]


async def _sweep(
    settings: Configured, head: Revision = "", base: Revision = "", testbed: Choice = ""
) -> Sweep:
    return lambda session, project: sweeps.measured(session, settings.cache_dir, project, testbed, base, head)


Sweeping = Annotated[Sweep, Depends(_sweep)]


@router.get("/compare", response_model=compare.TwoCommits, responses=tables.CSV)
def compare_commits(
    project: str,
    owner: Readable,
    session: Reading,
    settings: Configured,
    base: Revision,
    head: Revision = "",
    testbed: Choice = "",
    q: Words = "",
    format: tables.Format = "json",
) -> compare.TwoCommits | Response:
    found = compare.two_commits(session, settings.cache_dir, owner, base, head, testbed, q)
    if format == "json":
        return found
    paired = comparisons.rows([found.comparison] if found.comparison else [])
    rows = [row | {"source": "paired"} for row in paired] + [
        dict(each, source="stored") for each in found.differences
    ]
    return tables.csv_response("compare", rows, ("source", *comparisons.COLUMNS))


@router.get("/curves", response_model=curves.Curves, responses=tables.CSV)
def get_curves(
    project: str,
    owner: Readable,
    session: Reading,
    wanted: Sweeping,
    benchmark: Choice = "",
    axis: Choice = "",
    format: tables.Format = "json",
) -> curves.Curves | Response:
    found = curves.curves(wanted(session, owner), benchmark, axis)
    if format == "json":
        return found
    rows = [
        dict(point, curve=curve.name, metric=chart.metric, unit=chart.unit, axis=found.axis)
        for chart in found.charts
        for curve in chart.curves
        for point in curve.points
    ]
    return tables.csv_response("curves", rows, ("curve", "metric", "unit", "axis", "at", "before", "after"))


@router.get("/grid", response_model=grids.Grid, responses=tables.CSV)
def get_grid(
    project: str,
    owner: Readable,
    session: Reading,
    wanted: Sweeping,
    benchmark: Choice = "",
    metric: Choice = "",
    rows: Choice = "",
    columns: Choice = "",
    format: tables.Format = "json",
) -> grids.Grid | Response:
    found = grids.grid(wanted(session, owner), benchmark, metric, rows, columns)
    return found if format == "json" else tables.of_documents("grid", grids.Cell, found.cells)
