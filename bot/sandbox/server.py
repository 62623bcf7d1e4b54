"""The stand-in as a whole: a server on loopback, and ways to watch what the app does."""

import asyncio
from collections.abc import Callable
from typing import Self, TypeVar

from aiohttp import web

from bot.sandbox.admin import Administration
from bot.sandbox.app import Installation, Timing
from bot.sandbox.model import BOT_USER, Call, Channel, Json, Message
from bot.sandbox.webapi.gateway import Gateway
from bot.sandbox.workspace import Saved, Thread

T = TypeVar("T")


class Sandbox(Administration):
    """Use as `async with Sandbox(manifest) as slack`."""

    mention = f"<@{BOT_USER}>"

    def __init__(
        self,
        manifest: Json,
        deadline: float = 3.0,
        time_scale: float = 1.0,
        rate_limits: bool = True,
        port: int = 0,
        saved: Saved | None = None,
    ) -> None:
        super().__init__(Installation.of(manifest), Timing(deadline, time_scale), rate_limits, saved or Saved())
        self.patience = 60.0
        """Seconds after which a wait gives up."""
        self.web = web.Application()
        self.web.add_routes([*Gateway(self).routes(), web.get("/link", self.sockets.accept)])
        self._port = port

    async def __aenter__(self) -> Self:
        self._runner = web.AppRunner(self.web, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self.url = self.workspace.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.courier.close()
        await self._runner.cleanup()

    @property
    def api_url(self) -> str:
        return f"{self.url}/api/"

    @property
    def env(self) -> dict[str, str]:
        """The variables that point an app at this workspace."""
        return {
            "SLACK_API_URL": self.api_url,
            "SLACK_BOT_TOKEN": self.app.bot_token,
            "SLACK_APP_TOKEN": self.app.app_token,
            "SLACK_SIGNING_SECRET": self.app.signing_secret,
        }

    def calls(self, method: str) -> list[Call]:
        return [call for call in self.log if call.method == method]

    def posts(self, where: Channel | Message | None = None) -> list[Message]:
        """The bot's messages in a message's thread, in a channel and its threads, or anywhere. Oldest first."""
        if isinstance(where, Message):
            messages = self.workspace.replies(where.channel, where.root)
        elif where:
            messages = list(self.workspace.messages[where.id].values())
        else:
            messages = sorted(self.workspace.saved().messages, key=lambda message: message.ts)
        return [message for message in messages if message.user == BOT_USER]

    def status(self, message: Message) -> str:
        return self.workspace.status(message.channel, message.root)

    def redeliver(self, message: Message) -> None:
        """Sends the events that announced a message once more, as retries."""
        events = {each.payload["event_id"]: each.payload for each in self.courier.log if each.kind == "events_api"}
        for payload in events.values():
            if (payload["event"].get("channel"), payload["event"].get("ts")) == (message.channel, message.ts):
                self.courier.send(payload, first_attempt=1)

    async def wait_for(self, condition: Callable[[], T | None], thread: Thread | None = None) -> T:
        """The condition's first true value. It is tried again on every change and every call."""
        try:
            return await asyncio.wait_for(self.workspace.until(condition, thread), self.patience)
        except TimeoutError:
            failed = [f"{call.method} {call.detail or call.error}" for call in self.log if call.error]
            raise TimeoutError(f"waited {self.patience:g} s; the last failed calls: {failed[-5:]}") from None

    async def wait_for_post(self, where: Channel | Message, text: str = "", after: Message | None = None) -> Message:
        """The bot's first post that shows this text, in a channel or later in a message's thread."""
        thread = (where.channel, where.root) if isinstance(where, Message) else None
        since = after.ts if after else where.ts if isinstance(where, Message) else ""

        def first() -> Message | None:
            return next((post for post in self.posts(where) if post.ts > since and text in post.shown), None)

        return await self.wait_for(first, thread)

    async def connected(self, count: int = 1) -> None:
        await self.wait_for(lambda: sum(not each.silent for each in self.sockets.connections) >= count)

    async def delivered(self) -> None:
        """Waits until every event so far is acknowledged, or has used up its retries."""
        await asyncio.wait_for(self.courier.drained(), self.patience)
