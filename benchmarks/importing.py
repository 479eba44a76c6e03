"""Times `laptime import` on generated files, as a dry run and into a real server, and takes its memory.

    python benchmarks/importing.py [--quick]

Each shape runs at a quarter of the rows and at all of them. Growth is the times' ratio: 4 is linear.
"""

import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

LAPTIME = [sys.executable, "-m", "laptime"]
FLAGS = ["--branch", "main", "--testbed", "bench", "--json"]


def commit(number: int) -> str:
    return hashlib.sha1(str(number).encode()).hexdigest()


def plain(cases: int | None) -> Callable[[int], Iterator[str]]:
    def lines(rows: int) -> Iterator[str]:
        yield "commit,case,value,unit"
        for row in range(rows):
            number, case = divmod(row, cases or rows)
            yield f"{commit(number)},decode/context={case},{random.gauss(8, 0.1):.4f},ms"

    return lines


def llama_bench(rows: int) -> Iterator[str]:
    sample = Path(__file__).parents[1] / "tests" / "tracker" / "formats" / "samples" / "llama-bench.jsonl"
    test = json.loads(sample.read_text().splitlines()[0])
    for row in range(rows):
        speeds = [round(random.gauss(400, 4), 3) for _ in range(5)]
        own = {"build_commit": commit(row // 100)[:8], "n_prompt": row % 100 + 1, "samples_ts": speeds}
        yield json.dumps(test | own)


SHAPES = {
    "CSV, 100 cases a commit": plain(100),
    "CSV, a commit a row": plain(1),
    "CSV, a case a row": plain(None),
    "llama-bench JSON Lines, 100 tests a commit": llama_bench,
}


def finished(process: subprocess.Popen[str]) -> tuple[int, float]:
    """A process's exit status, and its peak memory in MB."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, usage.ru_maxrss * 1024 / 1e6


def timed(file: Path, rows: int, *flags: str) -> tuple[float, float]:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        status, memory = finished(
            subprocess.Popen([*LAPTIME, "import", file, *FLAGS, *flags], stdout=output, text=True)
        )
        seconds = time.perf_counter() - start
        output.seek(0)
        count = -2
        for line in output:
            count, last = count + 1, line
    stored = json.loads("{" + last.removeprefix("], ")).get("stored", count) if not status else 0
    if status or count < rows or stored != count:
        sys.exit(f"the import ended with {status}, having read {count} results and stored {stored}")
    return seconds, memory


@contextmanager
def server(folder: Path, peaks: list[float]) -> Iterator[list[str]]:
    """Yields the flags that reach it."""
    environment = os.environ | {
        "LAPTIME_DATABASE_URL": f"sqlite:///{folder}/db",
        "LAPTIME_CACHE_DIR": str(folder),
    }

    def ask(*arguments: str) -> str:
        return subprocess.check_output([*LAPTIME, *arguments], env=environment, text=True).strip()

    ask("project", "create", "bench")
    token = ask("token", "create", "--project", "bench", "--scope", "write")
    process = subprocess.Popen(
        [*LAPTIME, "serve", "--port", "0"], env=environment, stderr=subprocess.PIPE, text=True
    )
    try:
        yield ["--server", re.search(r"http://[\w.:]+", process.stderr.readline())[0], "--token", token]
    finally:
        process.kill()
        peaks.append(finished(process)[1])


def measure(shape: Callable[[int], Iterator[str]], rows: int) -> tuple[float, float, float, float, float]:
    with tempfile.TemporaryDirectory() as name:
        file, peaks = Path(name) / "results", []
        with file.open("w") as output:
            output.writelines(f"{line}\n" for line in shape(rows))
        dry = timed(file, rows, "--dry-run")
        with server(Path(name), peaks) as flags:
            stored = timed(file, rows, *flags)
    return *dry, *stored, peaks[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="2,000 rows instead of 100,000")
    parser.add_argument("--only", default="", help="the shapes whose names hold this text")
    arguments = parser.parse_args()
    rows = 2000 if arguments.quick else 100_000
    random.seed(0)
    print(
        f"| {rows:,} rows | Dry run | Growth | Into a server | Growth | The command's memory | The server's |"
    )
    print("|---|---|---|---|---|---|---|")
    for name, shape in SHAPES.items():
        if arguments.only in name:
            small, (dry, dry_peak, stored, stored_peak, server_peak) = (
                measure(shape, n) for n in (rows // 4, rows)
            )
            times = f"{dry:.1f} s | {dry / small[0]:.1f} | {stored:.1f} s | {stored / small[2]:.1f}"
            print(
                f"| {name} | {times} | {max(dry_peak, stored_peak):.0f} MB | {server_peak:.0f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
