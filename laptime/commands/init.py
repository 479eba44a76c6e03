"""`laptime init`."""

import json
import re
from contextlib import suppress
from importlib import metadata, resources
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import click

from tracker import git
from tracker.errors import InputError
from tracker.forges.connecting import locate
from tracker.schema.config import CONFIG_FILE

BENCHMARK = "laptime_bench.py"
UNKNOWN_SOURCE = "https://github.com/OWNER/laptime"
_INCLUDE = "include:\n  - local: .gitlab/laptime.yml\n"


def _template(name: str) -> str:
    return (resources.files("laptime") / "templates" / name).read_text()


def _origin(folder: Path) -> str:
    with suppress(git.GitError):
        return git.text(folder, "config", "--local", "remote.origin.url")
    return ""


def _own_source() -> str:
    """Where this Laptime was installed from, as pip recorded it."""
    url = json.loads(metadata.distribution("laptime").read_text("direct_url.json") or "{}").get("url", "")
    return _origin(Path(url2pathname(urlsplit(url).path))) if url.startswith("file:") else str(url)


def _branch(root: Path) -> str:
    with suppress(git.GitError):
        return git.text(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
    for name in ("main", "master"):
        with suppress(git.GitError):
            git.resolve(root, f"refs/heads/{name}")
            return name
    return git.text(root, "branch", "--show-current") or "main"


def _workflow(forge: str, root: Path, source: str, ref: str) -> dict[str, str]:
    site, repository = locate(source) or ("", "")
    if not all(re.fullmatch(r"[\w./:-]+", each, re.ASCII) for each in (site, repository, ref)):
        raise InputError(
            "--source must be the URL of a git repository, and --ref one of its branches or tags"
        )
    if forge == "gitlab":
        job = _template("gitlab.yml").replace(UNKNOWN_SOURCE, f"{site}/{repository}")
        return {
            ".gitlab/laptime.yml": job.replace('REF: "main"', f'REF: "{ref}"'),
            ".gitlab-ci.yml": _INCLUDE,
        }
    workflow = _template("github.yml").replace("OWNER/laptime@main", f"{repository}@{ref}")
    return {".github/workflows/laptime.yml": workflow.replace('["main"]', json.dumps([_branch(root)]))}


def _create(root: Path, name: str, content: str) -> bool:
    try:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (root / name).open("x", encoding="utf-8") as file:
            file.write(content)
            return True
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from None
    return False


@click.command()
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="A folder of the clone.",
)
@click.option("--forge", type=click.Choice(["github", "gitlab"]), help="[default: from the clone's origin]")
@click.option(
    "--source", metavar="URL", help="Laptime's git repository.  [default: where this one came from]"
)
@click.option("--ref", default="main", show_default=True, help="The branch or tag of it that CI installs.")
def command(repo: Path, forge: str | None, source: str | None, ref: str) -> None:
    """Write a starting laptime.toml, a benchmark and a CI workflow. No file that exists is changed."""
    root = git.top_level(repo)
    on_gitlab = "gitlab" in (locate(_origin(root)) or [""])[0] or (root / ".gitlab-ci.yml").exists()
    source = source or (own if locate(own := _own_source()) else UNKNOWN_SOURCE)
    files = {CONFIG_FILE: _template(CONFIG_FILE)}
    if not (root / CONFIG_FILE).exists():
        files[BENCHMARK] = _template(BENCHMARK)
    workflow = _workflow(forge or ("gitlab" if on_gitlab else "github"), root, source, ref)
    for name, content in (files | workflow).items():
        click.echo(f"Wrote {name}" if _create(root, name, content) else f"Kept {name}, which exists")
    steps = [f"Make {BENCHMARK} call your engine, and try it with `laptime compare HEAD`."] * (
        BENCHMARK in files
    )
    if source == UNKNOWN_SOURCE:
        steps.append(
            f"In {next(iter(workflow))}, replace OWNER/laptime with the place of your copy of Laptime."
        )
    if ".gitlab-ci.yml" in workflow:
        if b".gitlab/laptime.yml" not in (root / ".gitlab-ci.yml").read_bytes():
            steps.append("In .gitlab-ci.yml, add `- local: .gitlab/laptime.yml` under `include:`.")
        steps.append(
            "Put an access token with the scope api into the masked CI variable LAPTIME_FORGE_TOKEN, "
            "and untick Protect variable."
        )
    steps.append("Commit the files on a branch and open a pull request: it gets the first comment.")
    click.echo("\n".join(["\nNext:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]))
