"""Turns a request into a proposal that the requester can confirm. This is all that a planner can do about an action."""

import secrets
from dataclasses import dataclass

from pydantic import Field

from engine.actions.action import Proposal
from engine.actions.lookup import look_up
from engine.actions.machine import within_limit
from engine.actions.request import Request
from engine.actions.settings import ActionSettings, Declared
from engine.agent.tool import Arguments, Observation, Run, Tool, ToolError, tool
from engine.answer.findings import Fact, Findings
from engine.answer.lines import headline, note, plain
from engine.documents.library import Library
from engine.search.view import View
from engine.text.identifiers import identifier_pattern

MOST_UNITS = 999
_LONGEST_KEY = 64
_MOST_CHOICES = 10


@dataclass(frozen=True)
class Offer:
    findings: Findings
    proposal: Proposal | None = None


def propose(request: Request, declared: Declared, view: View, library: Library) -> Offer:
    settings = declared[request.name]
    if not settings.permits(view.groups):
        return _decline(f"You are not in a group that may do this: {settings.title}.")
    if len(request.keys) != 1:
        asking = Fact((headline(f"{settings.title}: which one? Give me one number at a time."),))
        options = request.keys[:_MOST_CHOICES]
        return Offer(Findings("clarify", facts=(asking,), awaits="detail", options=options, consulted=request.sources))
    if not 0 < request.quantity <= MOST_UNITS or len(request.keys[0]) > _LONGEST_KEY:
        return _decline(f"Ask for 1 to {MOST_UNITS} at a time, by a number of at most {_LONGEST_KEY} characters.")
    return _offer(request, settings, view, library)


def _offer(request: Request, settings: ActionSettings, view: View, library: Library) -> Offer:
    entry = look_up(settings, request.keys[0], library)
    table = view.document(settings.table or "")
    # Someone who may not read the table learns nothing of it here, not even whether it holds the key.
    seen = entry if table else None
    if seen and seen.already_done:
        done = Fact(
            (headline(f"Nothing to do: the records show that this was already done for {seen.key}."),), (seen.evidence,)
        )
        return Offer(Findings("answered", facts=(done,)))
    proposal = Proposal(
        id=f"a-{secrets.token_hex(6)}",
        name=request.name,
        title=settings.title,
        key=seen.key if seen else request.keys[0].upper(),
        quantity=request.quantity,
        amount=entry.amount * request.quantity if entry and entry.amount else None,
        currency=settings.currency,
        table=settings.table,
        documents=tuple(document.id for document in request.sources),
    )
    lines = [headline(proposal.wording)]
    if table:
        lines.append(plain(f"Amount: {proposal.amount_text}."))
    # Whether it is within the limit would tell of the amount.
    if not table:
        then = "Above the limit, a supervisor must then approve it."
    else:
        then = "It then runs at once." if within_limit(proposal, settings) else "A supervisor must then approve it."
    next_step = note(f"Nothing happens until you confirm. {then}")
    findings = Findings(
        "awaiting_approval",
        facts=(Fact(tuple(lines), (seen.evidence,) if seen else ()),),
        caveats=(Fact((next_step,)),),
        consulted=(*request.sources, *filter(None, [table])),
    )
    return Offer(findings, proposal)


def _decline(text: str) -> Offer:
    return Offer(Findings("not_found", facts=(Fact((plain(text),)),)))


class Propose(Arguments):
    action: str
    key: str = Field(description="The identifier to act on, from the question or an earlier result.")
    quantity: int = 1


def proposing_tool(declared: Declared, view: View, library: Library) -> Tool | None:
    """The `propose_action` tool, if this reader may use any action. Its observation's `data` is the Offer."""
    permitted = {name: settings for name, settings in declared.items() if settings.permits(view.groups)}
    choices = "; ".join(f"{name} ({settings.title})" for name, settings in permitted.items())

    def call(run: Run, arguments: Propose) -> Observation:
        if arguments.action not in permitted:
            raise ToolError(f"There is no action {arguments.action!r}. The actions are: {choices}.")
        if any(isinstance(exchange.observation.data, Offer) for exchange in run.history):
            raise ToolError("One action is already proposed. Finish now.")
        key = identifier_pattern(arguments.key)
        shown = [p.document for e in run.history for p in e.observation.citable if key.search(p.quote)]
        typed = key.search(run.question.text) is not None
        if not arguments.key.strip() or not (typed or shown):
            raise ToolError("The key must come from the question or an earlier result.", guard="unseen_identifier")
        quantity = 1 if permitted[arguments.action].once else arguments.quantity
        request = Request(arguments.action, (arguments.key,), quantity, () if typed else tuple(shown[:1]))
        offer = propose(request, permitted, view, library)
        found = offer.findings
        return Observation(facts=found.facts, caveats=found.caveats, consulted=found.consulted, data=offer)

    call.__doc__ = f"Propose an action, only if the asker asked for it; they must then confirm it. Actions: {choices}."
    return tool("propose_action", Propose, "Preparing a request")(call) if permitted else None
