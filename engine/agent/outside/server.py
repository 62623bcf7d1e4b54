"""The connection to one MCP server: opened at first use, and again after it breaks."""

import asyncio
import os
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, Tool

from engine.agent.outside.settings import ServerSettings

_REST_SECONDS = 30
_MOST_PAGES = 20


class Unavailable(Exception):
    """The server gave no result. The message holds none of the server's own words."""


@dataclass(eq=False)
class _Link:
    """One connection. After a failure it takes no new calls, and closes when those under way have ended."""

    client: Client
    tools: list[Tool]
    holder: asyncio.Task[None]
    closing: asyncio.Event
    calls: int = 0


class Server:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._opening = asyncio.Lock()
        self._link: _Link | None = None
        self._holders: dict[asyncio.Task[None], asyncio.Event] = {}
        self._failed: tuple[float, str] = (-_REST_SECONDS, "")

    async def tools(self) -> list[Tool]:
        return (await self._connected()).tools

    async def call(self, name: str, arguments: dict[str, Any]) -> CallToolResult:
        """Sent once, whatever happens, since the tool may be an action's."""
        link = await self._connected()
        link.calls += 1
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                return await link.client.call_tool(name, arguments)
        except Exception as error:
            if self._link is link:
                self._link = None
            raise Unavailable(_cause(error)) from None
        finally:
            link.calls -= 1
            if self._link is not link and not link.calls:
                link.closing.set()
                await asyncio.wait([link.holder])

    async def close(self) -> None:
        self._link = None
        for closing in self._holders.values():
            closing.set()
        await asyncio.gather(*self._holders, return_exceptions=True)

    async def _connected(self) -> _Link:
        async with self._opening:
            if self._link and not self._link.holder.done():
                return self._link
            # A server that is down must not cost every question its time-out.
            if time.monotonic() - self._failed[0] < _REST_SECONDS:
                raise Unavailable(self._failed[1])
            try:
                self._link = await self._connect()
            except Exception as error:
                self._failed = (time.monotonic(), _cause(error))
                raise Unavailable(self._failed[1]) from None
            return self._link

    async def _connect(self) -> _Link:
        ready: asyncio.Future[tuple[Client, list[Tool]]] = asyncio.get_running_loop().create_future()
        closing = asyncio.Event()
        holder = asyncio.create_task(self._hold(ready, closing))
        self._holders[holder] = closing
        holder.add_done_callback(self._holders.pop)
        try:
            return _Link(*await asyncio.wait_for(ready, self._settings.timeout_seconds), holder, closing)
        except BaseException:
            holder.cancel()
            raise

    async def _hold(self, ready: asyncio.Future[tuple[Client, list[Tool]]], closing: asyncio.Event) -> None:
        """The SDK's contexts must be entered and left by one task."""
        try:
            async with AsyncExitStack() as stack:
                client = await self._open(stack)
                ready.set_result((client, await _list_tools(client)))
                await closing.wait()
        except Exception as error:
            with suppress(asyncio.InvalidStateError):
                ready.set_exception(error)

    async def _open(self, stack: AsyncExitStack) -> Client:
        settings = self._settings
        if settings.command:
            env = {name: os.environ[name] for name in settings.env if name in os.environ}
            program = StdioServerParameters(command=settings.command[0], args=list(settings.command[1:]), env=env)
            return await stack.enter_async_context(Client(program))
        headers = {"Authorization": f"Bearer {os.environ.get(settings.token_env, '')}"} if settings.token_env else {}
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=settings.timeout_seconds))
        return await stack.enter_async_context(Client(streamable_http_client(str(settings.url), http_client=http)))


async def _list_tools(client: Client) -> list[Tool]:
    tools, cursor = [], None
    for _ in range(_MOST_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _cause(error: BaseException) -> str:
    return _cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else type(error).__name__
