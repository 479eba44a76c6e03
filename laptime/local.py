"""What the commands that measure on this machine share: their options, and the request that they make."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from runners import machine, working_tree, workload
from runners.comparing import Request
from runners.sides import Source
from tracker import git
from tracker.errors import InputError
from tracker.settings import Settings

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
# How far back to look for the last good commit when the base is wrong or failed.
FALLBACKS = 5


class Positive(click.ParamType[float]):
    """A finite number above zero, with or without its unit."""

    def __init__(self, name: str, unit: str) -> None:
        self.name, self.unit = name, unit

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            number = float(str(value).strip().removesuffix(self.unit))
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf:
            self.fail(f"{value} is not a number above 0", param, ctx)
        return number


def _stacked(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


device_option = click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", show_default=True)
machine_options = _stacked(
    device_option,
    click.option(
        "--threads", type=click.IntRange(min=1), default=1, show_default=True, help="Cores for each worker."
    ),
)
measuring_options = _stacked(
    click.option(
        "--repo",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        default=".",
        help="A folder of the repository.  [default: the current one]",
    ),
    click.option(
        "--only", multiple=True, metavar="GLOB", help="Just these cases, as in 'moe/*'. Repeatable."
    ),
    click.option("--profile", type=click.Choice(["quick", "full"]), help="The fixed suite's profile."),
    click.option("--budget", type=Positive("seconds", "s"), help="Measuring time in all.  [default: 120]"),
    click.option(
        "--sensitivity",
        type=Positive("percent", "%"),
        help="The smallest change that must not be missed.  [default: 5 on a CPU, 1 on a GPU]",
    ),
    machine_options,
    click.option("--json", "as_json", is_flag=True, help="Print one JSON document."),
)


@dataclass(frozen=True)
class Options:
    repo: Path
    only: tuple[str, ...]
    profile: str | None
    budget: float | None
    sensitivity: float | None
    device: str
    threads: int


def request(
    options: Options, base: str, head: str | None, variants: tuple[str | None, str | None]
) -> Request:
    """The workload comes from the working tree; so does the head, if none is named."""
    root = git.top_level(options.repo)
    base_commit, head_commit = git.resolve(root, base), git.resolve(root, "HEAD" if head is None else head)
    loaded = workload.from_working_tree(root, options.profile, options.device)
    for variant in variants:
        if variant is not None and variant not in loaded.config.variant:
            known = ", ".join(loaded.config.variant) or "none"
            raise InputError(f"laptime.toml has no [variant.{variant}]; it defines {known}")
    flags = {"budget": options.budget, "sensitivity": options.sensitivity, "profile": options.profile}
    earlier = git.first_parents(root, base_commit, limit=FALLBACKS + 1)[1:] if len(set(variants)) == 1 else []
    return Request(
        base=Source(root, base_commit, variant=variants[0]),
        head=Source(root, head_commit, working_tree.uncommitted(root) if head is None else None, variants[1]),
        config=loaded.config.model_copy(update={name: value for name, value in flags.items() if value}),
        tasks=workload.select(loaded.tasks, options.only),
        machine=machine.detect(Settings.load().cache_dir, options.device, options.threads),
        fallbacks=[commit.sha for commit in earlier],
        working_tree=root,
    )
