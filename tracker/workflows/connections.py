"""Connecting a project to its forge, taking its webhooks, and polling for what they missed."""

import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import cast
from urllib.parse import quote

from sqlalchemy.orm import Session

from tracker.errors import InputError
from tracker.forges import commands, connecting, http
from tracker.forges.forge import Connection, Forge, Kind
from tracker.forges.webhooks import Commented, Enqueued, Event, PullChanged, Pushed
from tracker.store import deliveries, projects
from tracker.store.columns import now
from tracker.store.database import Database
from tracker.store.models import ProjectRow
from tracker.store.models.forges import ForgeRow
from tracker.workflows.errors import Conflict
from tracker.workflows.projects import existing

# Pull requests that have been idle for longer wait for their next push or command.
FIRST_POLL_REACHES = timedelta(days=1)
COMMANDS_HOLD = timedelta(days=3)
# GitLab doesn't mark a merge request as updated for a comment that comes within a minute of its last update.
REREAD_AFTER = timedelta(seconds=65)
_REPOSITORY = re.compile(r"(?!\.+/)[\w.-]+(/(?!\.+(/|$))[\w.-]+)+", re.ASCII)


@dataclass(frozen=True)
class Wishes:
    """None keeps what the connection has, or takes it from the project's repository."""

    secret: str
    app: str | None = None
    repository: str | None = None
    api_url: str | None = None
    dashboard: str | None = None
    chat_url: str | None = None
    webhook_secret: str | None = None


def client(row: ForgeRow) -> Forge:
    return connecting.client(
        Connection(cast(Kind, row.kind), row.api_url, row.repository, row.secret, row.app)
    )


def connect(database: Database, name: str, kind: Kind, wishes: Wishes) -> ForgeRow:
    """The credentials are tried first, so that a mistake shows now."""
    with database.read() as session:
        project = existing(session, name)
        old = deliveries.forge(session, project.id)
    if not project.repo:
        raise Conflict(f"the project {name!r} has no repository")
    row = old or ForgeRow(project_id=project.id, read_until=now() - FIRST_POLL_REACHES)
    site, path = connecting.locate(project.repo) or (None, None)
    kept = old if old and old.kind == kind else None
    api_url = wishes.api_url or (kept.api_url if kept else site and connecting.api_url(kind, site))
    repository = wishes.repository or (kept.repository if kept else path)
    if not (api_url and repository):
        raise InputError("the project's repository is a local path, so give --api-url and --repository")
    if not _REPOSITORY.fullmatch(repository):
        raise InputError(f"--repository must be written like owner/name, not {repository!r}")
    row.kind, row.repository, row.secret, row.app = kind, repository, wishes.secret, wishes.app
    row.api_url, row.problem = _plain(api_url, "--api-url"), ""
    row.webhook_secret = wishes.webhook_secret or row.webhook_secret or secrets.token_hex(32)
    if wishes.dashboard is not None:
        row.dashboard = wishes.dashboard and _plain(wishes.dashboard, "--dashboard")
    if wishes.chat_url is not None:
        row.chat_url = wishes.chat_url and str(http.address(wishes.chat_url, "the chat's webhook"))
    client(row).verify()
    with database.write() as session:
        projects.locked(session, project.id)
        retry(session, project.id, chat=False)
        return session.merge(row)


def _plain(text: str, flag: str) -> str:
    url = http.address(text, flag)
    if url.userinfo or url.query or url.fragment:
        raise InputError(f"{flag} must have no user, password, ? or #")
    return quote(str(url).rstrip("/"), safe=":/%[]")


def retry(session: Session, project_id: int, chat: bool = True) -> int:
    """Make the failed deliveries due again, and return how many. A chat's may have arrived after all."""
    troubled = [row for row in deliveries.troubled(session, project_id, None) if chat or row.kind != "chat"]
    for row in troubled:
        deliveries.again(row)
        row.error = ""
    return len(troubled)


def store(session: Session, project_id: int, event: Event) -> None:
    """Events that ask for the same work share a key, so a burst of them is worked on once."""
    projects.locked(session, project_id)
    match event:
        case Pushed():
            key = "push"
        case PullChanged():
            key = f"pull {event.number}"
        case Commented():
            key = f"command {event.comment.id}"
        case Enqueued():
            key = f"queue {event.head} {event.action}"
    once = isinstance(event, Commented)
    deliveries.put(session, project_id, key, event.model_dump(mode="json"), outgoing=False, once=once)


def pause(row: ForgeRow, error: Exception) -> None:
    if isinstance(error, http.RateLimited):
        row.paused_until = max(row.paused_until, now() + timedelta(seconds=error.seconds))


def poll(database: Database, seen: ForgeRow) -> None:
    """One request finds the pull requests that have changed since the last poll, closed ones too."""
    if seen.paused_until > now():
        return
    changed, failure = [], None
    try:
        for pull in client(seen).recent_pulls():
            if pull.updated_at < seen.read_until:
                break
            changed.append(pull)
    except InputError as error:
        failure = error
    with database.write() as session:
        projects.locked(session, seen.project_id)
        if (row := deliveries.forge(session, seen.project_id)) is None:
            return
        row.problem = str(failure or "")
        if failure:
            pause(row, failure)
        for pull in () if failure else reversed(changed):
            row.read_until = max(row.read_until, pull.updated_at)
            payload = PullChanged(number=pull.number, cause=projects.digest(pull.model_dump_json()))
            put = partial(
                deliveries.put, session, row.project_id, payload=payload.model_dump(), outgoing=False
            )
            put(f"polled {pull.number}")
            if pull.state == "open":
                put(f"reread {pull.number}", delay=REREAD_AFTER)


def read_commands(database: Database, project: ProjectRow, row: ForgeRow, number: int) -> None:
    since = max(row.connected_at.replace(microsecond=0), now() - COMMANDS_HOLD)
    for comment in client(row).comments(number, since):
        if comment.created_at and comment.created_at >= since and commands.parse(comment.body):
            with database.write() as session:
                store(session, project.id, Commented(number=number, comment=comment))
