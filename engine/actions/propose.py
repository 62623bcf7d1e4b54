"""Turns a draft into a proposal that the requester can confirm. This is all that a planner can do about an action."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from engine.actions.action import Action, Move, Proposal
from engine.actions.lookup import look_up
from engine.actions.machine import within_limit
from engine.actions.request import asks_for_a_share
from engine.actions.settings import ActionSettings, Declared
from engine.agent.tool import Arguments, Observation, Run, Tool, ToolError, tool
from engine.answer.draft import Draft, Item
from engine.answer.findings import Fact, Findings
from engine.answer.lines import Line, headline, note, plain, quoted
from engine.answer.surroundings import clipped
from engine.documents.library import Library
from engine.documents.model import Document
from engine.search.view import View
from engine.text.identifiers import identifier_pattern

MOST_UNITS = 999
LONGEST_KEY = 64
LONGEST_NOTE = 300
_MOST_CHOICES = 10


@dataclass(frozen=True)
class Offer:
    """A reply about an action. Its proposal and its moves take effect when the reply is saved."""

    findings: Findings
    draft: Draft | None = None
    proposal: Proposal | None = None
    moves: tuple[tuple[Action, Move], ...] = ()


def propose(draft: Draft, declared: Declared, view: View, library: Library) -> Offer:
    settings = declared[draft.name]
    if not settings.permits(view.groups):
        return _decline(f"You are not in a group that may do this: {settings.title}.")
    if draft.is_partial:
        return _decline(f"{_whole_only(settings)} Ask again with the number alone, or ask a supervisor.")
    if any(item.quantity is not None and not 0 < item.quantity <= MOST_UNITS for item in draft.items):
        return _decline(f"Ask for 1 to {MOST_UNITS} at a time.")
    if any(len(item.key) > LONGEST_KEY for item in draft.items) or len(draft.note + draft.unread) > LONGEST_NOTE:
        return _decline(f"That is too long. A number has at most {LONGEST_KEY} characters, and a note {LONGEST_NOTE}.")
    if len(draft.items) != 1:
        return _which(draft, settings, view)
    offer, [item] = _offer(draft, settings, view, library), draft.items
    if offer.proposal is None:
        return offer
    if item.quantity is None:
        return _ask(draft, view, [headline(f"{settings.title}: how many {item.key}? Give me a number.")])
    if draft.unread:
        lines = [
            headline(f"I did not understand “{draft.unread}”."),
            plain(_whole_only(settings) if settings.once and settings.amount else ""),
            plain(f"Do you mean this? {offer.proposal.wording}. Your other words would only go with it as a note."),
        ]
        return _ask(draft, view, lines, [f"Yes, {label(item, settings)}"])
    return offer


def label(item: Item, settings: ActionSettings) -> str:
    return item.key if settings.once or item.quantity is None else f"{item.quantity} × {item.key}"


def _whole_only(settings: ActionSettings) -> str:
    return f"I can only {settings.verbs[0]} the whole amount, never a part of it."


def _which(draft: Draft, settings: ActionSettings, view: View) -> Offer:
    draft = draft.model_copy(update={"items": draft.items if len(draft.items) <= _MOST_CHOICES else ()})
    if draft.is_a_list:
        hint = "I take one at a time."
    else:
        hint = (
            "Give me its number." if settings.once else "Give me its number, or say what it is and for which product."
        )
    lines = [headline(f"{settings.title}: which one?"), plain(hint)]
    if not draft.items and draft.unread:
        lines.insert(1, plain(f"I found no number for “{clipped(draft.unread, 100)}”."))
    differ = len({item.quantity for item in draft.items}) > 1
    return _ask(draft, view, lines, [label(item, settings) if differ else item.key for item in draft.items])


def _ask(draft: Draft, view: View, lines: Sequence[Line], options: Sequence[str] = ()) -> Offer:
    facts = (Fact(tuple(line for line in lines if line.text)),)
    return Offer(Findings("clarify", facts=facts, options=tuple(options), consulted=_sources(draft, view)), draft)


def _sources(draft: Draft, view: View) -> tuple[Document, ...]:
    return tuple(filter(None, (view.document(item.document) for item in draft.items)))


def _offer(draft: Draft, settings: ActionSettings, view: View, library: Library) -> Offer:
    [item] = draft.items
    entry, quantity = look_up(settings, item.key, library), item.quantity or 1
    table = view.document(settings.table or "")
    consulted = (*_sources(draft, view), *filter(None, [table]))
    # Someone who may not read the table learns nothing of it here, not even whether it holds the key.
    seen = entry if table else None
    if table and not entry:
        missing = Fact((plain(f"{item.key} is not on record in {table.title}. Check the number."),))
        awaiting = draft.model_copy(update={"items": (), "quantity": item.quantity, "unread": ""})
        return Offer(Findings("not_found", facts=(missing,), consulted=consulted), awaiting)
    if seen and seen.already_done:
        done = headline(f"Nothing to do: the records show that this was already done for {seen.key}.")
        return Offer(Findings("answered", facts=(Fact((done,), (seen.evidence,)),), consulted=consulted))
    proposal = Proposal(
        id=f"a-{secrets.token_hex(6)}",
        name=draft.name,
        title=settings.title,
        key=seen.key if seen else item.key,
        quantity=quantity,
        is_counted=not settings.once,
        note=draft.note,
        amount=entry.amount * quantity if entry and entry.amount else None,
        currency=settings.currency,
        table=settings.table,
        documents=tuple(document.id for document in _sources(draft, view)),
    )
    lines = [headline(proposal.wording), *([plain(f"Note: {draft.note}")] if draft.note else [])]
    lines += [
        plain(f"Check that it fits: the {name}'s own documents do not name {item.key}.") for name in draft.misfits
    ]
    if seen:
        lines += [plain(f"Amount: {proposal.amount_text}."), *quoted(seen.evidence.quote)]
        then = "It then runs at once." if within_limit(proposal, settings) else "A supervisor must then approve it."
    else:
        # Whether it is within the limit would tell of the amount.
        then = "Above the limit, a supervisor must then approve it."
    findings = Findings(
        "awaiting_approval",
        facts=(Fact(tuple(lines), (seen.evidence,) if seen else ()),),
        caveats=(Fact((note(f"Nothing happens until you confirm. {then}"),)),),
        consulted=consulted,
    )
    return Offer(findings, draft.model_copy(update={"stored": (proposal.id,), "replaces": None}), proposal)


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
        key, settings = identifier_pattern(arguments.key), permitted[arguments.action]
        shown = [p.document for e in run.history for p in e.observation.citable if key.search(p.quote)]
        typed = key.search(run.question.text) is not None
        if not arguments.key.strip() or not (typed or shown):
            raise ToolError("The key must come from the question or an earlier result.", guard="unseen_identifier")
        quantity = 1 if settings.once else arguments.quantity
        item = Item(key=arguments.key.upper(), quantity=quantity, document="" if typed else shown[0].id)
        draft = Draft(name=arguments.action, items=(item,), is_partial=asks_for_a_share(run.question.text, settings))
        offer = propose(draft, permitted, view, library)
        found = offer.findings
        return Observation(facts=found.facts, caveats=found.caveats, consulted=found.consulted, data=offer)

    call.__doc__ = f"Propose an action, only if the asker asked for it; they must then confirm it. Actions: {choices}."
    return tool("propose_action", Propose, "Preparing a request")(call) if permitted else None
