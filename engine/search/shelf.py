"""Keeps the library in memory, in step with the database, and hands out views."""

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.search.view import View
from engine.store.database import Database
from engine.store.library import library_generation, load_library


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._generation = -1
        self._library = Library()

    async def view(self, groups: Groups) -> View:
        """The library as it is now, for these groups."""
        if (generation := await library_generation(self._database)) != self._generation:
            self._library, self._generation = await load_library(self._database), generation
        return View(self._library, groups)
