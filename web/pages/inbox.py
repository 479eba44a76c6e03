"""The list of projects, a project's inbox, an alert, and the queue."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from tracker.store import alerts, changes, comparisons, jobs, projects
from tracker.store.models import JobState
from tracker.workflows.errors import NotFound
from tracker.workflows.queue import MAX_TRIES
from web.context import Id, Reading
from web.pages import charts, tables
from web.pages.frame import Framed
from web.pages.rendering import render

MAX_OPEN = 200
MAX_OTHERS = 50

router = APIRouter()


@router.get("/")
def home(session: Reading) -> Response:
    found = projects.listed(session)
    if len(found) == 1:
        return RedirectResponse(f"/projects/{found[0].name}")
    return render(
        "projects.html", projects=[(each, alerts.counts(session, each.id)["open"]) for each in found]
    )


@router.get("/projects/{name}")
def inbox(frame: Framed, session: Reading) -> Response:
    project_id = frame.project.id
    trays = {
        tray: list(alerts.in_tray(session, project_id, tray, MAX_OPEN if tray == "open" else MAX_OTHERS))
        for tray in frame.alerts
    }
    trays["open"].sort(key=lambda alert: (alert.verdict.severity, -(alert.ratio or 0)))
    return frame.render(
        "inbox.html", trays=trays, running=jobs.in_state(session, project_id, JobState.RUNNING, 3)
    )


@router.get("/projects/{name}/alerts/{alert_id}")
def alert(alert_id: Id, frame: Framed, session: Reading) -> Response:
    found = alerts.get(session, frame.project.id, alert_id)
    if found is None:
        raise NotFound(f"{frame.project.name} has no alert {alert_id}")
    moves = alerts.moves(session, found)
    seen = changes.of_alert(session, found)
    table = tables.table([move.outcome for move in moves])
    compared = comparisons.of_jobs(session, jobs.of_commits(session, [found.commit_id])).values()
    versions = [change for each in compared for change in tables.changed_versions(comparisons.header(each))]
    shown = [line.series for line in table.lines] + [change.series for change in seen]
    return frame.render(
        "alert.html" if moves else "range.html",
        changes=seen,
        alert=found,
        table=table,
        moves={move.series_id: move for move in moves},
        versions=list(dict.fromkeys(versions)),
        chart=charts.chart(session, frame.url, shown[0]) if shown else None,
    )


@router.get("/projects/{name}/queue")
def queue(frame: Framed, session: Reading) -> Response:
    listed = {state: jobs.in_state(session, frame.project.id, state, MAX_OTHERS) for state in JobState}
    compared = comparisons.of_jobs(session, listed[JobState.DONE])
    return frame.render("queue.html", jobs=listed, compared=compared, max_tries=MAX_TRIES)
