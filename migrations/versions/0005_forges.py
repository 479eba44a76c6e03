"""Tables for forges, pull requests, reviews and deliveries."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

WORD = sa.String(20)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _refers(name: str, table: str, ondelete: str | None = None, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id", ondelete=ondelete), **options)


def upgrade() -> None:
    op.create_table(
        "forges",
        _refers("project_id", "projects", primary_key=True),
        *_required(sa.Text, "kind", "api_url", "repository", "secret", "webhook_secret"),
        *_required(sa.Text, "chat_url", "dashboard", "problem"),
        *_optional(sa.Text, "app"),
        *_required(sa.DateTime, "connected_at", "read_until", "paused_until"),
    )
    op.create_table(
        "pulls",
        sa.Column("id", sa.Integer, primary_key=True),
        _refers("project_id", "projects", nullable=False),
        _refers("bisection_id", "bisections", index=True),
        *_required(sa.Integer, "number"),
        *_required(sa.Text, "title", "author", "url", "state"),
        *_required(sa.Boolean, "fork", "asked"),
        *_required(sa.DateTime, "updated_at"),
        *_required(sa.JSON, "globs", "obeyed"),
        *_optional(sa.Integer, "review_id"),
        *_optional(sa.Text, "approved"),
        *_optional(sa.JSON, "acceptance"),
        *_optional(WORD, "told"),
        sa.UniqueConstraint("project_id", "number"),
    )
    op.create_table(
        "reviews",
        sa.Column("id", sa.Integer, primary_key=True),
        _refers("project_id", "projects", nullable=False),
        _refers("pull_id", "pulls", index=True),
        *_required(WORD, "occasion", "stage", "verdict"),
        *_required(sa.Text, "head", "ref", "reason", "state", "summary", "comment"),
        *_optional(sa.Text, "base"),
        *_required(sa.JSON, "changed_workload"),
        sa.Column("waiting", sa.Boolean, nullable=False, index=True),
        *_required(sa.DateTime, "created_at"),
        sa.Index("ix_reviews_project_id_head", "project_id", "head"),
    )
    op.create_table(
        "review_jobs",
        sa.Column("id", sa.Integer, primary_key=True),
        _refers("review_id", "reviews", nullable=False, index=True),
        _refers("job_id", "jobs", ondelete="CASCADE", nullable=False, index=True),
        *_required(sa.Text, "problem"),
        *_required(sa.DateTime, "created_at"),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer, primary_key=True),
        _refers("project_id", "projects", nullable=False),
        *_required(sa.Text, "key", "error"),
        *_required(sa.Boolean, "outgoing"),
        *_required(sa.JSON, "payload"),
        *_required(WORD, "state"),
        *_required(sa.Integer, "tries"),
        *_required(sa.DateTime, "due_at", "held_until", "changed_at"),
        *_optional(sa.Text, "holder", "remote_id"),
        sa.UniqueConstraint("project_id", "key"),
        sa.Index("ix_deliveries_state_due_at", "state", "due_at"),
    )
