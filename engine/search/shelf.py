"""Keeps the library in memory, in step with the database, and hands out views."""

import asyncio

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.search.embedding import vectors_of
from engine.search.index import Index
from engine.search.models import load_encoders
from engine.search.reading import Readings
from engine.search.view import View
from engine.store.database import Database
from engine.store.library import library_generation, load_library

_KEPT_VIEWS = 32


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._library = Library()
        self._readings = Readings(Index(()), ())
        self._views: dict[Groups, View] = {}
        self._changing = asyncio.Lock()

    async def view(self, groups: Groups) -> View:
        """The library as it is now, for these groups. It waits for a reload: the old view may show too much."""
        generation = await library_generation(self._database)
        if generation == self._generation and groups in self._views:
            return self._views[groups]
        async with self._changing:
            if (generation := await library_generation(self._database)) != self._generation:
                await self._load()
                self._generation = generation
            if groups not in self._views:
                if len(self._views) == _KEPT_VIEWS:
                    del self._views[next(iter(self._views))]
                self._views[groups] = await asyncio.to_thread(View, self._library, groups, self._readings)
            return self._views[groups]

    async def _load(self) -> None:
        # The old index goes first, so that two are never in memory for long.
        self._generation, self._views, self._readings = -1, {}, Readings(Index(()), ())
        self._library = library = await load_library(self._database)
        index = await asyncio.to_thread(Index.of, library)
        if encoders := await asyncio.to_thread(load_encoders):
            vectors = await vectors_of(self._database, encoders, index.pieces)
            await asyncio.to_thread(index.add_vectors, encoders, vectors)
        self._readings = Readings(index, library.products)
