"""Opens result files, and completes them from the checkout around the current folder."""

import contextlib
import functools
import os
import sys
from pathlib import Path

from tracker import formats, git
from tracker.errors import InputError
from tracker.formats.naming import commit_or_none
from tracker.schema.imports import Options
from tracker.schema.readings import Reading

# CI checks out a bare commit, and names its branch in one of these. A pull request's comes first.
BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME", "BUILDKITE_BRANCH")


def load(name: str, options: Options) -> Reading:
    """`-` is standard input."""
    origin = "standard input" if name == "-" else os.fsencode(name).decode(errors="replace")
    return formats.read(_content(name), origin, options=options)


def _content(name: str) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(formats.MAX_BYTES + 1)
        with Path(name).open("rb") as file:
            if (size := os.fstat(file.fileno()).st_size) > formats.MAX_BYTES:
                raise InputError(f"{name}: {formats.TOO_LARGE}")
            return file.read(size or formats.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _git(*arguments: str) -> str:
    """Empty outside a checkout, or where git knows no answer."""
    with contextlib.suppress(git.GitError):
        return git.text(Path(), *arguments)
    return ""


def commit_named(name: str) -> str:
    """A hash as it is; a tag or a branch as the checkout has it."""
    found = commit_or_none(name) or _git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    if not found:
        raise InputError(f"{name!r} is neither a hash of 7 to 64 digits nor a commit of this checkout")
    return found


def complete(reading: Reading) -> None:
    """Fill in what neither a flag nor the file gave."""
    stamps = dict.fromkeys(figure.stamp for figure in reading.results)
    if any(not stamp.commit for stamp in stamps) and (head := _git("rev-parse", "--verify", "HEAD")):
        commit = git.first_parents(Path(), head, limit=1)[0]
        dirty = _git("status", "--porcelain", "--untracked-files=no")
        changes = ", though it has uncommitted changes" if dirty else ""
        reading.notes.append(f"The commit is the checkout's, {head[:7]}{changes}.")
        for stamp in (each for each in stamps if not each.commit):
            stamp.commit, stamp.parents = head, list(commit.parents[:64])
            stamp.title, stamp.date = commit.title[:1000], commit.date
    branch, named = None, functools.cache(commit_named)
    for stamp in stamps:
        if stamp.commit:
            try:
                stamp.commit = named(stamp.commit)
            except InputError as error:
                raise InputError(f"{reading.origin}: the commit {error}") from None
        if not stamp.branch:
            stamp.branch = branch = _branch() if branch is None else branch


def _branch() -> str:
    named = (os.environ.get(variable, "") for variable in BRANCH_VARIABLES)
    return _git("symbolic-ref", "--short", "--quiet", "HEAD") or next(filter(None, named), "")
