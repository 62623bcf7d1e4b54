"""One message about an action: a new request, an answer to the bot's question, a correction, or a command."""

import asyncio
import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.actions.action import TRANSITIONS, WITHOUT_EFFECT, Action
from engine.actions.changes import Amendment, Change, amended, chosen, plainly_corrects, read_change
from engine.actions.commands import Command, read_command
from engine.actions.keys import KeyFinder
from engine.actions.machine import claimant, find_actions
from engine.actions.propose import Offer, label, propose
from engine.actions.request import read_request
from engine.actions.settings import Declared
from engine.actions.standing import draft_of, grant, report, say, stop
from engine.answer.draft import Draft
from engine.answer.findings import Fact, Findings
from engine.answer.lines import Line, headline, note, plain
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.documents.library import Library
from engine.search.view import View
from engine.store.database import Database
from engine.store.tables import actions
from engine.text.normalise import fold

_RECENT_SECONDS = 30 * 24 * 3600
# "Make it 3" after other talk still means a request this young.
_FRESH_SECONDS = 600
_MOST_DESCRIBED = 20
_CANCELLABLE = TRANSITIONS["cancel"][1]


@dataclass(frozen=True)
class Dialogue:
    """It writes nothing. `previous` is the person's last reply in the thread, and `last` the thread's request."""

    database: Database
    declared: Declared
    view: View
    library: Library
    person: str
    previous: Reply | None
    last: Request
    # The ids of the actions that go with the message, because it is an edit of the one that asked for them.
    withdrawn: Collection[str] = ()

    async def respond(self, text: str) -> Offer | None:
        """None if the message is not about an action."""
        draft, command = self._draft(), read_command(text, self.declared)
        if draft and (offer := await self._settle(text, draft, command)):
            return offer
        if command and (offer := await self._grant(command, draft)):
            return offer
        if asked := await asyncio.to_thread(read_request, text, self.declared, self.view, self.last):
            if draft and asked.items and re.search(r"\bthe same\b", text, re.IGNORECASE) and asked.quantity == 1:
                same = [item for item in draft.items if item.key == asked.items[0].key]
                asked = asked.model_copy(update={"items": tuple(same) or asked.items})
            is_instead = draft and draft.name == asked.name and "instead" in fold(text).split()[-1]
            return await (
                self._change(Change(asked, "corrects"), draft) if draft and is_instead else self._offer(asked)
            )
        if draft is None and plainly_corrects(text):
            fresh = [a for a in await self._own() if a.created > time.time() - _FRESH_SECONDS]
            draft = draft_of(fresh[0], self.view) if fresh and fresh[0].proposal.name in self.declared else None
        if draft is None or len(draft.stored) > 1:
            return None
        change = await asyncio.to_thread(read_change, text, draft, self._things(draft), self.last.products)
        return await self._change(change, draft) if change else None

    async def unclear(self) -> Offer | None:
        """For a follow-up that nothing could answer. Another order's row must not pass for this one's standing."""
        draft = self._draft()
        if not (found := await self._own(draft.stored) if draft else []):
            return None
        return report(found, self.view, "I cannot tell more about this request, and nothing was changed.")

    async def amend(self, amendment: Amendment) -> Offer:
        """`previous` is the reply that the form was opened from."""
        if (draft := self._draft()) is None:
            return say(plain("That request can no longer be changed. Please ask again."))
        new = await asyncio.to_thread(amended, draft, amendment, self._things(draft), self.last.products)
        return await self._change(Change(new, "corrects"), draft)

    def _draft(self) -> Draft | None:
        draft = self.previous.draft if self.previous else None
        if draft is None or draft.name not in self.declared:
            return None
        return draft if all(self.view.document(item.document) for item in draft.items if item.document) else None

    def _things(self, draft: Draft) -> KeyFinder:
        return KeyFinder(self.declared[draft.name], self.view)

    async def _own(self, ids: Sequence[str] | None = None) -> list[Action]:
        """Those with these ids, in this order; or else the recent ones, the newest first."""
        which = actions.c.created > time.time() - _RECENT_SECONDS if ids is None else actions.c.id.in_(ids)
        async with self.database.reading() as connection:
            found = await find_actions(connection, actions.c.person == self.person, which)
        if ids is not None:
            return sorted(found, key=lambda action: ids.index(action.id))
        return found[::-1]

    async def _settle(self, text: str, draft: Draft, command: Command | None) -> Offer | None:
        """The answer to a question that the last reply asked."""
        if self.previous is None or self.previous.status != "clarify":
            return None
        options = [fold(option) for option in self.previous.options]
        if draft.wish and text.strip(" .") in map(str, range(1, len(options) + 1)):
            text = options[int(text.strip(" .")) - 1]
        is_bare = command is not None and not (command.keys or command.words or command.rest)
        if fold(text) in options or (command and is_bare and command.kind == "agree" and len(options) == 1):
            index = options.index(fold(text)) if fold(text) in options else 0
            if draft.wish:
                return next((stop(action, self.view) for action in await self._own([draft.stored[index]])), None)
            offer = await self._offer(chosen(draft, draft.items[index]))
            others = [label(i, self.declared[draft.name]) for i in draft.items if i is not draft.items[index]]
            return (
                _with(offer, note(f"Not included: {', '.join(others)}. Ask for it next.")) if draft.is_a_list else offer
            )
        if (
            command
            and is_bare
            and (command.kind in ("drop", "decline") or (command.kind == "cancel" and not draft.wish))
        ):
            return say(plain("All right. Nothing was changed."))
        return None

    async def _grant(self, command: Command, draft: Draft | None) -> Offer | None:
        threads = await self._own(draft.stored) if draft else []
        recent = await self._own()
        if command.words:
            recent = await asyncio.to_thread(self._described, recent, command)
            threads = [action for action in threads if action in recent]
        offer = grant(command, threads, recent, self.view)
        if (
            offer is None
            and command.kind == "status"
            and command.is_own
            and command.names
            and not (command.keys or command.words)
        ):
            return say(plain("You have made no such request through me. For another one, give me its number."))
        if offer is None or not command.rest:
            return offer
        # "Cancel that, and order the AB-2."
        then = await asyncio.to_thread(read_request, command.rest, self.declared, self.view, self.last)
        if then is None and draft and offer.moves:
            change = await asyncio.to_thread(read_change, command.rest, draft, self._things(draft), self.last.products)
            then = change.draft if change else None
        if then is None:
            return offer
        new, first = await self._offer(then, [action.id for action, _ in offer.moves]), offer.findings
        findings = replace(
            new.findings, facts=(*first.facts, *new.findings.facts), consulted=first.consulted + new.findings.consulted
        )
        return replace(new, findings=findings, moves=offer.moves)

    def _described(self, recent: Sequence[Action], command: Command) -> list[Action]:
        finder = {name: KeyFinder(settings, self.view) for name, settings in self.declared.items()}
        known = [action for action in recent[:_MOST_DESCRIBED] if action.proposal.name in finder]
        return [each for each in known if command.words <= finder[each.proposal.name].terms_for(each.proposal.key)]

    async def _change(self, change: Change, before: Draft) -> Offer:
        old = next((action for action in await self._own(before.stored) if action.state not in WITHOUT_EFFECT), None)
        if old and (change.way == "corrects" or (change.way == "bare" and old.state == "proposed")):
            if old.state not in _CANCELLABLE:
                return report(
                    [old], self.view, "It is too late to change this request. Make a new one if you need more."
                )
            return await self._offer(change.draft.model_copy(update={"replaces": old.id}))
        return await self._offer(change.draft)

    async def _offer(self, draft: Draft, ending: Collection[str] = ()) -> Offer:
        offer = await asyncio.to_thread(propose, draft, self.declared, self.view, self.library)
        if offer.proposal is None:
            return offer
        async with self.database.reading() as connection:
            holder = await claimant(connection, offer.proposal)
        if holder and not (holder.state in _CANCELLABLE and holder.id in (draft.replaces, *ending, *self.withdrawn)):
            state = "was already done" if holder.state == "done" else "is already on its way"
            repeat = Fact((headline(f"Nothing to do: this {state} for {offer.proposal.key}."),))
            own = draft_of(holder, self.view) if holder.person == self.person else None
            return Offer(Findings("smalltalk", facts=(repeat,), consulted=offer.findings.consulted), own)
        for old in await self._own([draft.replaces] if draft.replaces else []):
            if old.state in _CANCELLABLE:
                offer = _with(
                    replace(offer, moves=((old, "cancel"),)),
                    note("It replaces your earlier request, which is cancelled."),
                )
            elif old.state not in WITHOUT_EFFECT:
                offer = _with(offer, plain("Your earlier request has gone ahead meanwhile, so this would be a second."))
        return offer


def _with(offer: Offer, line: Line) -> Offer:
    return replace(offer, findings=replace(offer.findings, caveats=(Fact((line,)), *offer.findings.caveats)))
