"""Who routes, plans and words one answer. Here it is rules; a language model takes over by subclassing."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from engine.agent.plans import chain, process, recall
from engine.agent.tool import Call, Run, Tool
from engine.answer.findings import Findings, RouteName
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.answer.writer import Statement, quote
from engine.routes.processes import matching_skill
from engine.routes.router import choose_route
from engine.search.view import View


class Reasoner:
    """One is made for each message, so a subclass may count what that message has cost."""

    async def route(self, question: Request, view: View) -> RouteName:
        return choose_route(question)

    async def next_call(self, run: Run, tools: Sequence[Tool]) -> Call:
        return await asyncio.to_thread(_next_by_rule, run)

    async def write(self, question: Request, findings: Findings) -> list[Statement]:
        return [quote(evidence) for evidence in findings.evidence]

    def sign(self, reply: Reply) -> Reply:
        """The last word on the composed reply: a model adds its costs, and says if it was down."""
        return reply


def _next_by_rule(run: Run) -> Call:
    if run.question.intent == "process" and (skill := matching_skill(run.question, run.view)):
        plan: Callable[[Run], Call] = partial(process.next_call, skill=skill)
    else:
        plan = recall.next_call if run.question.intent == "recall" else chain.next_call
    # The rules may take over from a model. They see their own calls alone, and reuse those that it already made.
    own = Run(run.question, run.view)
    while (earlier := run.made(call := plan(own))) and not own.made(call):
        own.history.append(earlier)
    return call
