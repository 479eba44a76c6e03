"""Webhooks, what the CI hook calls, and the deliveries that have failed."""

from typing import Annotated, Any, cast

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from pydantic import Field

from tracker.forges.forge import Kind, State
from tracker.forges.http import Unavailable
from tracker.forges.ruling import is_settled, rule
from tracker.forges.webhooks import Webhook
from tracker.schema.comparisons import Verdict
from tracker.schema.reviews import Review, ReviewRequest
from tracker.store import deliveries, projects, reviews
from tracker.store.models.forges import ReviewRow
from tracker.workflows import connections, hooks, standing
from tracker.workflows.errors import NotFound
from tracker.workflows.projects import existing
from web.api.access import Acting, Readable, Writable
from web.context import MAX_ID, Configured, Db, Id, Reading

PAGE = 50

router = APIRouter(tags=["forges"])
Before = Annotated[int | None, Query(ge=0, le=MAX_ID, description="Only those with a lower id.")]


class RuledReview(Review):
    state: State = Field(description="That of its status: only `success` and `neutral` pass.")
    verdict: Verdict = Field(description="The worst so far, accepted slowdowns aside.")
    summary: str
    settled: bool = Field(description="There is no more to wait for.")


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post("/projects/{project}/webhook", status_code=202)
def webhook(
    project: str, request: Request, body: Annotated[bytes, Depends(_body)], database: Db
) -> dict[str, bool]:
    """For GitHub and GitLab. The event is stored, and acted on afterwards."""
    # To a stranger, a project that is missing or has no forge looks like any other.
    unsigned = HTTPException(401, "the webhook's signature or secret token is wrong")
    with database.read() as session:
        try:
            owner = existing(session, project)
        except NotFound:
            raise unsigned from None
        forge = deliveries.forge(session, owner.id)
    received = Webhook(cast(Kind, forge.kind), request.headers, body) if forge else None
    if not (forge and received and received.is_signed(forge.webhook_secret)):
        raise unsigned
    if event := received.event(forge.repository, owner.branch):
        with database.write() as session:
            connections.store(session, owner.id, event)
    return {"stored": event is not None}


@router.post("/reviews")
def request_review(
    asked: ReviewRequest, owner: Writable, database: Db, settings: Configured
) -> dict[str, Any]:
    """Have a commit compared with its base on every testbed. The token names the project."""
    try:
        return {"project": owner.name, "id": hooks.request(database, settings.cache_dir, owner, asked)}
    except Unavailable as error:
        raise HTTPException(503, str(error)) from None


def _summary(row: ReviewRow) -> dict[str, Any]:
    fields = ("id", "occasion", "head", "base", "stage", "state", "verdict", "summary", "created_at")
    pull = row.pull and {
        name: getattr(row.pull, name) for name in ("number", "title", "author", "state", "url")
    }
    return {name: getattr(row, name) for name in (*fields, "waiting")} | {"pull": pull}


def existing_review(id: Id, owner: Readable, session: Reading) -> ReviewRow:
    if row := reviews.get(session, owner.id, id):
        return row
    raise NotFound(f"{owner.name} has no review {id}")


Found = Annotated[ReviewRow, Depends(existing_review)]


@router.get("/projects/{project}/reviews")
def list_reviews(project: str, owner: Readable, session: Reading, before: Before = None) -> dict[str, Any]:
    """Each pull request's latest review, and those of other commits; the newest first."""
    return {"reviews": [_summary(row) for row in reviews.current(session, owner.id, PAGE, before)]}


@router.get("/projects/{project}/reviews/{id}")
def get_review(project: str, row: Found, session: Reading) -> RuledReview:
    review = standing.view(session, row)
    ruling = rule(review)
    said = {"state": ruling.state, "verdict": ruling.verdict, "summary": ruling.summary}
    return RuledReview(**dict(review), **said, settled=is_settled(review))


@router.get("/projects/{project}/deliveries")
def list_deliveries(project: str, owner: Readable, session: Reading) -> dict[str, Any]:
    """Those that have failed, for good or so far."""
    fields = ("key", "outgoing", "state", "tries", "error", "due_at", "changed_at")
    found = deliveries.troubled(session, owner.id, PAGE)
    return {"deliveries": [{name: getattr(row, name) for name in fields} for row in found]}


@router.post("/projects/{project}/deliveries/retry")
def retry_deliveries(project: str, actor: Acting, database: Db) -> dict[str, int]:
    with database.write() as session:
        projects.locked(session, actor.project.id)
        return {"retried": deliveries.retry(session, actor.project.id)}


@router.post("/projects/{project}/deliveries/dismiss")
def dismiss_deliveries(project: str, actor: Acting, database: Db) -> dict[str, int]:
    """Give up on those that have failed for good."""
    with database.write() as session:
        projects.locked(session, actor.project.id)
        return {"dismissed": deliveries.dismiss(session, actor.project.id)}
