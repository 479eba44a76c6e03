"""The list of commits, and one commit's comparisons."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Query, Response

from tracker.store import alerts, commits, comparisons, findings, jobs, runs
from tracker.store.models import JobRow
from tracker.workflows.projects import existing_commit
from web.context import MAX_ID, Reading, ShaInPath
from web.pages import charts, tables
from web.pages.frame import Framed

PAGE = 50
MAX_UPLOADED_RUNS = 5
MAX_CHARTED = 20

router = APIRouter(prefix="/projects/{name}/commits")


@router.get("")
def list_commits(
    frame: Framed, session: Reading, before: Annotated[int | None, Query(ge=0, le=MAX_ID)] = None
) -> Response:
    found = commits.newest(session, frame.project.id, PAGE + 1, before)
    dropped = commits.dropped(session, frame.project.id, PAGE) if before is None else []
    ids = [commit.id for commit in (*found, *dropped)]
    listed = jobs.of_commits(session, ids)
    jobs_of: dict[int, list[JobRow]] = defaultdict(list)
    for job in listed:
        jobs_of[job.head_id].append(job)
    return frame.render(
        "commits.html",
        commits=found[:PAGE],
        older=found[PAGE - 1].position if len(found) > PAGE else None,
        dropped=dropped,
        jobs=jobs_of,
        compared=comparisons.of_jobs(session, listed),
        uploaded={run.commit_id for run in runs.uploaded(session, ids)},
    )


@router.get("/{sha}")
def show_commit(sha: ShaInPath, frame: Framed, session: Reading) -> Response:
    commit = existing_commit(session, frame.project, sha)
    listed = jobs.of_commits(session, [commit.id])
    compared = comparisons.of_jobs(session, listed)
    sections = []
    for row in sorted(compared.values(), key=lambda row: row.verdict.severity):
        outcomes = comparisons.outcomes(session, row)
        gating = tables.table([each for each in outcomes if each.gates])
        informing = tables.table([each for each in outcomes if not each.gates])
        shown = comparisons.header(row).model_copy(
            update={"results": [line.outcome for line in gating.lines]}
        )
        sections.append({"row": row, "comparison": shown, "gating": gating, "informing": informing})
    uploaded = runs.uploaded(session, [commit.id])[:MAX_UPLOADED_RUNS]
    found = findings.of_commit(session, commit)
    at = range(0) if commit.position is None else range(commit.position, commit.position + 1)
    suspected = alerts.overlapping(session, commit.project_id, at)
    return frame.render(
        "commit.html",
        findings=found,
        curves=[charts.curves(each.finding) for each in found[:MAX_CHARTED]],
        suspected=[each for each in suspected if each.first],
        commit=commit,
        sections=sections,
        unfinished=[job for job in listed if job.id not in compared],
        alert=alerts.of_commits(session, [commit.id]).get(commit.id),
        uploaded=[(run, runs.results(session, run, tables.MAX_ROWS)) for run in uploaded],
    )
