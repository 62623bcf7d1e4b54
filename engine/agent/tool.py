"""What a tool is: typed arguments, and a function that gets the reader's view from a context no planner can touch."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from engine.answer.findings import Evidence, Fact, Findings, Verdict
from engine.answer.request import Request
from engine.documents.model import Document
from engine.search.view import View
from engine.text.normalise import fold

MAX_STEPS = 6
_LONGEST_TITLE = 80
_MOST_PRODUCTS = 6


class ToolError(Exception):
    """A call that the planner can repair. The message goes back to it as the call's result."""

    def __init__(self, message: str, guard: str | None = None, consulted: tuple[Document, ...] = ()) -> None:
        super().__init__(message)
        self.guard = guard
        # Whose words the message holds.
        self.consulted = consulted


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Call:
    tool: str
    args: dict[str, Any]
    reason: str = ""
    tokens: int = 0
    # Why the planner's reply could not be read as a call. The loop sends it back, and runs nothing.
    fault: str = ""

    @property
    def signature(self) -> str:
        """What two spellings of the same call share."""
        given = {name: value for name, value in self.args.items() if value not in (None, [], "")}
        return fold(json.dumps([self.tool, given, self.fault], sort_keys=True, ensure_ascii=False, default=str))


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
    # From here on the run has only these tools, the essential ones and `finish`. A later result cannot widen it.
    allowed_tools: frozenset[str] | None = None
    # The name and version of the skill that this result loaded, for the trace.
    skill: str | None = None

    @property
    def citable(self) -> list[Evidence]:
        return [*self.evidence, *(passage for fact in (*self.facts, *self.caveats) for passage in fact.evidence)]

    @property
    def documents(self) -> list[Document]:
        return [*(passage.document for passage in self.citable), *self.consulted]

    @property
    def text(self) -> str:
        """What a model and the trace are shown."""
        facts = map(_with_labels, (*self.facts, *self.caveats))
        return "\n".join(filter(None, [self.summary, *facts, *listed(self.evidence)]))


def listed(evidence: Iterable[Evidence]) -> Iterator[str]:
    """Each passage under its label and place. Words that were given before are only pointed to."""
    given: dict[str, str] = {}
    for e in evidence:
        place = " > ".join(dict.fromkeys([e.document.title[:_LONGEST_TITLE], *e.section.path[-2:]]))
        products = f" (for {', '.join(e.products)})" if 0 < len(e.products) <= _MOST_PRODUCTS else ""
        same = given.get(e.quote)
        words = e.quote if same is None else "(as above)" if same == e.label else f"(the same words as {same})"
        given.setdefault(e.quote, e.label)
        yield f"[{e.label}] {place}{products}:\n{words}"


def _with_labels(fact: Fact) -> str:
    labels = dict.fromkeys(f" [{passage.label}]" for passage in fact.evidence)
    return "\n".join(line.text for line in fact.lines) + "".join(labels)


@dataclass(frozen=True)
class Exchange:
    """A call with its result; when it failed, the observation's summary is the error."""

    call: Call
    observation: Observation
    ok: bool = True
    guard: str | None = None


@dataclass
class Run:
    """One question's way through the loop."""

    question: Request
    view: View
    history: list[Exchange] = field(default_factory=list)
    # What a model is shown before its first step.
    given: Observation = Observation()
    # The asker's own messages in the thread, for a model's run.
    typed: str = ""
    # What the rules would reply, which a model may accept.
    offer: Findings | None = None
    is_accepted: bool = False

    @property
    def steps_left(self) -> int:
        return MAX_STEPS - len(self.history)

    @property
    def results(self) -> list[Observation]:
        """Of the calls that worked. An error may echo what a planner made up, so it vouches for nothing."""
        return [self.given, *(exchange.observation for exchange in self.history if exchange.ok)]

    def made(self, call: Call) -> Exchange | None:
        """The same call from earlier. A refused one does not count once a later result may have mended it."""
        mended = False
        for earlier in reversed(self.history):
            if earlier.call.signature == call.signature and (earlier.ok or not mended):
                return earlier
            mended |= earlier.ok
        return None


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # JSON Schema. `call` validates, and raises ToolError or pydantic's ValidationError.
    parameters: dict[str, Any]
    call: Callable[[Run, dict[str, Any]], Awaitable[Observation]]
    # What the thread's status says meanwhile. It names no document.
    activity: str = "Looking it up"
    # Arguments that are prose, or that the tool checks itself. In all others, an identifier must come from the
    # question or an earlier result, and be of the kind that the argument's name says.
    free_text: Collection[str] = ()
    # No result's `allowed_tools` takes it away.
    essential: bool = False


A = TypeVar("A", bound=Arguments)


def tool(
    name: str, arguments: type[A], activity: str, *, free_text: Collection[str] = (), essential: bool = False
) -> Callable[[Callable[[Run, A], Observation]], Tool]:
    """Makes a tool of a plain function, which runs off the event loop. Its docstring is the description."""

    def decorate(function: Callable[[Run, A], Observation]) -> Tool:
        async def call(run: Run, args: dict[str, Any]) -> Observation:
            return await asyncio.to_thread(function, run, arguments.model_validate(args))

        description = inspect.getdoc(function) or ""
        return Tool(name, description, arguments.model_json_schema(), call, activity, free_text, essential)

    return decorate
