"""Runs that were measured elsewhere go in, and any run comes out."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from tracker.schema.basics import Model, Name
from tracker.schema.results import Run
from tracker.store import runs
from tracker.workflows import uploads
from tracker.workflows.errors import NotFound
from web.api.access import Readable, Writable
from web.context import Reading, database_of
from web.parsing import QuickRoute

router = APIRouter(prefix="/projects/{project}/runs", tags=["runs"], route_class=QuickRoute)


class Stored(Model):
    id: str


@router.put("/{id}", status_code=201, responses={200: {"description": "It was stored already."}})
async def put_run(
    project: str, id: Name, run: Run, owner: Writable, request: Request, response: Response
) -> Stored:
    # FastAPI would go to a thread a second time, just to check a plain function's answer.
    if not await run_in_threadpool(uploads.receive, database_of(request), owner.id, id, run):
        response.status_code = 200
    return Stored(id=id)


@router.get("/{id}")
def get_run(project: str, id: Name, owner: Readable, session: Reading) -> Run:
    if stored := runs.named(session, owner.id, id):
        return runs.load(session, stored)
    raise NotFound(f"{project} has no run {id!r}")
