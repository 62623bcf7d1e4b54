"""Keeps the library in memory, in step with the database, and hands out views."""

import asyncio
from dataclasses import dataclass, field, fields

from engine.documents.access import Groups
from engine.documents.library import Library
from engine.documents.model import Document
from engine.search.embedding import vectors_of
from engine.search.index import Index
from engine.search.lexicon import Lexicons
from engine.search.models import load_encoders
from engine.search.view import View
from engine.store.database import Database
from engine.store.library import library_generation, load_library

_KEPT_VIEWS = 32


@dataclass
class _Edition:
    """One generation of the library, with what has been built from it so far."""

    generation: int = -1
    library: Library = field(default_factory=Library)
    lexicons: Lexicons | None = None
    views: dict[Groups, View] = field(default_factory=dict)


class ViewCache:
    """After a change, callers wait for the new views: the old ones may show too much."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._edition = _Edition()
        self._parsed: dict[str, Document] = {}
        self._last_index: Index | None = None
        # Views of an earlier edition that show no one too much. There are none until someone calls `renew`.
        self._outdated: dict[Groups, View] = {}
        self._is_renewed = False
        self._loading, self._building = asyncio.Lock(), asyncio.Lock()

    async def library(self) -> Library:
        """The library as it is now, with no access applied. It is for code that decides, never for a reply."""
        return (await self._current()).library

    async def view(self, groups: Groups) -> View:
        """The library as it is now, for these groups."""
        if view := (await self._current()).views.get(groups):
            return view
        async with self._building:
            edition = await self._current()
            if groups not in edition.views:
                edition.lexicons = edition.lexicons or await self._index(edition.library)
                if len(edition.views) == _KEPT_VIEWS:
                    del edition.views[next(iter(edition.views))]
                edition.views[groups] = await asyncio.to_thread(View, edition.library, groups, edition.lexicons)
            return edition.views[groups]

    async def ready_view(self, groups: Groups) -> View:
        """For a question. While text that was only added or edited is being indexed, it is the view from before."""
        await self._current()
        return self._outdated.get(groups) or await self.view(groups)

    async def renew(self) -> None:
        """Replaces the outdated views. Whoever calls it once must call it soon after every change."""
        self._is_renewed = True
        try:
            await self._current()
            while self._outdated:
                view = await self.view(groups := next(iter(self._outdated)))
                if view.documents:
                    # A view's first search learns its abbreviations.
                    await asyncio.to_thread(view.search, view.documents[0].title)
                self._outdated.pop(groups, None)
        finally:
            self._outdated = {}

    async def _current(self) -> _Edition:
        if await library_generation(self._database) != self._edition.generation:
            async with self._loading:
                if (generation := await library_generation(self._database)) != self._edition.generation:
                    library, last = await load_library(self._database, self._parsed), self._edition
                    may_go_on = self._is_renewed and _withdraws_nothing(last.library, library)
                    self._outdated = self._outdated | last.views if may_go_on else {}
                    self._edition = _Edition(generation, library)
        return self._edition

    async def _index(self, library: Library) -> Lexicons:
        index = self._last_index = await asyncio.to_thread(Index.of, library, self._last_index)
        if encoders := await asyncio.to_thread(load_encoders):
            vectors = await vectors_of(self._database, encoders, index.pieces)
            await asyncio.to_thread(index.add_vectors, encoders, vectors)
        return Lexicons(index, library.products, dict(library.glossary))


def _withdraws_nothing(old: Library, new: Library) -> bool:
    """Every document is still there for the same readers, and nothing has changed that a recall's verdict rests on."""
    now = {document.id: document for document in new.documents}
    for before in old.documents:
        after = now.get(before.id)
        if after is None or (after.file, after.access) != (before.file, before.access):
            return False
        # A kept answer, which has no rules, is edited because it was wrong.
        if not before.rules and after != before:
            return False
    rest = {each.name for each in fields(Library)} - {"documents", "fingerprints", "ingested"}
    return all(getattr(old, name) == getattr(new, name) for name in ("superseded", *rest))
