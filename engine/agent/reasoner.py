"""Who routes and plans one answer. Here it is rules; a language model goes on from them by subclassing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from engine.agent.loop import OnStep
from engine.agent.plans import chain, process, recall
from engine.agent.tool import Call, Run, Tool
from engine.agent.tools import query, read, recall_status, search
from engine.answer.findings import Findings, RouteName
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.recalls.settling import Entries
from engine.routes.processes import matching_skill
from engine.routes.router import choose_route
from engine.search.view import View

# What the rule planner works with.
TOOLS = (search.TOOL, recall_status.TOOL, read.TOOL, query.TOOL)


@dataclass(frozen=True)
class Outcome:
    request: Request
    findings: Findings
    # The agent loop's, if it ran.
    run: Run | None = None


@dataclass(frozen=True)
class Context:
    """What a model needs besides the rules' outcome. The thread and the tools are fetched only if it is asked."""

    message: str
    view: View
    # The asker's last replies in the thread, oldest first.
    thread: Callable[[], Awaitable[list[Reply]]]
    tools: Callable[[], Awaitable[list[Tool]]]
    on_step: OnStep | None = None


class Reasoner:
    """One is made for each message, so a subclass may count what that message has cost."""

    # Whether `read_photo` is worth asking.
    sees = False

    async def route(self, question: Request, view: View) -> RouteName:
        return choose_route(question)

    async def next_call(self, run: Run, tools: Sequence[Tool]) -> Call:
        return await asyncio.to_thread(_next_by_rule, run)

    async def improve(self, by_rule: Outcome, context: Context) -> Outcome:
        return by_rule

    async def read_photo(self, jpeg: bytes) -> list[str]:
        """Its print, line by line."""
        return []

    async def read_notice(self, text: str) -> Entries | None:
        """A proposal for a supervisor, of what a file recalls."""
        return None

    def sign(self, reply: Reply) -> Reply:
        """The last word on the composed reply: a model adds its costs, and says if it was down."""
        return reply


def _next_by_rule(run: Run) -> Call:
    if run.question.intent == "process" and (skill := matching_skill(run.question, run.view)):
        return process.next_call(run, skill)
    return recall.next_call(run) if run.question.intent == "recall" else chain.next_call(run)
