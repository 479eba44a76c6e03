"""What the queue and the alerts announce, inside their transaction, so that no message to a forge is lost."""

from typing import Any

from sqlalchemy.orm import Session

from tracker.store.models import AlertRow, JobRow


def job_changed(session: Session, job: JobRow) -> None:
    """A job has entered a new state."""


def alert_changed(session: Session, alert: AlertRow) -> None:
    """An alert was raised, confirmed, or narrowed to one commit."""


def bisection_ended(session: Session, bisection: Any) -> None:
    """A bisection has its answer, or was cancelled."""
