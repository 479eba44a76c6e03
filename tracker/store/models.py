"""The tables. After a change here, add a migration."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tracker.schema.comparisons import Verdict
from tracker.store.columns import Row, now


class Scope(StrEnum):
    READ = "read"
    WRITE = "write"
    AGENT = "agent"
    ADMIN = "admin"


class Plan(StrEnum):
    """What the service does about a commit."""

    HISTORY = "history"  # Older than the project's start, or known only from a run.
    WAITING = "waiting"  # Not yet held against the watched paths.
    MEASURE = "measure"
    UNWATCHED = "unwatched"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class LeaseState(StrEnum):
    HELD = "held"
    ANSWERED = "answered"
    EXPIRED = "expired"


class ProjectRow(Row):
    __tablename__ = "projects"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    repo: Mapped[str | None]
    branch: Mapped[str | None]
    start: Mapped[int] = mapped_column(default=0, doc="The position of the first commit to measure.")
    tip: Mapped[str | None]
    repo_problem: Mapped[str | None]
    config_problem: Mapped[str | None]
    polled_at: Mapped[datetime | None]
    rewritten_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class TokenRow(Row):
    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    scope: Mapped[Scope]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    project: Mapped[ProjectRow] = relationship(lazy="joined", innerjoin=True)


class CommitRow(Row):
    __tablename__ = "commits"
    __table_args__ = (
        UniqueConstraint("project_id", "sha"),
        Index(None, "project_id", "position"),
        Index(None, "project_id", "parent"),
        Index(None, "project_id", "plan"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    sha: Mapped[str]
    parent: Mapped[str | None] = mapped_column(doc="The first parent.")
    position: Mapped[int | None] = mapped_column(doc="Ancestry order on the branch; null when not on it.")
    plan: Mapped[Plan] = mapped_column(default=Plan.HISTORY)
    title: Mapped[str] = mapped_column(default="")
    author: Mapped[str] = mapped_column(default="")
    date: Mapped[datetime | None]


class TestbedRow(Row):
    __tablename__ = "testbeds"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    hardware: Mapped[dict[str, Any]] = mapped_column(default=dict)


class SeriesRow(Row):
    __tablename__ = "series"
    __table_args__ = (UniqueConstraint("testbed_id", "digest"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id"))
    digest: Mapped[str] = mapped_column(
        doc="Of case, metric and version, which can be too long for an index."
    )
    case: Mapped[str] = mapped_column("case_name")
    benchmark: Mapped[str]
    params: Mapped[dict[str, Any]]
    metric: Mapped[str]
    version: Mapped[str]
    unit: Mapped[str]
    lower_is_better: Mapped[bool]
    gates: Mapped[bool] = mapped_column(doc="As the latest arrival had it.")

    testbed: Mapped[TestbedRow] = relationship(lazy="joined", innerjoin=True)


class RunRow(Row):
    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str] = mapped_column(doc="The id that the client picked.")
    commit_id: Mapped[int] = mapped_column(ForeignKey("commits.id"), index=True)
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id"))
    digest: Mapped[str] = mapped_column(doc="Of the content, to recognise it when it is sent again.")
    header: Mapped[dict[str, Any]] = mapped_column(doc="The run as it was sent, without its results.")
    created_at: Mapped[datetime] = mapped_column(default=now)


class ResultRow(Row):
    """The large table: no key of its own, and nothing that its series or its run can hold."""

    __tablename__ = "results"

    series_id: Mapped[int] = mapped_column(ForeignKey("series.id"), primary_key=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True, index=True)
    value: Mapped[float] = mapped_column(doc="The median of the samples.")
    work_bytes: Mapped[float | None]
    work_flops: Mapped[float | None]
    ordinal: Mapped[int]
    gates: Mapped[bool]
    independent: Mapped[bool]
    samples: Mapped[list[float]]

    series: Mapped[SeriesRow] = relationship(lazy="joined", innerjoin=True)


class AgentRow(Row):
    __tablename__ = "agents"
    __table_args__ = (UniqueConstraint("testbed_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id"))
    name: Mapped[str]
    seen_at: Mapped[datetime] = mapped_column(default=now)

    testbed: Mapped[TestbedRow] = relationship(lazy="joined", innerjoin=True)


class JobRow(Row):
    __tablename__ = "jobs"
    __table_args__ = (
        UniqueConstraint("head_id", "testbed_id", "purpose"),
        Index(None, "testbed_id", "state"),
        # The id of a withdrawn job must not be given out again.
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id"))
    purpose: Mapped[str] = mapped_column(doc="Why the head is measured; each purpose is queued once.")
    base: Mapped[str]
    head_id: Mapped[int] = mapped_column(ForeignKey("commits.id"))
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED)
    tries: Mapped[int] = mapped_column(default=0)
    progress: Mapped[str] = mapped_column(default="")
    log: Mapped[str] = mapped_column(default="", doc="Why the latest try gave no comparison.")
    created_at: Mapped[datetime] = mapped_column(default=now)
    changed_at: Mapped[datetime] = mapped_column(default=now, doc="When it entered its state.")

    testbed: Mapped[TestbedRow] = relationship(lazy="joined", innerjoin=True)
    head: Mapped[CommitRow] = relationship(lazy="joined", innerjoin=True)


class LeaseRow(Row):
    """One try at a job."""

    __tablename__ = "leases"

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    digest: Mapped[str] = mapped_column(doc="Of the lease's key.")
    workload: Mapped[str]
    state: Mapped[LeaseState] = mapped_column(default=LeaseState.HELD, index=True)
    expires_at: Mapped[datetime]

    job: Mapped[JobRow] = relationship()
    agent: Mapped[AgentRow] = relationship()


class ComparisonRow(Row):
    __tablename__ = "comparisons"

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id"), unique=True)
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"))
    verdict: Mapped[Verdict]
    sentence: Mapped[str]
    header: Mapped[dict[str, Any]] = mapped_column(doc="The comparison as it was sent, without its outcomes.")

    job: Mapped[JobRow] = relationship(lazy="joined", innerjoin=True)


class OutcomeRow(Row):
    __tablename__ = "outcomes"
    __table_args__ = (Index(None, "series_id", "verdict"),)

    comparison_id: Mapped[int] = mapped_column(ForeignKey("comparisons.id"), primary_key=True)
    series_id: Mapped[int] = mapped_column(ForeignKey("series.id"), primary_key=True)
    ordinal: Mapped[int]
    gates: Mapped[bool]
    verdict: Mapped[Verdict]
    measured: Mapped[bool] = mapped_column(doc="The head ran and its output was right.")
    broken: Mapped[bool] = mapped_column(doc="The head was wrong or failed.")
    ratio: Mapped[float | None]
    low: Mapped[float | None]
    high: Mapped[float | None]
    sensitivity: Mapped[float]
    base: Mapped[str]
    before: Mapped[float | None]
    after: Mapped[float | None]
    base_samples: Mapped[list[float]]
    head_samples: Mapped[list[float]]
    work: Mapped[dict[str, Any] | None]
    trouble: Mapped[dict[str, Any] | None]
    advice: Mapped[dict[str, Any] | None]

    series: Mapped[SeriesRow] = relationship(lazy="joined", innerjoin=True)


class AlertRow(Row):
    """A culprit commit, with a summary of its moves."""

    __tablename__ = "alerts"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    commit_id: Mapped[int] = mapped_column(ForeignKey("commits.id"), unique=True)
    verdict: Mapped[Verdict]
    sentence: Mapped[str] = mapped_column(default="")
    cases: Mapped[list[str]] = mapped_column(default=list)
    ratio: Mapped[float | None]
    low: Mapped[float | None]
    high: Mapped[float | None]
    fixed_by_id: Mapped[int | None] = mapped_column(ForeignKey("commits.id"))
    partial_fix: Mapped[str] = mapped_column(default="", doc="In words; empty unless partly fixed.")
    created_at: Mapped[datetime] = mapped_column(default=now)

    commit: Mapped[CommitRow] = relationship(foreign_keys=[commit_id], lazy="joined", innerjoin=True)
    fixed_by: Mapped[CommitRow | None] = relationship(foreign_keys=[fixed_by_id], lazy="joined")


class MoveRow(Row):
    """A series that an alert's commit moved, and what has become of it since."""

    __tablename__ = "moves"

    alert_id: Mapped[int] = mapped_column(ForeignKey("alerts.id"), primary_key=True)
    series_id: Mapped[int] = mapped_column(ForeignKey("series.id"), primary_key=True, index=True)
    comparison_id: Mapped[int] = mapped_column(ForeignKey("comparisons.id"))
    fixed_by_id: Mapped[int | None] = mapped_column(ForeignKey("commits.id"))
    remaining: Mapped[float | None] = mapped_column(doc="The ratio that a partial fix has left.")

    alert: Mapped[AlertRow] = relationship()
    fixed_by: Mapped[CommitRow | None] = relationship(lazy="joined")
    outcome: Mapped[OutcomeRow] = relationship(
        primaryjoin="and_(foreign(MoveRow.comparison_id) == OutcomeRow.comparison_id,"
        " foreign(MoveRow.series_id) == OutcomeRow.series_id)",
        lazy="joined",
        innerjoin=True,
        viewonly=True,
    )
