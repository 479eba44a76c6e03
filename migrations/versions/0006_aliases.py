"""The table of aliases, and a checksum of each run's environment."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "aliases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("old_name", sa.Text(), nullable=False),
        sa.Column("new_name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], name="fk_aliases_project_id"),
        sa.PrimaryKeyConstraint("id", name="pk_aliases"),
    )
    op.create_index("ix_aliases_project_id", "aliases", ["project_id"])
    op.add_column("runs", sa.Column("environment_sum", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_runs_testbed_id_created_at", "runs", ["testbed_id", "created_at"])
