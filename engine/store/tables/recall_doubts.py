"""One row for each content of a file that has had a card, or a decision."""

import sqlalchemy as sa

from engine.store.tables import metadata

recall_doubts = sa.Table(
    "recall_doubts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    # The name of its card, which several unread files may share; "" before it has one.
    sa.Column("card", sa.Text, nullable=False),
    # What that card last showed.
    sa.Column("shown", sa.Text, nullable=False),
    sa.Column("decision", sa.Text),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)
