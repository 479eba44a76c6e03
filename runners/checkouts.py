"""Checkouts. Each is a clone of its own that borrows the source's objects and never writes there."""

import contextlib
import filecmp
import json
import os
import re
import shutil
from pathlib import Path

from tracker import git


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
    if (folder / ".gitmodules").exists():
        _submodules(repo, commit, folder, origin)
    # The origin's address may hold a token, which the code in the checkout must not find.
    for config in filter(Path.is_file, (folder / ".git").rglob("config")):
        config.write_bytes(re.sub(rb"(https?://)[^/\s]*@", rb"\1", config.read_bytes()))


def _submodules(repo: Path, commit: str, folder: Path, origin: str) -> None:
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


def update(folder: Path, fresh: Path) -> None:
    """Move a fresh checkout's differences into a built one. Other files keep their dates, as `make` needs.

    git is not run there, since the last build could have configured it to run anything.
    """
    listing = folder.with_suffix(".files")
    paths = [
        os.path.relpath(Path(place, name), fresh)
        for place, folders, files in os.walk(fresh)
        for name in (*folders, *files)
    ]
    before = set(json.loads(listing.read_text())) if folder.exists() else set()
    folder.mkdir(exist_ok=True)
    for old in (folder / path for path in sorted(before.difference(paths), reverse=True)):
        if old.parent.resolve().is_relative_to(folder.resolve()):
            _remove(old)
    listing.write_text(json.dumps(paths))
    for path in paths:
        new, old = fresh / path, folder / path
        if new.is_dir() and not new.is_symlink():
            if old.is_symlink() or not old.is_dir():
                _remove(old)
                old.mkdir()
        elif not _equal(old, new):
            _remove(old)
            new.rename(old)
            os.utime(old, follow_symlinks=False)


def _equal(old: Path, new: Path) -> bool:
    if not os.path.lexists(old) or old.lstat().st_mode != new.lstat().st_mode:
        return False
    filecmp.clear_cache()
    return old.readlink() == new.readlink() if new.is_symlink() else filecmp.cmp(old, new, shallow=False)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()
    if path.suffix == ".py":
        # Python dates its bytecode only to the second.
        shutil.rmtree(path.with_name("__pycache__"), ignore_errors=True)
