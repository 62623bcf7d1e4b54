"""Reading on: "next", "show the whole section", "open 2" and "show me PROC-12", typed or clicked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.answer.compose import compose
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline, note, plain
from engine.answer.reply import Offered, Reply
from engine.answer.request import Request
from engine.answer.spans import Span, spans_of, whole
from engine.answer.stock import documents_behind
from engine.conversation.state import Conversation
from engine.documents.model import Document
from engine.routes.opening.naming import called, named_in, successor
from engine.routes.opening.parts import Part, first_part, more_to_come, readable
from engine.routes.procedure import procedure_in
from engine.search.subject import Subject
from engine.search.view import View
from engine.text.identifiers import identifiers
from engine.text.normalise import normalise

_LONGEST_REQUEST = 300
_SHORTEST_ID = 4
_MOST_CHOICES = 10
_NO_SECTION = "I have cited no section here. Ask a question, or name a document to open."

_MANNERS = re.compile(
    r"^(?:\W*\b(?:ok|okay|yes|yep|and|now|done|thanks|please|pls|(?:can|could|would) (?:you|u))\b)*[\s,.:]*"
    r"|(?:[\s,]+(?:please|pls|plz|thanks|again))*[\s.!?…]*$",
    re.IGNORECASE,
)
_VERB = r"(?:show|open|read|view|see|display|(?:pull|bring|open) up|give|send|get)(?: me| us)?"
_NEXT = re.compile(
    rf"(?:{_VERB} |tell me )?(?:the )?(?:next(?: part| page| steps?| one| bit)?|(?P<more>more)|rest(?: of it)?)"
    r"|continue|(?:go|carry|read) on|keep going|what(?:'?s| is)? next|then what",
    re.IGNORECASE,
)
_WHOLE = re.compile(
    rf"(?:{_VERB} )?(?:the |that |this )?(?:(?:whole|full|entire|complete) (?:section|thing|text|passage)|section)"
    rf"|{_VERB} (?:it all|all of it)|show(?: me| us)?|let me see",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(
    rf"(?:{_VERB} )?(?:the |that |this )?(?:whole|full|entire|complete) (?:document|doc|file|page|manual)"
    rf"|{_VERB} (?:the|that|this) (?:document|doc|file)",
    re.IGNORECASE,
)
_OTHER = re.compile(rf"{_VERB} (?:passage |number |#)?(?P<number>[1-9])", re.IGNORECASE)
_OPENS = re.compile(rf"{_VERB}:? (?P<name>.+)", re.IGNORECASE)
_KIND = r"(?:document|doc|file|procedure|manual|page|notice|bulletin)"
_AROUND_A_NAME = re.compile(rf"^(?:the )?(?:(?:whole|full) )?(?:{_KIND} )?| {_KIND}$", re.IGNORECASE)
_WITHIN = re.compile(
    r"^(section|page) (\d{1,5}) (?:of|in|from) |,? (section|page) (\d{1,5})$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Browsed:
    reply: Reply
    state: Conversation


def with_rest_noted(findings: Findings) -> Findings:
    if not findings.rest:
        return findings
    blocks = ((block, passage) for passage in findings.rest for block in passage.section.blocks)
    warns = any(block.kind == "warning" and block.text in passage.quote for block, passage in blocks)
    return replace(findings, caveats=(*findings.caveats, more_to_come(warns=warns)))


def with_ways_on(reply: Reply, findings: Findings, view: View) -> Reply:
    """Adds what can be opened from the reply: its sections, what did not fit, and the documents that it names."""
    cited = [passage for passage in findings.cited if readable(passage.document.id, view) is passage.document]
    return reply.model_copy(
        update={
            "whole": _sections(cited),
            "rest": tuple(span for passage in findings.rest for span in spans_of(passage)),
            "named": named_in(cited, view),
            "others": tuple(_with_product(other, view) for other in reply.others),
        }
    )


def _with_product(other: Offered, view: View) -> Offered:
    document = view.document(other.source)
    return other.model_copy(update={"product": view.products.label(document)}) if document else other


def open_clicked(spans: tuple[Span, ...], state: Conversation, view: View) -> Browsed:
    """A button stays under its message, and people press it twice."""
    if (opened := open_spans(spans, state, view)).reply.status != "answered":
        return opened
    if spans == state.clicked:
        return _nothing("I have just shown you that.", state)
    return replace(opened, state=opened.state.model_copy(update={"clicked": spans}))


def open_spans(spans: Sequence[Span], state: Conversation, view: View) -> Browsed:
    """It leaves the last question as it is, so that a follow-up or a pending choice still applies to that."""
    return _browsed(first_part(spans, view), state, view)


def browse(text: str, state: Conversation, view: View, *, takes_bare_names: bool = True) -> Browsed | None:
    """None for a message that asks to open nothing."""
    if len(text) > _LONGEST_REQUEST:
        return None
    said = _MANNERS.sub("", normalise(text))
    if match := _NEXT.fullmatch(said):
        spans = state.rest or (state.whole if match["more"] and not state.is_reading else ())
        return open_spans(spans, state, view) if spans else _nothing("There is no more to show.", state)
    if _WHOLE.fullmatch(said):
        return open_spans(state.whole, state, view) if state.whole else _nothing(_NO_SECTION, state)
    if _DOCUMENT.fullmatch(said):
        document = readable(state.whole[0].document, view) if state.whole else None
        return _browsed(_from_the_top(document, view), state, view) if document else _nothing(_NO_SECTION, state)
    if (match := _OTHER.fullmatch(said)) and int(match["number"]) <= len(state.others):
        return open_spans([state.others[int(match["number"]) - 1]], state, view)
    if (match := _OPENS.fullmatch(said)) and (browsed := _open_named(match["name"], text, state, view)):
        return browsed
    return _open_bare(said, text, state, view) if takes_bare_names else None


def reads_on(text: str, state: Conversation) -> bool:
    """Whether the message asks for more of the last reply, and there is more."""
    said = _MANNERS.sub("", normalise(text[:_LONGEST_REQUEST]))
    return bool((state.rest and _NEXT.fullmatch(said)) or (state.whole and _WHOLE.fullmatch(said)))


def opens_something(text: str, state: Conversation, view: View) -> bool:
    browsed = browse(text, state, view, takes_bare_names=False)
    return browsed is not None and browsed.reply.status != "smalltalk"


def _sections(cited: Sequence[Evidence]) -> tuple[Span, ...]:
    """The best document first, and each one's sections in their own order."""
    documents = list(dict.fromkeys(passage.document.id for passage in sorted(cited, key=lambda p: p.aside)))
    ordered = sorted(cited, key=lambda passage: (documents.index(passage.document.id), passage.section.number))
    return tuple(dict.fromkeys(whole(passage.document, passage.section) for passage in ordered))


def _browsed(part: Part, state: Conversation, view: View) -> Browsed:
    reply = with_ways_on(compose(Request(""), part.findings, [], view.products), part.findings, view)
    reply = reply.model_copy(update={"rest": part.rest, "opened": True})
    if reply.status != "answered":
        return Browsed(reply, state)
    place = {"whole": reply.whole, "rest": reply.rest, "is_reading": True, "reply_id": state.reply_id or reply.id}
    place["clicked"] = ()
    if reply.named:
        place["others"] = tuple(offered.span for offered in reply.named)
    return Browsed(reply, state.model_copy(update=place))


def _nothing(text: str, state: Conversation) -> Browsed:
    return Browsed(compose(Request(""), Findings("smalltalk", facts=(Fact((plain(text),)),)), []), state)


def _from_the_top(document: Document, view: View) -> Part:
    return first_part([whole(document, first, onward=True) for first in document.sections[:1]], view, document.title)


def _open_bare(name: str, text: str, state: Conversation, view: View) -> Browsed | None:
    """A name alone may also be a detail for the last question, or a topic. It opens what it can only mean."""
    if (products := view.products.named_in(name)) and not view.products.without(products, name):
        return None if state.request.text else _about_what(products, view)
    found = called(name, view.documents) or called(name, view.superseded)
    if len(found) != 1:
        return None
    if name.casefold() != found[0].file.casefold():
        may_be_a_detail = state.awaits or (state.request.text and " " not in name and "." not in name)
        # In a thread, "O2?" asks of the oxygen sensor, and a document's id is longer.
        is_an_id = identifiers(name) and not (may_be_a_detail and len(name) < _SHORTEST_ID)
        is_meant = is_an_id or (_about(found, state.request.products, view) and not may_be_a_detail)
        if not is_meant:
            return None
    return _open_document(found[0], None, text, state, view)


def _about_what(products: tuple[str, ...], view: View) -> Browsed:
    """A product's name alone opens no manual. The next question is taken to be about it."""
    asking = Fact((plain(f"What would you like to know about {' and '.join(products)}?"),))
    findings = Findings("smalltalk", facts=(asking,), consulted=documents_behind(products, view))
    reply = compose(Request(""), findings, [])
    return Browsed(reply, Conversation(request=Request("", products), reply_id=reply.id))


def _open_named(name: str, text: str, state: Conversation, view: View) -> Browsed | None:
    place = _WITHIN.search(name)
    within = ((place[1] or place[3]).casefold(), int(place[2] or place[4])) if place else None
    found = _documents(name, state, view)
    if found or not within:
        within = None
    else:
        found = _documents(_WITHIN.sub("", name), state, view)
    if len(found) == 1:
        return _open_document(found[0], within, text, state, view)
    if not found or len(found) > _MOST_CHOICES:
        return None
    which = Fact((headline("Which document do you mean?"),))
    asking = Findings("clarify", facts=(which,), options=tuple(d.file for d in found), consulted=tuple(found))
    reply = compose(Request(normalise(text)), asking, [])
    return Browsed(reply, Conversation(request=Request("", state.request.products), reply_id=reply.id))


def _documents(name: str, state: Conversation, view: View) -> list[Document]:
    for spelling in dict.fromkeys([name, re.sub(r"(?i)^the ", "", name), _AROUND_A_NAME.sub("", name)]):
        if found := called(spelling, view.documents) or called(spelling, view.superseded):
            return found if len(found) == 1 else _about(found, state.request.products, view) or found
    return []


def _about(documents: list[Document], products: Sequence[str], view: View) -> list[Document]:
    """Those that apply to any of the products."""
    return [d for d in documents if not products or not (own := view.products.of(d)) or set(own) & set(products)]


def _open_document(
    document: Document, within: tuple[str, int] | None, text: str, state: Conversation, view: View
) -> Browsed | None:
    current = view.document(document.id) or successor(document, view)
    if current is None:
        return None
    if current is not document:
        part = _from_the_top(current, view)
        told = Fact((note(f"{document.id} is superseded. This is the document that replaces it."),))
        part = replace(part, findings=replace(part.findings, facts=(told, *part.findings.facts), consulted=(document,)))
    else:
        part = _from_within(document, *within, view) if within else _from_the_top(document, view)
    own = tuple(view.products.of(current))
    products = own if len(own) == 1 else tuple(p for p in state.request.products if not own or p in own)
    place = Subject(words="", document=current.id, section=1)
    procedure = procedure_in(part.findings.cited)
    shown = tuple(span for passage in part.findings.cited for span in spans_of(passage))
    opened = Request(normalise(text), products, place, procedure=procedure, shown=shown, borrowed_from=(current.id,))
    browsed = _browsed(part, Conversation(request=opened), view)
    return browsed if browsed.reply.status == "answered" else replace(browsed, state=state)


def _from_within(document: Document, unit: str, number: int, view: View) -> Part:
    for section in document.sections:
        if unit == "section" and section.number == number:
            return first_part([whole(document, section)], view)
        start = 0
        for block in section.blocks if unit == "page" else ():
            if number in (block.page, *(block.table.row_pages if block.table else ())):
                return first_part([whole(document, section, onward=True).model_copy(update={"start": start})], view)
            start += len(block.full_text) + 1
    told = Fact((plain(f"I have no text for {unit} {number} of {document.id}."),))
    return Part(Findings("smalltalk", facts=(told,), consulted=(document,)))
