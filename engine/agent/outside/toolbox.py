"""The outside tools that the admin listed, as tools of the loop. A result is evidence, with its tool's access."""

import asyncio
import datetime
import json
import logging
import re
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.agent.outside.settings import ServerSettings
from engine.agent.tool import Observation, Run, Tool, ToolError
from engine.answer.findings import Evidence
from engine.documents.access import Access, Groups
from engine.documents.model import Block, Document, Section

if TYPE_CHECKING:
    from mcp import types

    from engine.agent.outside.server import Server

log = logging.getLogger(__name__)

RESULT_BUDGET = 1500
_DESCRIPTION_BUDGET = 400
_LONGEST_NAME = 64


class Toolbox:
    """With `offered` false, as with no language model, it serves only actions."""

    def __init__(self, settings: Mapping[str, ServerSettings] | None = None, *, offered: bool = True) -> None:
        self._settings = settings or {}
        self._offered = offered
        self._servers: dict[str, Server] = {}
        # By the id that a result is cited with.
        self.access = {
            f"tool:{server}.{name}": Access.any_of(tool.groups)
            for server, listed in self._settings.items()
            for name, tool in listed.tools.items()
        }

    async def tools(self, groups: Groups) -> list[Tool]:
        found = await asyncio.gather(*(self._tools_of(server, groups) for server in self._settings if self._offered))
        return [tool for tools in found for tool in tools]

    async def act(self, qualified: str, arguments: dict[str, Any]) -> bool:
        """Calls server.tool for an action that has passed its gate."""
        server, _, name = qualified.partition(".")
        return not (await self._server(server).call(name, arguments)).is_error

    async def faults(self, server: str) -> list[str]:
        """What is wrong with one server, for the admin."""
        from engine.agent.outside.server import Unavailable

        try:
            served = {tool.name: tool for tool in await self._server(server).tools()}
        except Unavailable as error:
            return [f"it does not answer ({error}). Check its command or url"]
        listed = self._settings[server].tools
        missing = [f"it has no tool {name}. It has: {', '.join(served)}" for name in listed if name not in served]
        writing = [name for name, tool in listed.items() if tool.read_only and name in served and _writes(served[name])]
        return missing + [f"it says that {name} is not read-only. Declare it as an action" for name in writing]

    async def aclose(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers.values()))

    def _server(self, name: str) -> "Server":
        # The SDK takes a second to import, and most folders need none of it.
        from engine.agent.outside.server import Server

        return self._servers.setdefault(name, Server(self._settings[name]))

    async def _tools_of(self, server: str, groups: Groups) -> list[Tool]:
        from engine.agent.outside.server import Unavailable

        listed = self._settings[server].tools
        usable = {name for name, tool in listed.items() if tool.read_only and Access.any_of(tool.groups).allows(groups)}
        try:
            served = await self._server(server).tools() if usable else []
        except Unavailable as error:
            log.warning("The tools of %s are left out (%s). Run shoptalk doctor.", server, error)
            return []
        return [
            Tool(
                name=re.sub(r"[^\w-]", "_", f"{server}_{tool.name}", flags=re.ASCII)[:_LONGEST_NAME],
                description=(tool.description or "")[:_DESCRIPTION_BUDGET],
                parameters=tool.input_schema,
                call=partial(self._call, server, tool),
                activity="Asking another system",
                free_text=listed[tool.name].free_text,
            )
            for tool in served
            if tool.name in usable and not _writes(tool)
        ]

    async def _call(self, server: str, tool: "types.Tool", run: Run, arguments: dict[str, Any]) -> Observation:
        from engine.agent.outside.server import Unavailable

        _check_names(tool.input_schema, arguments)
        try:
            result = await self._server(server).call(tool.name, arguments)
        except Unavailable as error:
            raise ToolError(f"{server} did not answer ({error}). Go on without it.") from None
        text = _text(result)
        id_ = f"tool:{server}.{tool.name}"
        number = 1 + sum(passage.document.id == id_ for earlier in run.results for passage in earlier.evidence)
        asked_at = datetime.datetime.now(datetime.UTC).strftime("asked %Y-%m-%d %H:%M UTC")
        section = Section(number=number, path=(asked_at,), blocks=(Block(kind="paragraph", text=text),))
        document = Document(id=id_, file="", title=f"Live from {server}", access=self.access[id_], sections=(section,))
        if result.is_error:
            raise ToolError(f"{tool.name} failed: {text}", consulted=(document,))
        if not text:
            return Observation("Nothing found.", consulted=(document,))
        return Observation(evidence=(Evidence(document, section, text),))


def _writes(tool: "types.Tool") -> bool:
    return tool.annotations is not None and tool.annotations.read_only_hint is False


def _check_names(schema: Mapping[str, Any], arguments: Mapping[str, Any]) -> None:
    valid, required = schema.get("properties", {}), schema.get("required", [])
    if not set(required) <= arguments.keys() <= valid.keys():
        needs = f" It needs: {', '.join(required)}." if required else ""
        raise ToolError(f"Bad arguments. Its arguments are: {', '.join(valid) or 'none'}.{needs}", "bad_arguments")


def _text(result: "types.CallToolResult") -> str:
    text = "\n".join(filter(None, map(_words, result.content))).strip()
    if not text and result.structured_content:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    # Cut between words, so that half a number never reads as a whole one.
    return text if len(text) <= RESULT_BUDGET else re.sub(r"\S{1,100}$", "", text[:RESULT_BUDGET]) + "… (cut short)"


def _words(part: "types.ContentBlock") -> str:
    """What holds no text is named, so that a result with only a picture does not read as an empty one."""
    if part.type == "text":
        return part.text
    if part.type == "resource":
        return getattr(part.resource, "text", None) or f"(a file that was not read: {part.resource.uri})"
    return f"(a link that was not opened: {part.uri})" if part.type == "resource_link" else f"({part.type}, not read)"
