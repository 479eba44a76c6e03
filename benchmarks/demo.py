"""Times the demo and checks its alerts, then times `laptime compare` and `laptime --help`.

Usage: python benchmarks/demo.py [--runs 3] [--keep DIR]. Run nothing else meanwhile.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psutil

from laptime.demo.history import CHANGES

LAPTIME = str(Path(sys.executable).with_name("laptime"))


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def run_demo(folder: Path) -> None:
    started = time.monotonic()
    command = [LAPTIME, "demo", "--dir", str(folder), "--no-serve", "--json"]
    demo = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    alerted: list[float] = []
    lines = iter(demo.stderr or ())
    watcher = threading.Thread(
        target=lambda: alerted.extend(
            time.monotonic() - started for line in lines if line.startswith("slower")
        )
    )
    watcher.start()
    memory = {}
    while watcher.is_alive():
        with contextlib.suppress(psutil.Error, OSError, IndexError):
            for child in psutil.Process(demo.pid).children():
                for role in {"serve", "agent"} & set(child.cmdline()[4:5]):
                    memory[role] = peak_megabytes(child)
        watcher.join(2)
    seconds = time.monotonic() - started
    alerts = json.load(demo.stdout or sys.stdin)["alerts"]
    demo.wait()
    found = {alert["title"]: alert["verdict"] for alert in alerts}
    planted = {change.title: change.planted.verdict for change in CHANGES if change.planted}
    missed = [title for title in planted if found.get(title) != planted[title]]
    print(
        f"first alert {alerts[0]['ratio']:.2f}x after {alerted[0]:.0f} s; whole demo {seconds:.0f} s; "
        f"{len(planted) - len(missed)} of {len(planted)} planted changes; "
        f"{len(found.keys() - planted.keys())} alerts on harmless commits; "
        f"server {memory['serve']:.0f} MB, agent {memory['agent']:.0f} MB"
    )
    for alert in alerts:
        print(f"    {alert['verdict']:<7}{alert['ratio'] or 0:6.2f}  {alert['title']}", flush=True)


def compare_identical(repo: Path, cache: Path) -> None:
    started = time.monotonic()
    done = subprocess.run(
        [
            LAPTIME,
            "compare",
            f"HEAD~{len(CHANGES)}",
            f"HEAD~{len(CHANGES)}",
            "--sensitivity",
            "5",
            "--budget",
            "120",
            "--json",
        ],
        cwd=repo,
        env=os.environ | {"LAPTIME_CACHE_DIR": str(cache)},
        capture_output=True,
    )
    verdicts = Counter(result["verdict"] for result in json.loads(done.stdout)["results"])
    print(
        f"identical code, quick suite, at 5%: {time.monotonic() - started:.0f} s, {dict(verdicts)}",
        flush=True,
    )


def median_seconds(command: list[str]) -> float:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(15))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="an empty folder that keeps the demos")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for run in range(options.runs):
            run_demo(folder / f"demo{run}")
            compare_identical(folder / f"demo{run}/repo", folder / f"cache{run}")
    help_, bare = median_seconds([LAPTIME, "--help"]), median_seconds([sys.executable, "-c", ""])
    print(f"laptime --help: {help_:.3f} s, {help_ / bare:.1f} times a bare Python's {bare:.3f} s")


if __name__ == "__main__":
    main()
