"""What people decide about an alert."""

import re
from collections.abc import Sequence

from sqlalchemy.orm import Session

from tracker.errors import InputError
from tracker.schema.comparisons import Verdict
from tracker.store import triage
from tracker.store.models import AlertRow
from tracker.store.models.triage import Action, TriageRow

MAX_NOTE = 2000
MAX_LINK = 1000
# Other schemes, such as javascript:, would act when clicked; and a user's name and password are secrets.
_LINK = re.compile(r"https?://[^\s/@\\?#]+([/?#]\S*)?", re.IGNORECASE)


def record(
    session: Session, alert: AlertRow, action: Action, user: str, note: str = "", link: str = ""
) -> TriageRow:
    note, link = note.strip(), link.strip()
    if len(note) > MAX_NOTE or "\0" in note:
        raise InputError(f"note: write up to {MAX_NOTE:,} characters of text")
    if link and not (len(link) <= MAX_LINK and link.isprintable() and _LINK.fullmatch(link)):
        raise InputError(
            f"link: give an http:// or https:// address of up to {MAX_LINK:,} characters, without credentials"
        )
    if action is Action.COMMENT and not (note or link):
        raise InputError("note: a comment needs a note or a link")
    session.add(row := TriageRow(alert_id=alert.id, action=action, user=user, note=note, link=link))
    session.flush()
    return row


def pass_on_dismissal(session: Session, alert: AlertRow, parts: Sequence[AlertRow]) -> None:
    """The regressions that a dismissed one is split into are dismissed too, or it would come back in them."""
    action = triage.decision(session, alert)
    if action is None or action not in triage.DISMISSING or alert.verdict is Verdict.FASTER:
        return
    user = next((each.user for each in triage.of_alert(session, alert)[::-1] if each.action is action), "")
    for part in parts:
        if part.verdict is not Verdict.FASTER:
            record(session, part, action, user, f"Decided for alert {alert.id}, which a bisection split.")
