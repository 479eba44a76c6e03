"""200 simulated agents on two real servers, on SQLite and on PostgreSQL: each job completes exactly once.

The agents are threads with the real client. Each request goes to either server, every tenth answer is sent to
both at once, and now and then an agent falls silent until its job is another's, and then answers after all.
"""

import argparse
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import text

from tracker import git
from tracker.client import Client, Refused, Unreachable
from tracker.schema.jobs import Answer, Heartbeat, Lease, Registration
from tracker.store.database import Database
from tracker.store.models import Scope
from tracker.workflows import projects

TESTS = Path(__file__).resolve().parents[1] / "tests"
Processes = runpy.run_path(str(TESTS / "faults" / "processes.py"))["Processes"]
LEASE_SECONDS = 30
CONFIG = 'backlog = 0\ndrift_every = 0\n[[benchmark]]\nname = "decode"\ncommand = "true"\n'
COUNTED = {
    "done": "jobs WHERE state = 'done'",
    **{name: name for name in ("comparisons", "runs")},
}
CONNECTIONS = "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"


class Figures(NamedTuple):
    counts: dict[str, int]
    refused: int
    seconds: float
    leasing: list[float]
    connections: int


class Fleet:
    """What the agents saw, which is then held against what the database holds."""

    def __init__(self, urls: list[str], token: str, jobs: int, silent: int) -> None:
        self.urls, self.token, self.jobs = urls, token, jobs
        self.silent = set(random.Random(0).sample(range(1, jobs + 1), silent))
        self.holders: dict[int, str] = {}
        self.accepted: set[tuple[int, str]] = set()
        self.refused: list[int] = []
        self.errors: list[str] = []
        self.leasing: list[float] = []
        self.over = threading.Event()

    def agent(self, number: int) -> None:
        dice = random.Random(number)
        one, other = (Client(url, self.token, patience=0) for url in self.urls)
        with closing(one), closing(other):
            agent = self.ask(one.register, Registration(name=f"agent-{number}", testbed={"name": "cpu"}))
            while not self.over.is_set():
                began, lease = time.monotonic(), self.ask(dice.choice((one, other)).lease, agent)
                self.leasing.append(time.monotonic() - began)
                if lease:
                    self.work(lease, dice.sample((one, other), 2), dice)
                else:
                    self.over.wait(2)

    def work(self, lease: Lease, servers: list[Client], dice: random.Random) -> None:
        first_try, self.holders[lease.job] = lease.job not in self.holders, lease.key
        while first_try and lease.job in self.silent and self.holders[lease.job] == lease.key:
            if self.over.wait(1):
                return
        with suppress(Refused):
            self.ask(servers[0].heartbeat, lease.job, Heartbeat(key=lease.key, progress="Measuring"))
        answer, asked = _answer(lease), servers if dice.random() < 0.1 else servers[1:]
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda server: self.ask(server.answer, lease.job, answer), asked))
            self.accepted.add((lease.job, lease.key))
        except Refused as refusal:
            if refusal.status != 409:
                raise
            self.refused.append(lease.job)

    def ask(self, request: Any, *arguments: object) -> Any:
        while not self.over.is_set():
            try:
                return request(*arguments)
            except Unreachable as error:
                self.errors.append(str(error))
                time.sleep(1)
        return request(*arguments)


def _answer(lease: Lease) -> Answer:
    series = {"benchmark": "decode", "metric": "latency", "unit": "ms", "lower_is_better": True}
    verdict = {"verdict": "same", "ratio": 1, "low": 0.99, "high": 1.01, "sensitivity": 5, "base": lease.base}
    levels = {"before": 8, "after": 8, "base_samples": [8] * 7, "head_samples": [8] * 7}
    sides = {"base": {"commit": lease.base}, "head": {"commit": lease.head}, "testbed": {"name": "cpu"}}
    return Answer(key=lease.key, comparison=sides | {"seconds": 1, "results": [series | verdict | levels]})


def _history(repo: Path, commits: int) -> None:
    repo.mkdir()
    git.run(repo, "init", "-b", "main")
    start = "commit refs/heads/main\ncommitter Laptime <agents@laptime.invalid> 0 +0000\ndata 6\nChange\n"
    files = ({"laptime.toml": CONFIG, "engine.py": f"# {number}\n"} for number in range(commits))
    stream = "".join(
        start + "".join(f"M 644 inline {name}\ndata {len(body)}\n{body}\n" for name, body in each.items())
        for each in files
    )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input=stream, text=True, check=True)


def _count(database: Database, rows: str) -> int:
    with database.read() as session:
        return int(session.scalar(text(f"SELECT count(*) FROM {rows}")))


def measure(url: str, folder: Path, agents: int, jobs: int, silent: int) -> Figures:
    _history(folder / "history", jobs)
    database, connections = Database(url), 0
    projects.create(
        database, folder / "server-cache", "fleet", str(folder / "history"), start=f"main~{jobs - 1}"
    )
    token = projects.create_token(database, "fleet", Scope.AGENT)
    with Processes(folder) as processes, ThreadPoolExecutor(agents) as pool:
        settings = {"LAPTIME_LEASE_SECONDS": LEASE_SECONDS, "LAPTIME_LOG_REQUESTS": 0}
        servers = [processes.server(url, **settings) for _ in range(2)]
        fleet, began = Fleet([each.ready().url for each in servers], token, jobs, silent), time.monotonic()
        running = [pool.submit(fleet.agent, number) for number in range(agents)]
        try:
            while (
                _count(database, "jobs WHERE state IN ('done', 'failed')") < jobs
                or len(fleet.refused) < silent
            ):
                if any(each.done() for each in running) or any(each.poll() is not None for each in servers):
                    break
                if database.engine.name == "postgresql":
                    connections = max(connections, _count(database, CONNECTIONS))
                time.sleep(0.2)
        finally:
            seconds = time.monotonic() - began
            fleet.over.set()
        for each in running:
            each.result()
    counts = {name: _count(database, rows) for name, rows in COUNTED.items()}
    twice = sum(count > 1 for count in Counter(job for job, _ in fleet.accepted).values())
    database.engine.dispose()
    for error, count in Counter(fleet.errors).most_common():
        print(f"{count} retried: {error}", file=sys.stderr)
    counts |= {"twice": twice, "errors": len(fleet.errors)}
    return Figures(counts, len(fleet.refused), seconds, fleet.leasing, connections)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="200 agents still, but 300 jobs")
    jobs, silent = (300, 3) if parser.parse_args().quick else (2000, 20)
    throwaway, failed = runpy.run_path(str(TESTS / "postgres.py"))["throwaway"], False
    headings = ["Database", "Jobs", "Done", "Comparisons", "Accepted twice", "Late answers refused"]
    headings += ["5xx or no reply", "Seconds", "A lease, median", "95th percentile", "Most connections"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    with tempfile.TemporaryDirectory() as scratch, throwaway(durable=True) as postgres:
        for name, url in {"SQLite": f"sqlite:///{scratch}/db", "PostgreSQL": postgres.new_database()}.items():
            (folder := Path(scratch) / name).mkdir()
            counts, refused, seconds, leasing, connections = measure(url, folder, 200, jobs, silent)
            cells = [jobs, counts["done"], counts["comparisons"], counts["twice"], refused, counts["errors"]]
            waits = [f"{statistics.quantiles(leasing, n=20)[at] * 1000:,.0f} ms" for at in (9, 18)]
            row = [name, *(f"{each:,.0f}" for each in (*cells, seconds)), *waits, str(connections or "")]
            print(f"| {' | '.join(row)} |", flush=True)
            failed |= counts["twice"] > 0 or any(
                counts[each] != jobs for each in ("done", "comparisons", "runs")
            )
    sys.exit(failed)


if __name__ == "__main__":
    main()
