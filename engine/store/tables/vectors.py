"""The vectors of the search pieces."""

import sqlalchemy as sa

from engine.store.tables import metadata

vectors = sa.Table(
    "vectors",
    metadata,
    # Of the encoder and the text.
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)
