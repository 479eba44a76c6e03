"""Whether the database can be used, and keeps what it has acknowledged."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from laptime.doctor.checks import Check, room
from tracker import wording
from tracker.errors import InputError
from tracker.store import deliveries, engines, inspecting, migrating, outages, projects
from tracker.store.columns import now
from tracker.store.models import ProjectRow
from tracker.store.models.forges import ForgeRow

Projects = list[tuple[ProjectRow, ForgeRow | None]]
_SETTING = "LAPTIME_DATABASE_URL"
_FEW_GB, _CLOCK_SECONDS = 1, 5


def look(text: str, chosen: bool) -> tuple[list[Check], Projects]:
    """`chosen` says that somebody has named this database, so it should be there."""
    try:
        url = engines.located(text)
    except InputError as error:
        return [Check("database", "failed", f"It is unusable: {error}.", f"Correct {_SETTING}.")], []
    file = inspecting.file_of(url)
    if file and not os.path.lexists(file):
        advice = f"An agent needs none. On a server, check {_SETTING}, or let `laptime serve` create it."
        missing = Check("database", "warning" if chosen else "skipped", f"There is none at {file}.", advice)
        return [missing, *_of_file(file)] if chosen else [missing], []
    try:
        with inspecting.looking(url) as session:
            schema, found = _schema(session, url)
            return [schema, *(_of_file(file) if file else _of_postgres(session))], found
    except DBAPIError as error:
        advice = f"Check {_SETTING}, and that this user may open the database."
        return [Check("database", "failed", f"It cannot be opened: {outages.cause(error)}", advice)], []


def _schema(session: Session, url: URL) -> tuple[Check, Projects]:
    name = url.set(drivername=url.get_backend_name(), query={})
    stored, own = migrating.revisions(session.connection())
    if stored is None:
        advice = f"Check {_SETTING}, or let `laptime serve` make them."
        return Check("database", "warning", f"{name} has none of Laptime's tables.", advice), []
    if stored != own:
        found = f"{name} has the schema {stored}, and this release has {own}."
        if stored > str(own):
            return Check("database", "failed", found, "Upgrade Laptime here."), []
        advice = "Back it up with the old release: any other command of this one migrates it."
        return Check("database", "warning", found, advice), []
    forges = {row.project_id: row for row in deliveries.forges(session)}
    listed = [(project, forges.get(project.id)) for project in projects.listed(session)]
    return Check(
        "database", "ok", f"{name} is current, with {wording.counted(len(listed), 'project')}."
    ), listed


def _of_file(file: Path) -> Iterator[Check]:
    advice = "Run as the server's user. Make room, or see `laptime prune`."
    yield room("database.disk", file.parent, _FEW_GB, advice)
    if not file.exists():
        return
    if not os.access(file, os.W_OK):
        yield Check("database.file", "failed", f"This user cannot write {file}.", "Run as the server's user.")
    elif file.stat().st_mode & stat.S_IROTH and all(
        each.stat().st_mode & stat.S_IXOTH for each in file.parents
    ):
        found = "Every user of this machine can read the secrets in the database."
        yield Check("database.file", "warning", found, f"Run `chmod o-r {file}*`.")


def _of_postgres(session: Session) -> Iterator[Check]:
    before, facts = now(), inspecting.postgres(session)
    if facts.standby:
        yield Check("database.role", "failed", "It is a standby.", f"Name the primary in {_SETTING}.")
    if not facts.durable:
        found = "A crash would lose results that were acknowledged."
        yield Check("database.durability", "warning", found, "Turn fsync and synchronous_commit on.")
    apart = max(before - facts.clock, facts.clock - now()).total_seconds()
    if apart > _CLOCK_SECONDS:
        advice = "Run NTP on both: leases end by the servers' clocks."
        yield Check("database.clock", "warning", f"Its clock and this one are {apart:.0f} s apart.", advice)
