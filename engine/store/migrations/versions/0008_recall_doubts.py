"""Doubtful documents, and what people decided about them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "recall_doubts",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("card", sa.Text, nullable=False),
        sa.Column("shown", sa.Text, nullable=False),
        sa.Column("decision", sa.Text),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_recall_doubts"),
    )
