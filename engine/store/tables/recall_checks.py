"""Every serial that was checked, and who has since been told that its result changed."""

import sqlalchemy as sa

from engine.store.tables import metadata

recall_checks = sa.Table(
    "recall_checks",
    metadata,
    sa.Column("reply", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("groups", sa.JSON, nullable=False),
    sa.Column("part", sa.Text, nullable=False),
    sa.Column("serial", sa.Text, nullable=False),
    sa.Column("result", sa.Text, nullable=False, index=True),
    sa.Column("context", sa.JSON, nullable=False),
    # The later result that each was told of: "", unknown or affected.
    sa.Column("told_person", sa.Text, nullable=False),
    sa.Column("told_supervisors", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
)
