"""Alerts and the queue, for scripts."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from tracker.schema.comparisons import Verdict
from tracker.store import alerts, jobs
from tracker.store.models import JobState
from web.api.access import Readable
from web.context import Reading

MAX_ALERTS = 1000
MAX_JOBS_PER_STATE = 100

router = APIRouter(prefix="/projects/{project}", tags=["reports"])


class Alert(BaseModel):
    id: int
    commit: str
    title: str
    verdict: Verdict
    cases: list[str]
    ratio: float | None
    low: float | None
    high: float | None
    sentence: str
    state: Literal["open", "fixed"]
    fixed_by: str | None


class Alerts(BaseModel):
    alerts: list[Alert]


class Job(BaseModel):
    id: int
    state: JobState
    base: str
    head: str
    title: str
    testbed: str
    progress: str
    tries: int
    log: str


class Jobs(BaseModel):
    counts: dict[JobState, int]
    jobs: list[Job]
    problem: str | None


@router.get("/alerts")
def list_alerts(project: str, owner: Readable, session: Reading) -> Alerts:
    found = [
        Alert(
            **{
                name: getattr(row, name)
                for name in ("id", "verdict", "cases", "ratio", "low", "high", "sentence")
            },
            commit=row.commit.sha,
            title=row.commit.title,
            state="fixed" if row.fixed_by else "open",
            fixed_by=row.fixed_by.sha if row.fixed_by else None,
        )
        for row in alerts.on_branch(session, owner.id, MAX_ALERTS)
    ]
    return Alerts(alerts=found)


@router.get("/jobs")
def list_jobs(project: str, owner: Readable, session: Reading) -> Jobs:
    found = [
        Job(
            **{name: getattr(row, name) for name in ("id", "state", "base", "progress", "tries", "log")},
            head=row.head.sha,
            title=row.head.title,
            testbed=row.testbed.name,
        )
        for state in JobState
        for row in jobs.in_state(session, owner.id, state, MAX_JOBS_PER_STATE)
    ]
    found.sort(key=lambda job: job.id)
    return Jobs(
        counts=jobs.counts(session, owner.id), jobs=found, problem=owner.repo_problem or owner.config_problem
    )
