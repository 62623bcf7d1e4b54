"""The record of recall checks."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "recall_checks",
        sa.Column("reply", sa.Text, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("groups", sa.JSON, nullable=False),
        sa.Column("part", sa.Text, nullable=False),
        sa.Column("serial", sa.Text, nullable=False),
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("context", sa.JSON, nullable=False),
        sa.Column("told_person", sa.Text, nullable=False),
        sa.Column("told_supervisors", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("reply", "position", name="pk_recall_checks"),
    )
    for column in ("person", "result", "created"):
        op.create_index(f"ix_recall_checks_{column}", "recall_checks", [column])
