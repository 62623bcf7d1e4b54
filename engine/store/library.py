"""The stored library."""

from engine.documents.library import Library
from engine.store.database import Database


async def library_generation(database: Database) -> int:
    """A number that grows with every change to the library; 0 before the first ingestion."""
    raise NotImplementedError


async def load_library(database: Database) -> Library:
    raise NotImplementedError
