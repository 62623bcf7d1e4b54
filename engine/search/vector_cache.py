"""Keeps the sample documents' vectors between runs that each start with an empty database."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from engine.search.models import cache_folder
from engine.store.database import Database
from engine.store.vectors import load_vectors, save_vectors


@asynccontextmanager
async def sample_vectors(database: Database) -> AsyncIterator[None]:
    """Around an ingestion. Never for an admin's own documents: a vector tells something of its text."""
    file = cache_folder() / "sample-vectors.json"
    if kept := await asyncio.to_thread(_read, file):
        await save_vectors(database, kept)
    yield
    if (current := await load_vectors(database)) and current != kept:
        await asyncio.to_thread(_write, file, current)


def _read(file: Path) -> dict[str, bytes]:
    try:
        return {digest: bytes.fromhex(vector) for digest, vector in json.loads(file.read_bytes()).items()}
    except (OSError, ValueError):
        return {}


def _write(file: Path, vectors: dict[str, bytes]) -> None:
    staged = file.with_suffix(f".{os.getpid()}")
    # With no cache, the next run only takes longer.
    with suppress(OSError):
        staged.write_text(json.dumps({digest: vector.hex() for digest, vector in vectors.items()}))
        staged.replace(file)
