"""A language model routes, plans and words one answer. Where it fails, the rules go on."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, SystemPromptPart, TextPart, UserPromptPart

from engine.agent.planner import Rerouted
from engine.agent.reasoner import Reasoner
from engine.agent.tool import Call, Run, Tool
from engine.answer.checks import may_be_worded, objections
from engine.answer.findings import Evidence, Findings, RouteName
from engine.answer.lines import note
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.answer.writer import Statement, quote
from engine.documents.access import EVERYONE, Access
from engine.documents.skill import Skill
from engine.llm import prompts
from engine.llm.client import Client, Meter, ModelFailure
from engine.llm.drafts import UnknownLabel, read_statements, split_route
from engine.llm.planner import ModelPlanner
from engine.routes.router import GOING_ON, run_fixed_route
from engine.search.view import View
from engine.text.terms import terms

log = logging.getLogger(__name__)

_CALLS_ON_A_FIXED_ROUTE = 2
_DRAFTS = 2
_DOWN = "The language model was unavailable, so this reply was made without it."


class ModelReasoner(Reasoner):
    def __init__(self, client: Client) -> None:
        self._meter = Meter(client)
        self._down = False
        self._planner: ModelPlanner | None = None
        self._remarks: list[str] = []
        # The draft that came with the route, and what it was written from.
        self._early_drafts: dict[str, str] = {}
        # What the writer was shown besides its evidence.
        self._shown = Access()

    async def route(self, question: Request, view: View) -> RouteName:
        by_rule = await super().route(question, view)
        # A message that can be read in several ways is routed by the model once.
        if self._meter.calls or question.intent in ("recall", *GOING_ON):
            return by_rule
        evidence, skills = (
            await asyncio.to_thread(_with_route, question, view) if by_rule == "search" else ((), view.skills)
        )
        asked = prompts.asked(question, evidence)
        reply = await self._say(_opening(prompts.route(skills, and_write=bool(evidence)), asked))
        route, draft = split_route(reply or "")
        if evidence and route in (None, "search") and draft.strip():
            self._early_drafts[asked] = draft
            self._shown = Access.all_of(skill.access for skill in skills)
        # Search is where the other routes fall back to, so it never displaces one whose rule matched.
        return by_rule if route is None or route == "search" else route

    async def next_call(self, run: Run, tools: Sequence[Tool]) -> Call:
        if not self._down:
            if self._planner is None or self._planner.run is not run:
                self._planner = ModelPlanner(self._meter, run)
            try:
                return await self._planner.next_call(tools)
            except ModelFailure as failure:
                self._fail(failure)
        if (by_rule := await super().route(run.question, run.view)) != "agent":
            raise Rerouted(by_rule)
        return await super().next_call(run, tools)

    async def write(self, question: Request, findings: Findings) -> list[Statement]:
        worded = await self._word(question, findings) if may_be_worded(findings) else None
        if worded is None:
            self._shown = Access()
        return worded or await super().write(question, findings)

    def sign(self, reply: Reply) -> Reply:
        return reply.model_copy(
            update={
                "lines": (*reply.lines, note(_DOWN)) if self._down else reply.lines,
                "access": Access.all_of([reply.access, self._shown]),
                "remarks": (*self._remarks, *reply.remarks),
                "model_calls": self._meter.calls,
                "tokens": self._meter.tokens,
            }
        )

    async def _word(self, question: Request, findings: Findings) -> list[Statement] | None:
        asked = prompts.asked(question, findings.evidence)
        messages = _opening(prompts.WRITE, asked)
        draft = self._early_drafts.get(asked)
        for _ in range(_DRAFTS):
            if draft is None and (findings.route == "agent" or self._meter.calls < _CALLS_ON_A_FIXED_ROUTE):
                draft = await self._say(messages)
            if draft is None:
                return None
            statements, faults = _checked(draft, question, findings)
            if not faults:
                return statements
            self._remarks.append(f"A draft was refused. {' '.join(faults)}")
            retry = UserPromptPart(f"Refused. {' '.join(faults)} Write the answer again.")
            messages, draft = [*messages, ModelResponse([TextPart(draft)]), ModelRequest([retry])], None
        return None

    async def _say(self, messages: list[ModelMessage]) -> str | None:
        """None when the model is down or the budget is spent."""
        if self._down or self._meter.spent:
            return None
        try:
            response = await self._meter.ask(messages)
        except ModelFailure as failure:
            self._fail(failure)
            return None
        text = response.text or ""
        # The ending that was lost may have held an exception. This line cites nothing, so the draft fails.
        return f"{text}\n(cut off)" if response.finish_reason == "length" else text or "(no text)"

    def _fail(self, failure: ModelFailure) -> None:
        self._down = True
        self._remarks.append(f"The language model failed: {failure}.")
        log.warning("The language model failed: %s. The rules answer instead.", failure)


def _opening(instructions: str, asked: str) -> list[ModelMessage]:
    return [ModelRequest([SystemPromptPart(instructions), UserPromptPart(asked)])]


def _with_route(question: Request, view: View) -> tuple[tuple[Evidence, ...], Sequence[Skill]]:
    """The evidence and skills that the router sees. With evidence, one call routes and words, leaving one for a retry.

    Words that were written with a skill in sight need its readers, so a skill that fewer may read than the evidence
    is never shown beside it: if it shares a word with the question the evidence is left out, else the skill.
    """
    findings = run_fixed_route("search", question, view)
    readers = [set(clause) for passage in findings.evidence for clause in passage.document.access.clauses]
    narrower = [
        skill
        for skill in view.skills
        if not all(EVERYONE in c or any(groups <= set(c) for groups in readers) for c in skill.access.clauses)
    ]
    described = terms(" ".join(f"{skill.name} {skill.description}" for skill in narrower))
    if not may_be_worded(findings) or set(described).intersection(terms(question.text)):
        return (), view.skills
    return findings.evidence, [skill for skill in view.skills if skill not in narrower]


def _checked(draft: str, question: Request, findings: Findings) -> tuple[list[Statement], list[str]]:
    """The draft with every passage quoted under it, and the objections to it."""
    try:
        worded = read_statements(draft, findings.evidence)
    except UnknownLabel as fault:
        return [], [str(fault)]
    if not worded:
        return [], ["It holds no statement."]
    cited = [passage for statement in worded for passage in statement.evidence]
    quotes = [quote(replace(e, lead="") if any(e is c for c in cited) else e) for e in findings.evidence]
    statements = [*worded, *quotes]
    return statements, objections(question, findings, statements)
