"""What every page of a project shares: the project, the counts in its tabs, and its standing problems."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from tracker.store import alerts, jobs, projects
from tracker.store.columns import now
from tracker.store.models import AgentRow, JobState, ProjectRow
from tracker.workflows.projects import existing
from web.context import Reading
from web.pages.rendering import render

FORCE_PUSH_SHOWN = timedelta(days=3)
QUIET_AFTER = timedelta(minutes=2)


@dataclass(frozen=True)
class Frame:
    project: ProjectRow
    server: str
    alerts: dict[alerts.Tray, int]
    jobs: dict[JobState, int]
    agents: list[AgentRow]

    @property
    def url(self) -> str:
        return f"/projects/{self.project.name}"

    @property
    def pending(self) -> int:
        return self.jobs[JobState.QUEUED] + self.jobs[JobState.RUNNING]

    @property
    def force_pushed(self) -> bool:
        return self.project.rewritten_at is not None and now() - self.project.rewritten_at < FORCE_PUSH_SHOWN

    def is_quiet(self, agent: AgentRow) -> bool:
        return now() - agent.seen_at > QUIET_AFTER

    @property
    def stalled(self) -> bool:
        return bool(self.pending) and all(map(self.is_quiet, self.agents))

    def render(self, template: str, **values: Any) -> HTMLResponse:
        return render(template, frame=self, project=self.project, **values)


def _frame(name: str, request: Request, session: Reading) -> Frame:
    project = existing(session, name)
    return Frame(
        project,
        str(request.base_url).rstrip("/"),
        alerts.counts(session, project.id),
        jobs.counts(session, project.id),
        list(projects.agents(session, project.id)),
    )


Framed = Annotated[Frame, Depends(_frame)]
