"""Puts a review's comment and status into the outbox, in the transaction that changed the review."""

from sqlalchemy.orm import Session

from tracker.forges import comment
from tracker.forges.forge import Status
from tracker.forges.ruling import Ruling, rule
from tracker.schema.reviews import Review, Stage
from tracker.store import deliveries, projects
from tracker.store.models import ProjectRow
from tracker.store.models.forges import Occasion, PullRow, ReviewRow
from tracker.workflows import standing


def url(session: Session, project_id: int, page: str) -> str:
    """Empty unless the forge's connection says where this server is."""
    forge, project = deliveries.forge(session, project_id), session.get_one(ProjectRow, project_id)
    return f"{forge.dashboard}/projects/{project.name}/{page}" if forge and forge.dashboard else ""


def note(session: Session, project_id: int, number: int, about: str, text: str) -> None:
    """A comment that is written once, and never edited."""
    if deliveries.forge(session, project_id):
        payload = {"number": number, "text": text}
        deliveries.put(session, project_id, f"note {number} {about}", payload, outgoing=True, once=True)


def report(session: Session, row: ReviewRow) -> None:
    project = projects.locked(session, row.project_id)
    session.flush()
    review = standing.view(session, row)
    review.url = url(session, project.id, f"reviews/{row.id}")
    ruling = rule(review)
    row.state, row.verdict, row.summary = ruling.state, ruling.verdict, ruling.summary
    row.comment = comment.render(review, ruling)
    row.waiting = row.stage in (Stage.UNPUSHED, Stage.UNAPPROVED) or any(
        each.pending for each in review.parts
    )
    if row.occasion is Occasion.COMMIT or deliveries.forge(session, project.id) is None:
        return
    if row.occasion is Occasion.PULL:
        # However late a superseded review's result comes, it changes nothing on the forge.
        if row.pull is None or row.pull.review_id != row.id:
            return
        _comment(session, row, row.pull, review, ruling)
    _status(session, project, row, review, ruling)


def _comment(session: Session, row: ReviewRow, pull: PullRow, review: Review, ruling: Ruling) -> None:
    if pull.told is None and not comment.is_news(review, ruling):
        return
    payload = {"number": pull.number, "text": row.comment}
    deliveries.put(session, row.project_id, f"comment {pull.number}", payload, outgoing=True)
    if ruling.is_worse_than(pull.told):
        about = f"worse {row.id} {len(row.parts)} {ruling.verdict}"
        note(session, row.project_id, pull.number, about, comment.worse(review, ruling))
    pull.told = ruling.heard_after(pull.told)


def _status(session: Session, project: ProjectRow, row: ReviewRow, review: Review, ruling: Ruling) -> None:
    key = f"status {row.head}"
    # Two pull requests may share a commit, and closing one must not fail the other.
    other = deliveries.find(session, project.id, key) if ruling.state == "cancelled" else None
    if other and other.payload["review"] != row.id:
        return
    status = Status(
        commit=row.head,
        ref=row.ref,
        name=f"laptime/{project.name}",
        state=ruling.state,
        description=ruling.description,
        text=row.comment,
        url=review.url,
        review=row.id,
    )
    deliveries.put(session, project.id, key, status.model_dump(), outgoing=True)
