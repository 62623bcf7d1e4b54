"""The way of one message through the engine."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.agent.loop import OnStep, run_agent
from engine.agent.mind import Mind
from engine.agent.tool import Run, Tool
from engine.agent.tools import query, read, recall_status, search
from engine.answer.compose import compose
from engine.answer.findings import Fact, Findings, Question
from engine.answer.lines import note, plain
from engine.answer.reply import Reply
from engine.conversation.followups import Reading, readings, settles
from engine.conversation.message import Message
from engine.conversation.phrasing import reads_as_question
from engine.conversation.smalltalk import smalltalk
from engine.conversation.state import Conversation, remember
from engine.conversation.turn import Turn
from engine.desk.intercept import intercept, needs_person
from engine.desk.settings import DeskSettings
from engine.routes.router import run_fixed_route
from engine.search.shelf import Shelf
from engine.search.view import View
from engine.store.database import Database
from engine.store.replies import load_conversation, load_reply
from engine.text.normalise import normalise

LONGEST_MESSAGE = 8000

_TOOLS: Sequence[Tool] = (search.TOOL, recall_status.TOOL, read.TOOL, query.TOOL)
_TOO_LONG = f"That is more than I can take in one message. Please ask again in under {LONGEST_MESSAGE:,} characters."


class Assistant:
    def __init__(
        self, database: Database, shelf: Shelf, desk: DeskSettings | None = None, new_mind: Callable[[], Mind] = Mind
    ) -> None:
        self.database = database
        self.shelf = shelf
        self.desk = desk or DeskSettings()
        self._new_mind = new_mind

    async def answer(self, message: Message, on_step: OnStep | None = None) -> Turn:
        """Works out the reply. Nothing is stored until the caller saves the turn."""
        view = await self.shelf.view(message.groups)
        state, previous = await self._recollect(message, view)
        if aside := await asyncio.to_thread(self._aside, message.text, state, view):
            # It leaves a pending question pending.
            reply = compose(Question(""), aside, []).model_copy(update={"message": message.text[:LONGEST_MESSAGE]})
            return Turn(message, reply, state, previous)
        mind = self._new_mind()
        for reading in await asyncio.to_thread(readings, normalise(message.text), state, view):
            findings = await self._find(reading.question, view, mind, on_step)
            if _stands(reading, findings):
                break
        findings = _with_origin(findings, reading, view)
        statements = await mind.write(reading.question, findings)
        reply = mind.sign(compose(reading.question, findings, statements)).model_copy(update={"message": message.text})
        return Turn(message, reply, remember(reading.question, reading.borrowed_from, findings, reply), previous)

    async def is_for_bot(self, message: Message, *, follows_bot: bool) -> bool:
        """Whether a reply in a shared thread, with no mention, is meant for the bot."""
        view = await self.shelf.view(message.groups)
        state, previous = await self._recollect(message, view)
        text = normalise(message.text[:LONGEST_MESSAGE])
        if previous is None:
            return False
        if needs_person(text, self.desk) or (follows_bot and reads_as_question(text)):
            return True
        return await asyncio.to_thread(settles, text, state, view)

    async def _recollect(self, message: Message, view: View) -> tuple[Conversation, Reply | None]:
        async with self.database.reading() as connection:
            stored = await load_conversation(connection, message.thread, message.person)
            state = Conversation.model_validate(stored or {}).as_seen_through(view)
            previous = await load_reply(connection, state.reply_id) if state.reply_id else None
        return state, Reply.model_validate(previous.reply) if previous else None

    def _aside(self, text: str, state: Conversation, view: View) -> Findings | None:
        """The reply to a message that is no question for the documents."""
        if for_a_person := intercept(normalise(text[:LONGEST_MESSAGE]), view, self.desk, state.products):
            return for_a_person
        if len(text) > LONGEST_MESSAGE:
            return Findings("clarify", facts=(Fact((plain(_TOO_LONG),)),))
        return smalltalk(normalise(text), view)

    async def _find(self, question: Question, view: View, mind: Mind, on_step: OnStep | None) -> Findings:
        route = await mind.route(question, view)
        if route == "agent":
            return await run_agent(Run(question, view), mind, _TOOLS, on_step)
        return await asyncio.to_thread(run_fixed_route, route, question, view)


def _stands(reading: Reading, findings: Findings) -> bool:
    # The next unit on the bench may be another product, so a product that was only assumed never clears a serial.
    clears = any(verdict.result != "affected" for verdict in findings.verdicts)
    return findings.status != "not_found" and not (reading.assumes_product and clears)


def _with_origin(findings: Findings, reading: Reading, view: View) -> Findings:
    """Says when the product was assumed, and counts the documents that lent the question a word."""
    lenders = [document for name in reading.borrowed_from if (document := view.document(name))]
    findings = replace(findings, consulted=(*findings.consulted, *lenders))
    cited = [*findings.evidence, *(passage for fact in findings.facts for passage in fact.evidence)]
    if reading.assumes_product and any(view.products.of(passage.document) for passage in cited):
        assumed = note(f"I took this to be about the {' and '.join(reading.question.products)}, as before.")
        return replace(findings, caveats=(*findings.caveats, Fact((assumed,))))
    return findings
