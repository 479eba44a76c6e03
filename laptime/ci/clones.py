"""Finds a job's commits in its clone, and deepens a shallow one just far enough."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from laptime.ci.jobs import Job
from tracker import git
from tracker.errors import InputError
from tracker.forges import bases

# The last is git's own number for all of it.
DEPTHS = (50, 1000, 2**31 - 1)
WHOLE_NAME = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Found:
    """`trusted` is the commit whose workload counts."""

    head: git.Commit
    base: str | None
    trusted: str


def find(root: Path, job: Job) -> Found:
    shallow = git.text(root, "rev-parse", "--is-shallow-repository") == "true"
    for depth in DEPTHS[:-1] if shallow else ():
        with suppress(InputError):
            if found := _at_depth(root, job, depth, whole=False):
                return found
    found = _at_depth(root, job, DEPTHS[-1] if shallow else None, whole=True)
    assert found is not None
    return found


def _at_depth(root: Path, job: Job, depth: int | None, whole: bool) -> Found | None:
    """None where a deeper clone might give another answer."""
    head = git.commit(root, _commit(root, job.head, depth))
    target = _branch(root, job.target, depth) if job.target else None
    others = []
    if job.base:
        base: str | None = _commit(root, job.base, depth)
    elif job.proposed:
        # Once it is merged, the target holds the head, and only its old place says where the two parted.
        if job.target_then and (target is None or git.is_ancestor(root, head.sha, target)):
            target = _commit(root, job.target_then, depth)
        if target is None:
            raise InputError(f"the target branch, {job.target}, was not found; give --target or --base")
        base, others = bases.merge_base(root, head.sha, target), [target]
    else:
        before = None
        with suppress(git.GitError):
            before = job.before and _commit(root, job.before, depth)
        base, others = bases.pushed_onto(root, head, before, target), list(filter(None, [before or target]))
    if not (whole or job.base or (base and _reaches_no_edge(root, base, [head.sha, *others]))):
        return None
    return Found(head, base, (target or base or head.sha) if job.proposed else head.sha)


def _reaches_no_edge(root: Path, base: str, tips: list[str]) -> bool:
    """A better merge base may lie beyond where a shallow clone is cut off, which git shows as a root."""
    return not git.text(root, "rev-list", "--max-parents=0", "--end-of-options", *tips, f"^{base}", "--")


def _fetch(root: Path, source: str, depth: int | None) -> str:
    deeper = [f"--depth={depth}"] if depth else []
    git.run(
        root,
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-recurse-submodules",
        *deeper,
        "--end-of-options",
        "origin",
        source,
    )
    return git.resolve(root, "FETCH_HEAD")


def _commit(root: Path, name: str, depth: int | None) -> str:
    """A revision such as `HEAD~3` or `main` is looked for in the clone first, and then on the remote."""
    with suppress(git.GitError):
        name = git.resolve(root, name)
        if depth is None:
            return name
    if not WHOLE_NAME.fullmatch(name) and (tip := _branch(root, name, depth)):
        return tip
    with suppress(git.GitError):
        _fetch(root, name if WHOLE_NAME.fullmatch(name) else git.resolve(root, "HEAD"), depth)
    return git.resolve(root, name)


def _branch(root: Path, name: str, depth: int | None) -> str | None:
    """The remote's, or the clone's where the remote can't be asked."""
    with suppress(git.GitError):
        # A colon would make it a refspec, which writes.
        git.run(root, "check-ref-format", f"refs/heads/{name}")
        return _fetch(root, f"refs/heads/{name}", depth)
    for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}", f"refs/remotes/{name}"):
        with suppress(git.GitError):
            return git.text(root, "show-ref", "--verify", "--hash", ref)
    return None
