"""Which commit a head is compared with, and what it changes. The server and `laptime ci` decide alike."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tracker import git
from tracker.errors import InputError
from tracker.schema.config import Config

MAX_LISTED = 50
UNWATCHED = "none of the watched paths changed."
NO_BASE = "the commit has no parent, or adds nothing to its target."


@dataclass(frozen=True)
class Sides:
    """`skip` says why there is no need to measure."""

    head: git.Commit
    base: str | None
    skip: str = ""
    changed_workload: list[str] = field(default_factory=list)


def merge_base(repo: Path, head: str, target: str) -> str:
    if base := git.merge_base(repo, head, target):
        return base
    raise InputError(f"{head[:7]} has no history in common with its target")


def pushed_onto(repo: Path, head: git.Commit, before: str | None, target: str | None) -> str | None:
    """A force push starts where the two lines part, and a new branch where it leaves its target."""
    for other in filter(None, (before, target)):
        # What a force push replaced may be gone for good.
        with suppress(git.GitError):
            if (base := git.merge_base(repo, head.sha, other)) not in (None, head.sha):
                return base
    return head.parents[0] if head.parents else None


def sides(repo: Path, config: Config, head: git.Commit, base: str | None, proposed: bool) -> Sides:
    """`proposed` says that the head is not on the branch that the workload comes from."""
    if base is None or (proposed and base == head.sha):
        return Sides(head, None, NO_BASE)
    changed = git.changed_files(repo, base, head.sha)
    workload = config.files() if proposed else []
    folders = tuple(f"{path}/" for path in workload)
    touched = [path for path in changed if path in workload or path.startswith(folders)]
    return Sides(
        head,
        base,
        "" if base == head.sha or any(map(config.watches, changed)) else UNWATCHED,
        [path.encode(errors="replace").decode() for path in touched[:MAX_LISTED]],
    )
