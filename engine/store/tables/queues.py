"""Work that waits: messages to answer, messages to deliver, and jobs that recur."""

import sqlalchemy as sa

from engine.store.tables import metadata


def _queue(name: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        # The order within a lane; the id breaks ties.
        sa.Column("position", sa.Double, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        # Emptied when done: the row then only keeps its key from coming back.
        sa.Column("payload", sa.JSON, nullable=False),
        # open, done or failed.
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        # When it may next be claimed: the end of a delay, or of the lease while `lease` is set.
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("created", sa.Double, nullable=False, index=True),
        sa.UniqueConstraint("key", name=f"uq_{name}_key"),
        sa.Index(f"ix_{name}_state_lane", "state", "lane"),
    )


inbox = _queue("inbox")
outbox = _queue("outbox")

timers = sa.Table(
    "timers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("due", sa.Double, nullable=False),
)
