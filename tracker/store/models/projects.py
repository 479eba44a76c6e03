"""Tables for projects, their tokens, testbeds and agents."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from tracker.store.columns import Row, now


class Scope(StrEnum):
    READ = "read"
    WRITE = "write"
    AGENT = "agent"
    ADMIN = "admin"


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
    anchor_problem: Mapped[str | None]
    config: Mapped[dict[str, Any] | None] = mapped_column(deferred=True, doc="The last valid laptime.toml.")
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


class TestbedRow(Row):
    __tablename__ = "testbeds"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    hardware: Mapped[dict[str, Any]] = mapped_column(default=dict)


class AgentRow(Row):
    __tablename__ = "agents"
    __table_args__ = (UniqueConstraint("testbed_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id"))
    name: Mapped[str]
    seen_at: Mapped[datetime] = mapped_column(default=now)

    testbed: Mapped[TestbedRow] = relationship(lazy="joined", innerjoin=True)
