"""A working tree's uncommitted changes, read without writing to it or to its index."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from tracker import git
from tracker.errors import InputError

MAX_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Changes:
    """The files that differ from HEAD: edited, staged, deleted, or untracked and not ignored."""

    root: Path
    paths: tuple[str, ...]
    digest: str

    def apply(self, checkout: Path) -> None:
        """Make a checkout of HEAD equal to the working tree."""
        for path in self.paths:
            target = checkout / path
            # A folder that was a link at HEAD must not lead the removal out of the checkout.
            if not target.parent.resolve().is_relative_to(checkout.resolve()):
                continue
            if target.is_symlink() or target.is_file():
                target.unlink()
            elif target.is_dir():
                shutil.rmtree(target)
        for path in self.paths:
            if (source := self.root / path).is_symlink() or source.is_file():
                (checkout / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, checkout / path, follow_symlinks=False)


def uncommitted(root: Path) -> Changes | None:
    paths = sorted(set(_changed(root)))
    files = [root / path for path in paths if (root / path).is_file() and not (root / path).is_symlink()]
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        largest = max(files, key=lambda file: file.stat().st_size)
        raise InputError(
            f"the uncommitted files exceed {MAX_BYTES / 1e9:g} GB, and each would be copied; "
            f"add large ones such as {largest.relative_to(root)} to .gitignore"
        )
    digest = hashlib.sha256()
    for path in paths:
        digest.update(ascii((path, _fingerprint(root / path))).encode())
    return Changes(root, tuple(paths), digest.hexdigest()) if paths else None


def _changed(root: Path) -> list[str]:
    status = ["status", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"]
    found = []
    for path in (entry[3:].rstrip("/") for entry in git.names(root, *status)):
        if (root / path / ".git").exists():
            # A submodule that has moved or been edited is taken whole, as it lies there.
            found += [path, *(f"{path}/{inner}" for inner in _all_files(root / path))]
        # The user's own environment would otherwise become the head's interpreter, and not the base's.
        elif "__pycache__" not in Path(path).parts and Path(path).parts[0] != ".venv":
            found.append(path)
    return found


def _all_files(root: Path) -> list[str]:
    found = []
    for path in git.names(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"):
        nested = (root / path / ".git").exists()
        found += [f"{path.rstrip('/')}/{inner}" for inner in _all_files(root / path)] if nested else [path]
    return found


def _fingerprint(file: Path) -> object:
    if file.is_symlink():
        return str(file.readlink())
    if not file.is_file():
        return None
    with file.open("rb") as content:
        return file.stat().st_mode, hashlib.file_digest(content, "sha256").hexdigest()
