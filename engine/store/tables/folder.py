"""What is kept about the folder from one ingestion to the next."""

import sqlalchemy as sa

from engine.store.tables import metadata

# Restricted content that has left the folder, as hashes, with the rules that it was under.
restrictions = sa.Table(
    "restrictions",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# What is wrong with the folder now. `told`: it has been queued for the supervisors.
folder_problems = sa.Table(
    "folder_problems",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("told", sa.Boolean, nullable=False),
)
