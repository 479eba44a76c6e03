"""git, for the repositories that tests make."""

import re
import subprocess

_SETTINGS = {
    "user.name": "Test",
    "user.email": "test@laptime.invalid",
    "commit.gpgsign": "false",
    "protocol.file.allow": "always",
    # Or each commit starts another process, which finds nothing to do.
    "maintenance.auto": "false",
}
_OPTIONS = [word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}")]


def git(folder, *arguments):
    return subprocess.check_output(["git", *_OPTIONS, *arguments], cwd=folder, text=True).strip()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def commit(folder, files, title):
    """Write the files, commit all that has changed, and return the commit's hash."""
    write(folder, files)
    git(folder, "add", "-A")
    summary = git(folder, "-c", "core.abbrev=no", "commit", "--allow-empty", "-m", title)
    return re.search(r"([0-9a-f]{40})\]", summary)[1]
