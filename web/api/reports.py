"""Alerts, findings and the queue, for scripts."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tracker.schema.comparisons import Verdict
from tracker.schema.findings import Finding
from tracker.store import alerts, findings, jobs
from tracker.store.models import AlertKind, JobState, Standing
from tracker.workflows.projects import existing_commit
from web.api.access import Readable
from web.context import Reading, ShaInPath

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
    state: Literal["open", "fixed", "withdrawn"]
    fixed_by: str | None
    kind: AlertKind
    first: str = Field(description="The oldest suspect commit.")
    last: str = Field(description="The newest suspect commit.")
    confirmed: bool
    note: str = Field(description="What decided it, and the new versions that it coincides with.")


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
    kind: str = Field(description="`landed`, `suspect` or `drift`.")


class Jobs(BaseModel):
    counts: dict[JobState, int]
    jobs: list[Job]
    problem: str | None


class TestbedFinding(Finding):
    testbed: str


class Findings(BaseModel):
    findings: list[TestbedFinding]


@router.get("/commits/{sha}/findings")
def list_findings(project: str, sha: ShaInPath, owner: Readable, session: Reading) -> Findings:
    found = findings.of_commit(session, existing_commit(session, owner, sha))
    return Findings(findings=[TestbedFinding(**dict(finding), testbed=testbed) for testbed, finding in found])


@router.get("/alerts")
def list_alerts(project: str, owner: Readable, session: Reading) -> Alerts:
    found = [
        Alert(
            **{
                name: getattr(row, name)
                for name in ("id", "verdict", "cases", "ratio", "low", "high", "sentence", "kind", "note")
            },
            commit=row.commit.sha,
            title=row.commit.title,
            first=(row.first or row.commit).sha,
            last=(row.last or row.commit).sha,
            confirmed=row.standing is Standing.CONFIRMED,
            state="withdrawn" if row.standing is Standing.WITHDRAWN else "fixed" if row.fixed_by else "open",
            fixed_by=row.fixed_by.sha if row.fixed_by else None,
        )
        for row in alerts.on_branch(session, owner.id, MAX_ALERTS)
    ]
    return Alerts(alerts=found)


@router.get("/jobs")
def list_jobs(project: str, owner: Readable, session: Reading) -> Jobs:
    found = [
        Job(
            **{
                name: getattr(row, name)
                for name in ("id", "state", "base", "progress", "tries", "log", "kind")
            },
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
