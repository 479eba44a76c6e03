"""A side: a commit, checked out and built in its own environment."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from runners import checkouts
from runners.machine import Machine
from runners.problems import Problem, ending, read_log
from runners.processes import Launch
from runners.progress import Progress
from runners.working_tree import Changes
from tracker import git
from tracker.schema.comparisons import Verdict
from tracker.schema.config import Config

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
# glibc otherwise moves these as a process runs, and the same allocation costs page faults or none by luck.
_MALLOC_THRESHOLDS = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**30)}


@dataclass(frozen=True)
class Source:
    """What a side is made from."""

    repo: Path
    commit: str
    changes: Changes | None = None
    variant: str | None = None
    origin: str | None = None

    def __str__(self) -> str:
        return "the working tree" if self.changes else self.commit[:7]


@dataclass(frozen=True)
class Built:
    checkout: Path
    launch: Launch


@contextlib.contextmanager
def built(source: Source, config: Config, machine: Machine, progress: Progress) -> Iterator[Built | Problem]:
    """Lend a side that is ready to measure, or say why there is none."""
    settings = config.variant[source.variant].env if source.variant else {}
    inherited = {
        name: value
        for name, value in git.outside_repository(dict(os.environ)).items()
        if not name.startswith("LAPTIME_")
    }

    def fill(folder: Path) -> None:
        with machine.turn(alone=False, waiting=lambda: progress("Waiting for another measurement", None)):
            progress(f"Building {source}", None)
            try:
                checkouts.check_out(source.repo, source.commit, folder, source.origin)
            except git.GitError as error:
                raise Problem(Verdict.FAILED, f"it could not be checked out: {error}") from None
            if source.changes:
                source.changes.apply(folder)
            if config.build:
                _build(config.build, folder, inherited | settings, config.build_timeout)

    recipe = (config.build, sorted(settings.items()), machine.device) if config.build else None
    identity = (source.repo, source.commit, source.changes and source.changes.digest, recipe)
    with contextlib.ExitStack() as stack:
        side: Built | Problem
        try:
            checkout = stack.enter_context(checkouts.cached(machine.cache, identity, fill))
            threads = dict.fromkeys(_THREAD_VARIABLES, str(machine.threads))
            environment = _compiler_caches(machine) | inherited | threads | _MALLOC_THRESHOLDS | settings
            side = Built(
                checkout,
                Launch(
                    _interpreter(config, checkout), environment, _preload(config, checkout, machine.device)
                ),
            )
        except Problem as problem:
            side = problem
        yield side


def _compiler_caches(machine: Machine) -> dict[str, str]:
    """The sides share compiled kernels and autotuning, so that equal code cannot differ by chance."""
    shared = {"TRITON_CACHE_DIR": str(machine.cache / "triton"), "TRITON_CACHE_AUTOTUNING": "1"}
    return shared if machine.device == "cuda" else {}


def _build(command: str, checkout: Path, environment: dict[str, str], timeout: float) -> None:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=checkout,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            failure = ending(status) if (status := process.wait(timeout)) else None
        except subprocess.TimeoutExpired:
            failure = f"did not finish in {timeout:g} s (`build_timeout` in laptime.toml)"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if failure:
            raise Problem(Verdict.FAILED, f"the build {failure}", read_log(log))


def _interpreter(config: Config, checkout: Path) -> str:
    """The one that laptime.toml names, else one that the build made, else Laptime's own."""
    if not config.interpreter:
        made = checkout / ".venv/bin/python"
        return str(made) if made.exists() else sys.executable
    named = os.path.expanduser(config.interpreter)  # noqa: PTH111
    if found := shutil.which(checkout / named if "/" in named else named):
        return str(found)
    raise Problem(Verdict.FAILED, f"the interpreter {config.interpreter} was not found after the build")


def _preload(config: Config, checkout: Path, device: str) -> tuple[str, ...]:
    """A library that the checkout itself holds is code under test, and is never imported ahead."""
    for_suite = ["torch", "triton"] if device == "cuda" else ["torch"]
    wanted = dict.fromkeys([*(for_suite if config.suite else []), *config.preload])
    folders = [checkout, *(checkout / folder for folder in config.pythonpath)]
    return tuple(
        library
        for library in wanted
        if not any(
            (folder / name).exists()
            for folder in folders
            for name in (library.split(".")[0], library.split(".")[0] + ".py")
        )
    )
