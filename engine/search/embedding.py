"""Gives each piece its vector: the stored one, or a new one that is then stored."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable, Sequence

from engine.documents.model import Document
from engine.search.encoders import Encoders
from engine.search.models import load_encoders
from engine.search.pieces import Piece, pieces_of
from engine.store.database import Database
from engine.store.vectors import delete_vectors, load_vectors, save_vectors

Progress = Callable[[int, int], None]

_BATCH = 64


async def embed_documents(database: Database, documents: Iterable[Document], progress: Progress | None = None) -> None:
    """Make the database hold the vectors of exactly these documents. `progress` gets the pieces done and to do."""
    if (encoders := await asyncio.to_thread(load_encoders)) is None:
        return
    pieces = await asyncio.to_thread(lambda: [piece for document in documents for piece in pieces_of(document)])
    digests, stored = await _complete(database, encoders, pieces, progress)
    await delete_vectors(database, stored.keys() - set(digests))


async def vectors_of(database: Database, encoders: Encoders, pieces: Sequence[Piece]) -> list[bytes]:
    """One for each piece that is embedded, in order."""
    digests, stored = await _complete(database, encoders, pieces, None)
    return [stored[digest] for digest in digests if digest]


async def _complete(
    database: Database, encoders: Encoders, pieces: Sequence[Piece], progress: Progress | None
) -> tuple[list[str], dict[str, bytes]]:
    digests = await asyncio.to_thread(lambda: [_digest(encoders, piece) for piece in pieces])
    stored = await load_vectors(database)
    missing = list({d: piece for d, piece in zip(digests, pieces, strict=True) if d and d not in stored}.items())
    for start in range(0, len(missing), _BATCH):
        batch = dict(missing[start : start + _BATCH])
        vectors = await asyncio.to_thread(encoders.embed_passages, [piece.passage for piece in batch.values()])
        new = {digest: vector.tobytes() for digest, vector in zip(batch, vectors, strict=True)}
        await save_vectors(database, new)
        stored |= new
        if progress:
            progress(start + len(batch), len(missing))
    return digests, stored


def _digest(encoders: Encoders, piece: Piece) -> str:
    """Empty for a piece that is not embedded."""
    if not piece.is_embedded:
        return ""
    return hashlib.blake2b(f"{encoders.fingerprint}\n{piece.passage}".encode(), digest_size=16).hexdigest()
