"""Tables for triage, and for who may do what."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("projects", sa.Column("public", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("tokens", sa.Column("user_name", sa.Text()))
    op.add_column("tokens", sa.Column("note", sa.Text()))
    op.add_column("tokens", sa.Column("expires_at", sa.DateTime()))
    op.add_column("tokens", sa.Column("revoked_at", sa.DateTime()))
    op.add_column("agents", sa.Column("token_id", sa.Integer()))
    op.create_table(
        "sign_ins",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("token_id", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name="fk_sign_ins_token_id"),
        sa.PrimaryKeyConstraint("digest", "token_id", name="pk_sign_ins"),
    )
    op.create_table(
        "links",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Integer()),
        sa.Column("scope", sa.String(20), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_links_project_id"),
        sa.PrimaryKeyConstraint("digest", name="pk_links"),
    )
    op.create_table(
        "triage",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("alert_id", sa.Integer(), nullable=False),
        sa.Column("action", sa.String(20), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Integer()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["alert_id"], ["alerts.id"], name="fk_triage_alert_id"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_triage_job_id", ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id", name="pk_triage"),
    )
    op.create_index("ix_triage_alert_id", "triage", ["alert_id"])
