"""The inbox, the outbox and what the chat platform must remember."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _create_queue("inbox")
    _create_queue("outbox")
    op.create_table(
        "timers",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("due", sa.Double, nullable=False),
    )
    op.create_table(
        "chat_threads",
        sa.Column("channel", sa.Text, primary_key=True),
        sa.Column("thread", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, primary_key=True),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("asking", sa.Text, index=True),
        sa.Column("interrupted", sa.Double),
        sa.Column("created", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "chat_questions",
        sa.Column("channel", sa.Text, primary_key=True),
        sa.Column("message", sa.Text, primary_key=True),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("edited", sa.Double, nullable=False),
        sa.Column("reply", sa.Text, index=True),
        sa.Column("created", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "chat_posts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("thread", sa.Text),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False, index=True),
        sa.Index("ix_chat_posts_channel_thread", "channel", "thread"),
    )
    op.create_table(
        "chat_changes",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("created", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "chat_values",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
    )


def _create_queue(name: str) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("position", sa.Double, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("created", sa.Double, nullable=False, index=True),
        sa.UniqueConstraint("key", name=f"uq_{name}_key"),
        sa.Index(f"ix_{name}_state_lane", "state", "lane"),
    )
