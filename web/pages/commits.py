"""The list of commits, and one commit's comparisons."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from tracker import wording
from tracker.store import alerts, commits, comparisons, jobs, runs
from tracker.store.models import JobRow
from tracker.workflows.errors import NotFound
from web.context import MAX_ID, Reading
from web.pages import tables
from web.pages.frame import Framed

PAGE = 50
MAX_UPLOADED_RUNS = 5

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
def show_commit(
    sha: Annotated[str, Path(pattern="^[0-9a-fA-F]{7,64}$")], frame: Framed, session: Reading
) -> Response:
    found = commits.matching(session, frame.project.id, sha.lower())
    if len(found) != 1:
        raise NotFound(f"{sha} names {wording.counted(len(found), 'commit')} in {frame.project.name}")
    commit = found[0]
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
    return frame.render(
        "commit.html",
        commit=commit,
        sections=sections,
        unfinished=[job for job in listed if job.id not in compared],
        alert=alerts.of_commits(session, [commit.id]).get(commit.id),
        uploaded=[(run, runs.results(session, run, tables.MAX_ROWS)) for run in uploaded],
    )
