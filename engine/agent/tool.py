"""What a tool is: typed arguments, and a function that gets the reader's view from a context no planner can touch."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from engine.answer.findings import Evidence, Fact, Question, Verdict
from engine.documents.model import Document
from engine.search.view import View


class ToolError(Exception):
    """A call that the planner can repair. The message goes back to it as the call's result."""

    def __init__(self, message: str, guard: str | None = None) -> None:
        super().__init__(message)
        self.guard = guard


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Call:
    tool: str
    args: dict[str, Any]
    reason: str = ""
    tokens: int = 0


@dataclass(frozen=True)
class Observation:
    """A tool's result. `evidence` becomes citable; `facts` and `caveats` are stated whatever the planner does."""

    summary: str = ""
    evidence: tuple[Evidence, ...] = ()
    facts: tuple[Fact, ...] = ()
    caveats: tuple[Fact, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    value: float | None = None
    consulted: tuple[Document, ...] = ()
    # The tool's own typed result, for the rule planner.
    data: object = None

    @property
    def citable(self) -> list[Evidence]:
        return [*self.evidence, *(passage for fact in (*self.facts, *self.caveats) for passage in fact.evidence)]

    @property
    def documents(self) -> list[Document]:
        return [*(passage.document for passage in self.citable), *self.consulted]

    @property
    def text(self) -> str:
        """What a model and the trace are shown."""
        facts = [line.text for fact in (*self.facts, *self.caveats) for line in fact.lines]
        passages = [f"[{e.label}] {e.document.title} > {e.section.heading}: {e.quote}" for e in self.evidence]
        return "\n".join(filter(None, [self.summary, *facts, *passages]))


@dataclass(frozen=True)
class Exchange:
    """A call with its result; when it failed, the observation's summary is the error."""

    call: Call
    observation: Observation
    ok: bool = True


@dataclass
class Run:
    """One question's way through the loop."""

    question: Question
    view: View
    history: list[Exchange] = field(default_factory=list)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # JSON Schema. `call` validates, and raises ToolError or pydantic's ValidationError.
    parameters: dict[str, Any]
    call: Callable[[Run, dict[str, Any]], Awaitable[Observation]]
    # What the thread's status says meanwhile. It names no document.
    activity: str = "Looking it up"


A = TypeVar("A", bound=Arguments)


def tool(name: str, arguments: type[A], activity: str) -> Callable[[Callable[[Run, A], Observation]], Tool]:
    """Makes a tool of a plain function, which runs off the event loop. Its docstring is the description."""

    def decorate(function: Callable[[Run, A], Observation]) -> Tool:
        async def call(run: Run, args: dict[str, Any]) -> Observation:
            return await asyncio.to_thread(function, run, arguments.model_validate(args))

        return Tool(name, inspect.getdoc(function) or "", arguments.model_json_schema(), call, activity)

    return decorate
