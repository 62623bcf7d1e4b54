"""Runs the actions that are ready, each at most once, and moves on those whose time is up."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.actions import webhook
from engine.actions.action import READY, TRANSITIONS, UNDOING, Action, Move, State
from engine.actions.actor import Refused
from engine.actions.lookup import look_up
from engine.actions.machine import CODE, find_actions, get_action, make_move, within_limit
from engine.actions.settings import ActionSettings, Declared
from engine.documents.access import Groups
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from engine.store.tables import actions

# Calls server.tool with arguments, and says whether it succeeded. An exception means that nobody knows.
CallTool = Callable[[str, dict[str, Any]], Awaitable[bool]]

_WHEN_DUE: dict[State, Move] = {state: move for move in ("expire", "lose_track") for state in TRANSITIONS[move][1]}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runner:
    database: Database
    view_cache: ViewCache
    declared: Declared
    # A person's groups as they are now. If it raises, their action waits for the next round.
    groups_of: Callable[[str], Awaitable[Groups]]
    supervisors: str
    call_tool: CallTool | None = None

    async def tick(self) -> None:
        """Safe to call at any time, from any number of processes."""
        async with self.database.reading() as connection:
            overdue = await find_actions(connection, actions.c.state.in_(_WHEN_DUE), actions.c.due < time.time())
            ready = await find_actions(connection, actions.c.state.in_(READY))
        for action in overdue:
            lost = _WHEN_DUE[action.state] == "lose_track"
            await self._move(action, _WHEN_DUE[action.state], "The bot stopped while it ran." if lost else "")
        results = await asyncio.gather(*map(self._run, ready), return_exceptions=True)
        for action, result in zip(ready, results, strict=True):
            if isinstance(result, Exception):
                log.warning("Action %s was held up by %s.", action.id, type(result).__name__)

    async def _run(self, action: Action) -> None:
        settings = self.declared.get(action.proposal.name)
        if action.state not in UNDOING and (objection := await self._objection(action, settings)):
            await self._move(action, "refuse", objection)
        elif settings and not (settings.url or settings.tool):
            await self._move(action, "start", then="succeed")
        elif started := await self._move(action, "start"):
            await self._move(started, *await self._call(started, settings))

    async def _objection(self, action: Action, settings: ActionSettings | None) -> str | None:
        """Days may have passed since the request, so everything that allowed it is checked again."""
        proposal = action.proposal
        if settings is None:
            return "This action is no longer offered."
        if not settings.permits(await self.groups_of(action.person)):
            return "The requester is no longer in a group that may do this."
        if action.approver and self.supervisors.casefold() not in await self.groups_of(action.approver):
            return "The person who approved it is no longer a supervisor."
        if not (action.approver or within_limit(proposal, settings)):
            return "The limit has changed. Ask again."
        entry = await asyncio.to_thread(look_up, settings, proposal.key, await self.view_cache.library())
        if entry and entry.already_done:
            return "The records show that it was already done."
        if proposal.amount != (entry.amount * proposal.quantity if entry and entry.amount else None):
            return "The amount on record has changed. Ask again."
        return None

    async def _call(self, action: Action, settings: ActionSettings | None) -> webhook.Outcome:
        proposal, undo = action.proposal, action.state in UNDOING
        payload = {
            "id": action.id,
            "idempotency_key": f"{action.id}:undo" if undo else action.id,
            "operation": "undo" if undo else "do",
            "action": proposal.name,
            "key": proposal.key,
            "quantity": proposal.quantity,
            "amount": None if proposal.amount is None else str(proposal.amount),
            "note": proposal.note,
            "requester": action.person,
            "approver": action.approver,
        }
        if settings and settings.url:
            return await webhook.send(settings, payload)
        name = settings and (settings.undo_tool if undo else settings.tool)
        if not (settings and name and self.call_tool):
            return "fail", "Nothing is set up to do this."
        try:
            async with asyncio.timeout(webhook.TIMEOUT_SECONDS):
                succeeded = await self.call_tool(name, _arguments(settings, payload))
        except Exception:
            return "lose_track", "The other system did not answer."
        return ("succeed", "") if succeeded else ("fail", "The other system refused it.")

    async def _move(self, action: Action, move: Move, detail: str = "", then: Move | None = None) -> Action | None:
        """None if another process, or a person, moved it first."""
        with suppress(Refused):
            async with self.database.transaction() as connection:
                now = await get_action(connection, action.id, lock=True)
                if (now.state, now.due) != (action.state, action.due):
                    return None
                moved = await make_move(connection, action.id, move, CODE, self.declared, detail)
                return await make_move(connection, action.id, then, CODE, self.declared) if then else moved
        return None


def _arguments(settings: ActionSettings, payload: dict[str, Any]) -> dict[str, Any]:
    """A value that is exactly {field} takes that field, with its type; any other is passed as written."""
    fields = {f"{{{name}}}": value for name, value in payload.items()}
    return {name: fields.get(value, value) for name, value in settings.arguments.items()}
