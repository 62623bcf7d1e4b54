"""The review queue, what people thought of replies, and the answers that supervisors kept."""

import sqlalchemy as sa

from engine.store.tables import metadata

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    # What it is about, such as a reply's id, so that nothing is asked twice.
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("place", sa.JSON, nullable=False),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("matter", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("owner", sa.Text),
    # The platform's own address of the thread in which the supervisor asked back.
    sa.Column("asked_in", sa.JSON),
    sa.Column("chases", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
    sa.Column("changed", sa.Double, nullable=False),
    # A number is never used again after erasure, since old buttons still carry it.
    sqlite_autoincrement=True,
)

review_events = sa.Table(
    "review_events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("review", sa.Integer, nullable=False, index=True),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("owner", sa.Text),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

feedback = sa.Table(
    "feedback",
    metadata,
    sa.Column("reply", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("helpful", sa.Boolean, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
)

kept_answers = sa.Table(
    "kept_answers",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("review", sa.Integer, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
    # The id of each document that it rests on, with a digest of that document as it then was.
    sa.Column("basis", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("flag", sa.Text),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

digests = sa.Table(
    "digests",
    metadata,
    sa.Column("week", sa.Text, primary_key=True),
    sa.Column("created", sa.Double, nullable=False),
)
