"""The connection to one MCP server: opened at first use, and again after it breaks."""

import asyncio
import os
import time
from contextlib import AsyncExitStack, suppress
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


class Server:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._opening = asyncio.Lock()
        self._holder: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()
        self._client: Client | None = None
        self._tools: list[Tool] = []
        self._failed: tuple[float, str] = (-_REST_SECONDS, "")

    async def tools(self) -> list[Tool]:
        await self._connected()
        return self._tools

    async def call(self, name: str, arguments: dict[str, Any]) -> CallToolResult:
        """Sent once, whatever happens, since the tool may be an action's."""
        client = await self._connected()
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                return await client.call_tool(name, arguments)
        except Exception as error:
            await self.close()
            raise Unavailable(_cause(error)) from None

    async def close(self) -> None:
        holder, self._holder = self._holder, None
        if holder:
            self._closing.set()
            if self._client is None:
                holder.cancel()
            self._client = None
            await asyncio.gather(holder, return_exceptions=True)

    async def _connected(self) -> Client:
        async with self._opening:
            if self._client and self._holder and not self._holder.done():
                return self._client
            await self.close()
            # A server that is down must not cost every question its time-out.
            if time.monotonic() - self._failed[0] < _REST_SECONDS:
                raise Unavailable(self._failed[1])
            ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
            self._closing = asyncio.Event()
            self._holder = asyncio.create_task(self._hold(ready, self._closing))
            try:
                self._client = await asyncio.wait_for(ready, self._settings.timeout_seconds)
            except Exception as error:
                self._failed = (time.monotonic(), _cause(error))
                await self.close()
                raise Unavailable(self._failed[1]) from None
            return self._client

    async def _hold(self, ready: asyncio.Future[Client], closing: asyncio.Event) -> None:
        """The SDK's contexts must be entered and left by one task."""
        try:
            async with AsyncExitStack() as stack:
                client = await self._open(stack)
                self._tools = await _list_tools(client)
                ready.set_result(client)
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
