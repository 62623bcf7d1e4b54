"""Keeps the library in memory, in step with the database, and hands out views."""

import asyncio

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.documents.model import Document
from engine.search.embedding import vectors_of
from engine.search.index import Index
from engine.search.models import load_encoders
from engine.search.reading import Readings
from engine.search.view import View
from engine.store.database import Database
from engine.store.library import library_generation, load_library

_KEPT_VIEWS = 32


class Shelf:
    """After a change, callers wait for the reload: the old library may show too much."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._library = Library()
        self._parsed: dict[str, Document] = {}
        self._last_index: Index | None = None
        self._readings: Readings | None = None
        self._views: dict[Groups, View] = {}
        self._changing = asyncio.Lock()

    async def library(self) -> Library:
        """The library as it is now, with no access applied. It is for code that decides, never for a reply."""
        if await library_generation(self._database) != self._generation:
            async with self._changing:
                await self._catch_up()
        return self._library

    async def view(self, groups: Groups) -> View:
        """The library as it is now, for these groups."""
        if await library_generation(self._database) == self._generation and groups in self._views:
            return self._views[groups]
        async with self._changing:
            await self._catch_up()
            if groups not in self._views:
                self._readings = self._readings or await self._index()
                if len(self._views) == _KEPT_VIEWS:
                    del self._views[next(iter(self._views))]
                self._views[groups] = await asyncio.to_thread(View, self._library, groups, self._readings)
            return self._views[groups]

    async def _catch_up(self) -> None:
        if (generation := await library_generation(self._database)) != self._generation:
            self._views, self._readings = {}, None
            self._library, self._generation = await load_library(self._database, self._parsed), generation

    async def _index(self) -> Readings:
        index = self._last_index = await asyncio.to_thread(Index.of, self._library, self._last_index)
        if encoders := await asyncio.to_thread(load_encoders):
            vectors = await vectors_of(self._database, encoders, index.pieces)
            await asyncio.to_thread(index.add_vectors, encoders, vectors)
        return Readings(index, self._library.products, dict(self._library.glossary))
