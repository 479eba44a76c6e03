"""Keeps a pull request's review in step with how the pull request stands. Doing so twice changes nothing."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from tracker import git
from tracker.errors import InputError
from tracker.forges.bases import Sides
from tracker.forges.forge import Pull
from tracker.forges.webhooks import Enqueued
from tracker.schema.bisections import State
from tracker.schema.bot import Bot
from tracker.schema.reviews import Stage
from tracker.store import projects
from tracker.store import reviews as stored
from tracker.store.database import Database
from tracker.store.models import ProjectRow
from tracker.store.models.bisections import BisectionRow
from tracker.store.models.forges import Occasion, PullRow, ReviewRow
from tracker.workflows import mirrors, probing, reporting, reviews, standing

MAX_TITLE = 1000


def look(
    database: Database, cache: Path, project: ProjectRow, pull: Pull, patient: bool = False
) -> Sides | str:
    """The commits to compare, or why there are none. While `patient`, git's failures are raised."""
    if pull.state != "open" or pull.head is None:
        return "it has no commits."
    try:
        return mirrors.proposed(database, cache, project, pull.head, None, pull.target)
    except InputError as error:
        if patient and isinstance(error, git.GitError):
            raise
        return f"{error}."


def sync(
    session: Session, project_id: int, pull: Pull, sides: Sides | str, asked: Sequence[str] | None = None
) -> ReviewRow | None:
    """Return the head's review, unless it is closed or has moved on. `asked` are a CI job's globs."""
    project = projects.locked(session, project_id)
    row = stored.pull(session, project_id, pull.number)
    if row and row.updated_at > pull.updated_at:
        return None
    if row is None:
        session.add(row := PullRow(project_id=project_id, number=pull.number))
    row.title, row.author, row.url = pull.title[:MAX_TITLE], pull.author, pull.url
    row.state, row.fork, row.updated_at = pull.state, pull.fork, pull.updated_at
    session.flush()
    if pull.state != "open" or pull.head is None:
        _supersede(session, row, f"the pull request was {pull.state}.")
        return None
    review = _review(session, row, pull.head, sides if isinstance(sides, Sides) else None)
    review.ref = pull.ref
    if asked is not None and review.stage is Stage.STARTED and isinstance(sides, Sides):
        reviews.start(session, review, sides.head, asked)
        reporting.report(session, review)
    elif asked is not None:
        decide(session, review, sides, globs=asked)
    elif review.stage in (Stage.SKIPPED, Stage.UNAPPROVED):
        unwanted = _unwanted(standing.bot(project), pull)
        decide(session, review, sides, "" if row.asked else unwanted, row.globs if unwanted else ())
    return review


def _review(session: Session, pull: PullRow, head: str, sides: Sides | None) -> ReviewRow:
    review = stored.get(session, pull.project_id, pull.review_id)
    # Where git has failed for now, the head's review stays.
    same = review and review.head == head and (sides is None or sides.base in (None, review.base))
    if review and same and review.stage is not Stage.CANCELLED:
        return review
    moved = review is not None and review.head != head
    _supersede(session, pull, f"{head[:7]} was pushed." if moved else "the merge base changed.")
    review = reviews.add(session, pull.project_id, Occasion.PULL, head, sides, pull)
    pull.review_id = review.id
    return review


def _supersede(session: Session, pull: PullRow, reason: str) -> None:
    if review := stored.get(session, pull.project_id, pull.review_id):
        reviews.withdraw(session, review, reason)
    bisection = session.get(BisectionRow, pull.bisection_id) if pull.bisection_id else None
    if bisection and bisection.state is State.RUNNING:
        probing.stop(session, bisection, f"Cancelled: {reason}")


def _unwanted(bot: Bot, pull: Pull) -> str:
    labelled = bot.label.casefold() in map(str.casefold, pull.labels)
    if bot.run == "label" and not labelled:
        return f"add the label {bot.label}, or comment /laptime run."
    if bot.run == "command":
        return "comment /laptime run to have it measured."
    return "it is a draft." if pull.draft and not (bot.drafts or labelled) else ""


def decide(
    session: Session, review: ReviewRow, sides: Sides | str, unwanted: str = "", globs: Sequence[str] = ()
) -> None:
    """Start a review, or say why not."""
    pull = review.pull
    if isinstance(sides, str):
        reviews.hold(review, Stage.FAILED, sides)
    elif unwanted or sides.skip:
        reviews.hold(review, Stage.SKIPPED, sides.skip or unwanted)
    elif review.occasion is Occasion.PULL and pull and pull.fork and pull.approved != review.head:
        reviews.hold(review, Stage.UNAPPROVED, "code from a fork runs only once a maintainer approves it.")
    else:
        try:
            reviews.start(session, review, sides.head, globs)
        except InputError as error:  # The cases that a command once named are gone.
            reviews.hold(review, Stage.FAILED, f"{error}.")
    reporting.report(session, review)


def enqueued(database: Database, cache: Path, project: ProjectRow, event: Enqueued, patient: bool) -> None:
    """A merge queue's commit needs no approval: a maintainer has chosen to merge exactly that code."""
    sides: Sides | str = ""
    if event.action == "checks_requested":
        try:
            sides = mirrors.proposed(database, cache, project, event.head, event.base, None)
        except git.GitError as error:
            if patient:
                raise
            sides = f"{error}."
    with database.write() as session:
        bot = standing.bot(projects.locked(session, project.id))
        review = stored.latest(session, project.id, Occasion.MERGE_QUEUE, event.head, event.base)
        if review and event.action == "destroyed":
            reviews.withdraw(session, review, "it left the merge queue.")
        elif review is None and event.action == "checks_requested":
            pull = stored.pull(session, project.id, event.number or 0)
            review = reviews.add(session, project.id, Occasion.MERGE_QUEUE, event.head, None, pull)
            review.base = event.base
            own = stored.get(session, project.id, pull.review_id) if pull else None
            wanted = bot.run == "always" or (own and own.stage is not Stage.SKIPPED)
            decide(session, review, sides, "" if wanted else "its pull request did not ask for it.")
