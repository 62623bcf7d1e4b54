"""Does what the first question would otherwise wait for: at the start, and after the documents change."""

import asyncio

from bot.slack.app import App
from engine.documents.access import EVERYONE
from engine.store.library import library_generation

# Each view costs memory, and the shelf keeps only so many.
_MOST_GROUPS = 8


class Warmer:
    def __init__(self, app: App) -> None:
        self._app = app
        self._generation: int | None = None

    async def warm(self) -> None:
        """Builds the index and the views of the likeliest readers, and runs the encoders once."""
        if (generation := await library_generation(self._app.database)) == self._generation:
            return
        for group in [EVERYONE, *sorted(self._app.directory.bindings)[:_MOST_GROUPS]]:
            view = await self._app.assistant.shelf.view(frozenset([EVERYONE, group]))
            if view.documents:
                await asyncio.to_thread(view.search, view.documents[0].title)
        self._generation = generation
