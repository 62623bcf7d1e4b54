"""The "is working" line under a thread. It never delays or breaks an answer."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from bot.slack.api import SlackError
from bot.slack.app import App
from bot.slack.posts import Place
from engine.agent.loop import OnStep

log = logging.getLogger(__name__)

_METHOD = "assistant.threads.setStatus"
_RETIRED = {"method_deprecated", "deprecated_endpoint", "unknown_method"}


class Status:
    """The method is deprecated, but its successor is only for apps with the agent feature, which shuts guests out."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._is_retired = False
        warnings.filterwarnings("ignore", message=f"{_METHOD} is deprecated")

    @contextmanager
    def working(self, place: Place) -> Iterator[OnStep]:
        """Shows the status until the block ends, however it ends. A step's activity names no document."""
        updates: asyncio.Queue[str] = asyncio.Queue()

        async def on_step(number: int, activity: str) -> None:
            updates.put_nowait(f"is on step {number}: {activity}")

        def begin() -> None:
            if place.thread:
                self._app.tasks.start(self._show(place, updates))

        updates.put_nowait("is looking this up")
        beginning = asyncio.get_running_loop().call_later(self._app.timing.status, begin)
        try:
            yield on_step
        finally:
            beginning.cancel()
            updates.put_nowait("")

    async def _show(self, place: Place, updates: asyncio.Queue[str]) -> None:
        while status := await updates.get():
            await self._set(place, status)
            # Steps that ended while Slack was being told are old news.
            while updates.qsize() > 1:
                updates.get_nowait()
        await self._set(place, "")

    async def _set(self, place: Place, status: str) -> None:
        if self._is_retired:
            return
        # Only the clearing is worth a second try.
        call = self._app.api.call if status else self._app.api.insist
        try:
            await call(_METHOD, status=status, channel_id=place.channel, thread_ts=place.thread)
        except SlackError as error:
            if error.code in _RETIRED and not self._is_retired:
                self._is_retired = True
                log.warning("Slack has retired %s. Answers go on, without a working status.", _METHOD)
