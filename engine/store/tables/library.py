"""The library. Bodies are JSON in text columns, so that they are parsed off the event loop."""

import sqlalchemy as sa

from engine.store.tables import metadata

# One row. Every writer locks it first.
library = sa.Table(
    "library",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("generation", sa.Integer, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("catalogue", sa.Text, nullable=False),
    sa.Column("ingested", sa.Date),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("origin", sa.Text, primary_key=True),
    # Without case.
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("supersedes", sa.JSON, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

# What OCR made of each page or picture, by the digest of its pixels, for each file that holds it.
scanned_pages = sa.Table(
    "scanned_pages",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# The PDFs and picture files that pictures are drawn from, in parts.
originals = sa.Table(
    "originals",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# What each of the folder's files gave, so that an unchanged one is not parsed again.
readings = sa.Table(
    "readings",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)
