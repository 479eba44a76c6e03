"""Cached checkouts. Each is a clone of its own that borrows the source's objects and never writes there."""

import contextlib
import fcntl
import hashlib
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from tracker import git

KEPT = 12


@contextlib.contextmanager
def cached(cache: Path, identity: object, fill: Callable[[Path], None]) -> Iterator[Path]:
    """Lend the folder for `identity`, calling `fill` first unless an earlier call completed.

    Folders are filled in place, because a virtual environment can't be moved. Their names are equally long,
    so that neither side's paths take more memory than the other's.
    """
    folder = cache / "checkouts" / hashlib.sha256(ascii(identity).encode()).hexdigest()[:20]
    folder.parent.mkdir(parents=True, exist_ok=True)
    ready = folder.with_suffix(".ready")
    with folder.with_suffix(".use").open("a") as use:
        fcntl.flock(use, fcntl.LOCK_SH)
        with folder.with_suffix(".fill").open("a") as filling:
            fcntl.flock(filling, fcntl.LOCK_EX)
            if not (ready.exists() and folder.is_dir()):
                ready.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                try:
                    fill(folder)
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
            ready.touch()
        _evict(folder.parent)
        yield folder


def _evict(checkouts: Path) -> None:
    """Remove all but the most recently used, sparing any that are in use."""
    with contextlib.suppress(FileNotFoundError):  # Another process is doing the same.
        by_age = sorted(checkouts.glob("*.ready"), key=lambda marker: marker.stat().st_mtime, reverse=True)
        for ready in by_age[KEPT:]:
            with ready.with_suffix(".use").open("a") as use, contextlib.suppress(BlockingIOError):
                fcntl.flock(use, fcntl.LOCK_EX | fcntl.LOCK_NB)
                ready.unlink()
                shutil.rmtree(ready.with_suffix(""), ignore_errors=True)


def check_out(repo: Path, commit: str, folder: Path, origin: str | None = None) -> None:
    """Put a commit, with its submodules, into an empty folder. Relative submodule URLs start at `origin`."""
    folder.mkdir(parents=True, exist_ok=True)
    git.run(folder, "clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--", str(repo), ".")
    if git.text(repo, "rev-parse", "--is-shallow-repository") == "true":
        # git won't borrow from a shallow clone, and copies only what its branches reach.
        git.run(folder, "fetch", "--quiet", "--update-shallow", "origin", commit)
    origin = origin or git.text(repo, "config", "--default", str(repo), "--get", "remote.origin.url")
    git.run(folder, "config", "remote.origin.url", origin)
    git.run(folder, "checkout", "--quiet", "--detach", commit)
    if not (folder / ".gitmodules").exists():
        return
    for entry in git.names(folder, "ls-tree", "-r", "-z", commit):
        facts, path = entry.split("\t", 1)
        _, kind, pinned = facts.split()
        if kind != "commit":
            continue
        if _has_commit(repo / path, pinned):
            check_out(repo / path, pinned, folder / path)
        else:
            # A repository on this disk may name others on this disk; one from the network may not.
            local = ["-c", "protocol.file.allow=always"] if Path(origin).is_absolute() else []
            git.run(folder, *local, "submodule", "update", "--quiet", "--init", "--recursive", "--", path)


def _has_commit(repo: Path, commit: str) -> bool:
    try:
        return (repo / ".git").exists() and git.resolve(repo, commit) == commit
    except git.GitError:
        return False
