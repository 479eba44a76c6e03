"""`laptime compare`."""

import sys
from typing import Any

import click

from laptime import local, terminal
from runners import comparing
from tracker import git


@click.command()
@click.argument("base")
@click.argument("head", required=False)
@local.measuring_options
@click.option("--base-variant", metavar="NAME", help="A [variant.NAME] of laptime.toml for the base.")
@click.option("--head-variant", metavar="NAME", help="The same for the head.")
@click.option("--force", is_flag=True, help="Measure even if none of the watched paths changed.")
@click.option("--all-metrics", is_flag=True, help="Also show tails, peak memory and others that only inform.")
def command(
    base: str,
    head: str | None,
    base_variant: str | None,
    head_variant: str | None,
    force: bool,
    all_metrics: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure BASE and HEAD now, interleaved, and say what changed. Without HEAD, the working tree.

    Exit status: 1 if something is slower or wrong, 3 if something failed, 4 if something is inconclusive,
    2 for bad usage, else 0.
    """
    request = local.request(local.Options(**options), base, head, (base_variant, head_variant))
    if not force and _only_unwatched_changes(request):
        comparison = comparing.skipped(request, "none of the watched paths changed (--force measures anyway)")
    else:
        terminal.stop_on_sigterm()
        with terminal.progress() as progress:
            comparison = comparing.compare(request, progress)
    if as_json:
        click.echo(comparison.model_dump_json(indent=2))
    else:
        terminal.show_comparison(comparison, all_metrics)
    sys.exit(comparison.exit_status)


def _only_unwatched_changes(request: comparing.Request) -> bool:
    """No change at all is a calibration, and is measured."""
    base, head = request.base, request.head
    changed = [
        *git.changed_files(base.repo, base.commit, head.commit),
        *(head.changes.paths if head.changes else ()),
    ]
    return bool(changed) and base.variant == head.variant and not any(map(request.config.watches, changed))
