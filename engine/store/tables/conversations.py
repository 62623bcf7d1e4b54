"""What each person said and was told."""

import sqlalchemy as sa

from engine.store.tables import metadata

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("thread", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("updated", sa.Double, nullable=False),
)

replies = sa.Table(
    "replies",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("thread", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("reply", sa.JSON, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
)
