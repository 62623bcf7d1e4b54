"""Actions, what they did, and who made each move."""

import sqlalchemy as sa

from engine.store.tables import metadata

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("place", sa.JSON),
    sa.Column("proposal", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("approver", sa.Text),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("due", sa.Double),
    sa.Column("chases", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)

# Holds the key of a once-only action from its confirmation until it is known to have had no effect.
action_claims = sa.Table(
    "action_claims",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, nullable=False),
)

# Append-only. It is the audit record, and its moves into `done` and `undone` are the ledger.
action_events = sa.Table(
    "action_events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("action", sa.Text, nullable=False, index=True),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("before", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    # What the person was called then, if that was known.
    sa.Column("name", sa.Text, nullable=False, server_default=""),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
)
