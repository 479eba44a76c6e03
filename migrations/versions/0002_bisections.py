"""Tables for bisections."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "bisections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("testbed_id", sa.Integer(), nullable=False),
        sa.Column("alert_id", sa.Integer(), nullable=True),
        sa.Column("good", sa.Text(), nullable=False),
        sa.Column("bad", sa.Text(), nullable=False),
        sa.Column("cases", sa.JSON(), nullable=False),
        sa.Column("pull", sa.Boolean(), nullable=False),
        sa.Column("started_by", sa.Text(), nullable=False),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("sentence", sa.Text(), nullable=False),
        sa.Column("commits", sa.JSON(), nullable=False),
        sa.Column("report", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["testbed_id"], ["testbeds.id"], name="fk_bisections_testbed_id"),
        sa.ForeignKeyConstraint(["alert_id"], ["alerts.id"], name="fk_bisections_alert_id"),
        sa.PrimaryKeyConstraint("id", name="pk_bisections"),
    )
    op.create_index("ix_bisections_testbed_id", "bisections", ["testbed_id"])
    op.create_index("ix_bisections_alert_id", "bisections", ["alert_id"])
    op.create_table(
        "probes",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("bisection_id", sa.Integer(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_probes_job_id"),
        sa.ForeignKeyConstraint(["bisection_id"], ["bisections.id"], name="fk_probes_bisection_id"),
        sa.PrimaryKeyConstraint("job_id", name="pk_probes"),
    )
    op.create_index("ix_probes_bisection_id", "probes", ["bisection_id"])
