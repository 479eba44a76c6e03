"""The tables. After a change to one, add a migration."""

from tracker.store.models.history import CommitRow, Plan, ResultRow, RunRow, SeriesRow
from tracker.store.models.projects import AgentRow, ProjectRow, Scope, TestbedRow, TokenRow
from tracker.store.models.queue import JobRow, JobState, LeaseRow, LeaseState
from tracker.store.models.verdicts import AlertRow, ComparisonRow, MoveRow, OutcomeRow

__all__ = [
    "AgentRow",
    "AlertRow",
    "CommitRow",
    "ComparisonRow",
    "JobRow",
    "JobState",
    "LeaseRow",
    "LeaseState",
    "MoveRow",
    "OutcomeRow",
    "Plan",
    "ProjectRow",
    "ResultRow",
    "RunRow",
    "Scope",
    "SeriesRow",
    "TestbedRow",
    "TokenRow",
]
