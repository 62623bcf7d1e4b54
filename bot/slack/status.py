"""The "is working" line under a thread. It never delays or breaks an answer."""

import asyncio
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.slack.api import SlackError
from bot.slack.app import App
from bot.slack.posts import Place
from engine.agent.loop import OnStep

_METHOD = "assistant.threads.setStatus"

# Its successor is only for apps with the agent feature on, which guests cannot use.
warnings.filterwarnings("ignore", message=f"{_METHOD} is deprecated")


@contextmanager
def working(app: App, place: Place) -> Iterator[OnStep]:
    """Shows the status until the block ends, however it ends. A step's activity names no document."""
    updates: asyncio.Queue[str] = asyncio.Queue()

    async def on_step(number: int, activity: str) -> None:
        updates.put_nowait(f"is on step {number}: {activity}")

    if place.thread:
        updates.put_nowait("is looking this up")
        app.tasks.start(_show(app, place, updates))
    try:
        yield on_step
    finally:
        updates.put_nowait("")


async def _show(app: App, place: Place, updates: asyncio.Queue[str]) -> None:
    thread = {"channel_id": place.channel, "thread_ts": place.thread}
    while status := await updates.get():
        with suppress(SlackError):
            await app.api.call(_METHOD, status=status, **thread)
        # Steps that ended while Slack was being told are old news.
        while updates.qsize() > 1:
            updates.get_nowait()
    with suppress(SlackError):
        await app.api.insist(_METHOD, status="", **thread)
