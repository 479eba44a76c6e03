"""What people decide about an alert."""

import re

from sqlalchemy.orm import Session

from tracker.errors import InputError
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
