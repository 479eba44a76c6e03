"""The workload at the branch's tip: jobs wait while it is incomplete, and get new tries when it changes."""

from pathlib import Path

from tracker import git
from tracker.errors import InputError
from tracker.schema.config import CONFIG_FILE, Config, parse_config
from tracker.store import projects, schedules
from tracker.store.database import Database
from tracker.workflows import queue


def checked_config(mirror: Path, tip: str) -> Config:
    content = git.read_file(mirror, tip, CONFIG_FILE)
    if content is None:
        raise InputError(f"the branch has no {CONFIG_FILE}")
    config = parse_config(content)
    named = {path: each.name for each in config.benchmark for path in each.files()}
    for path, benchmark in named.items():
        if not git.has(mirror, tip, path):
            raise InputError(f"{CONFIG_FILE}: {benchmark} names {path}, which the branch doesn't have")
    return config


def retry_outdated(database: Database, project_id: int, mirror: Path, config: Config, tip: str) -> None:
    """Queue the jobs again that were set aside under another workload, which may have been their trouble."""
    with database.read() as session:
        tried = {workload for _, workload in schedules.set_aside(session, project_id)}
    if outdated := {workload for workload in tried if _differs(mirror, config, workload, tip)}:
        with database.write() as session:
            projects.locked(session, project_id)
            for job, workload in schedules.set_aside(session, project_id):
                if workload in outdated:
                    queue.retry_job(job)


def _differs(mirror: Path, config: Config, earlier: str, tip: str) -> bool:
    try:
        changed = git.changed_files(mirror, earlier, tip)
    except git.GitError:  # It was pushed away, and the cache has been emptied since.
        return True
    return any(f"{path}/".startswith(f"{named}/") for path in changed for named in config.files())
