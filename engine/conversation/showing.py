"""Pictures on request: "show the page", "show figure 3" and "show me the wiring diagram", typed or clicked."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from engine.answer.compose import compose
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline, plain
from engine.answer.picture import Picture
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.answer.stock import WHICH_PRODUCT, documents_behind
from engine.conversation.attached import Answer
from engine.conversation.message import Message
from engine.conversation.state import Conversation
from engine.conversation.turn import Turn
from engine.pictures.finding import Found, Wanted, find_figures, wanted_in
from engine.pictures.offers import THE_PAGE, picture_of, pictures_for
from engine.request.utterance import read_utterance
from engine.search.view import View
from engine.text.normalise import normalise

_THE_PAGE = re.compile(
    r"\W*(?:(?:ok|please|(?:can|could) (?:you|i))\W+)*"
    r"(?:show|see|send)(?: me)? (?:the|that|this) pages?(?:\W+please)?\W*",
    re.IGNORECASE,
)
# The same words for one that they may not read.
_GONE = "That document has changed, or is not one that you can read. Please ask again."
_NO_PAGE = "I have cited no page of a PDF here. Ask a question first."
_MOST_OTHERS = 3
_MOST_CHOICES = 10


async def answer_or_show(message: Message, state: Conversation, *, view: View, answer: Answer) -> Turn:
    if turn := await asyncio.to_thread(_shown, message, state, view):
        return turn
    turn = await answer(message, state)
    offered = await asyncio.to_thread(pictures_for, turn.reply.citations, view)
    kept = turn.state.model_copy(update={"can_show": offered}) if turn.reply.citations else turn.state
    return replace(turn, reply=turn.reply.model_copy(update={"can_show": offered}), state=kept)


def asks_to_see(text: str, state: Conversation, view: View) -> bool:
    return _shown(Message(text, "", view.groups, ""), state, view) is not None


def _shown(message: Message, state: Conversation, view: View) -> Turn | None:
    if message.opens or message.request:
        return None
    text = normalise(message.text[:1000])
    if message.shows:
        return _sending(message, message.shows, (), state, view)
    if _THE_PAGE.fullmatch(text):
        page = next((picture for picture in state.can_show if picture.name == THE_PAGE), None)
        return _sending(message, page, (), state, view) if page else Turn(message, _saying(_NO_PAGE, message), state)
    pending = wanted_in(state.request.text, view) if state.awaits == "product" else None
    if not (wanted := wanted_in(text, view)) and not pending:
        return None
    said = read_utterance(text, view, state.options or state.request.products)
    if wanted is None and not (said.products and not said.words_beyond("detail", "correction")):
        return None
    return _figure(message, wanted or pending, said.products, state, view)


def _figure(
    message: Message, wanted: Wanted | None, products: Sequence[str], state: Conversation, view: View
) -> Turn | None:
    assert wanted is not None
    offered = [picture for picture in state.can_show if not picture.name.startswith(THE_PAGE)]
    meant = [picture for picture in offered if not wanted.label or picture.name.casefold() == f"figure {wanted.label}"]
    if meant and not wanted.topics and not products:
        return _sending(message, meant[0], meant[1:], state, view)
    found = find_figures(wanted, products or state.request.products, view)
    if wanted.label and not wanted.topics and not products:
        # A number means something only within one document.
        read = {span.document for span in state.whole}
        found = [each for each in found if each.document.id in read] or found
    if not found:
        return None
    if not (products or state.request.products) and len(choices := _products_of(found, view)) > 1:
        return _which_product(message, choices, view)
    # Offers go wherever the reply goes, so they have its readers.
    best, *others = [each for each in found if each.document.access == found[0].document.access]
    pictures = [picture_of(each.figure, each.document, view) for each in (best, *others[:_MOST_OTHERS])]
    if state.awaits == "product" and wanted_in(state.request.text, view):
        state = Conversation(request=Request("", tuple(products)))
    return _sending(message, pictures[0], pictures[1:], state, view)


def _products_of(found: Sequence[Found], view: View) -> list[str]:
    """Those that have a figure about as good as the best, unless one figure serves them all."""
    close = [each for each in found if each.score >= found[0].score - 1]
    owners = [view.products.named_in(each.figure.caption) or view.products.of(each.document) for each in close]
    return sorted({name for names in owners for name in names}) if len(set(owners)) > 1 and all(owners) else []


def _which_product(message: Message, products: Sequence[str], view: View) -> Turn:
    options, request = tuple(products[:_MOST_CHOICES]), Request(normalise(message.text))
    findings = Findings("clarify", facts=(WHICH_PRODUCT,), options=options, consulted=documents_behind(options, view))
    reply = compose(request, findings, []).model_copy(update={"message": message.text})
    return Turn(message, reply, Conversation(request=request, awaits="product", options=options, reply_id=reply.id))


def _sending(message: Message, picture: Picture, others: Sequence[Picture], state: Conversation, view: View) -> Turn:
    """The document is looked up again through this person's view. A pending question stays pending."""
    document = view.document(picture.source)
    digests = (
        (view.fingerprints.get(document.file), *(figure.digest for figure in document.figures)) if document else ()
    )
    section = document.section(picture.section) if document else None
    if document is None or section is None or picture.digest not in digests:
        return Turn(message, _saying(_GONE, message), state)
    pages = f"Page{'s' * (len(picture.pages) > 1)} {', '.join(map(str, picture.pages))}" if picture.pages else "Picture"
    quote = picture.quote if picture.name.startswith(THE_PAGE) or picture.quote in section.text else ""
    evidence = Evidence(document, section, quote, page=next(iter(picture.pages), None))
    others = [other for other in others if view.document(other.source)]
    behind = tuple(filter(None, (view.document(other.source) for other in others)))
    findings = Findings("answered", facts=(Fact((headline(picture.caption or pages),), (evidence,)),), consulted=behind)
    reply = compose(Request(""), findings, [], view.products)
    sent = {"message": message.text, "pictures": (picture,), "can_show": tuple(others), "opened": True}
    return Turn(
        message, reply.model_copy(update=sent), state.model_copy(update={"reply_id": state.reply_id or reply.id})
    )


def _saying(text: str, message: Message) -> Reply:
    reply = compose(Request(""), Findings("smalltalk", facts=(Fact((plain(text),)),)), [])
    return reply.model_copy(update={"message": message.text})
