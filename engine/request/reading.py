"""Reads a message in the light of its thread, and gives the requests that it may be, likeliest first."""

import re
from dataclasses import replace

from engine.answer.request import Request
from engine.recalls.mixed_lists import with_guesses
from engine.request.classifier import own_words
from engine.request.details import with_detail
from engine.request.intent import with_intent, with_numbers
from engine.request.recall_checks import edited_check, same_check_of
from engine.request.thread import Thread, about, following
from engine.request.utterance import PRONOUN, Utterance, read_utterance, reads_as_question, replaced
from engine.search.view import View
from engine.tables.editing import about_part, edit_query
from engine.text.english import COUNTS, ORDINALS, number_of
from engine.text.identifiers import identifier_key, shape

_STEP = re.compile(
    rf"\bste?p ?(?:no\.? |number |#)?([1-9]\d{{0,2}}|{'|'.join(COUNTS)})\b"
    rf"|\b({'|'.join(ORDINALS)}|last|final|\d{{1,3}}(?:st|nd|rd|th)) step\b",
    re.IGNORECASE,
)
_PAST_A_STEP = re.compile(r"\bafter step|\d\b.*\b(?:next|now what|then what)\b", re.IGNORECASE)
_ANOTHER_STEP = re.compile(r"(?:and |what about |now )?([1-9]\d?)\W*", re.IGNORECASE)
_NEW_SYMPTOM = re.compile(r"\bnow (?!what)\w+ \w", re.IGNORECASE)
_OF_A_PART = {"price": "price of {}", "stock": "how many {} in stock"}
_SURELY_OF_A_TABLE = 0.9


def read_alone(text: str, view: View) -> Request:
    """A message that opens a thread."""
    return _alone(read_utterance(text, view), view)


def read(said: Utterance, thread: Thread, view: View) -> list[Request]:
    """The next is for when one finds nothing, or would clear a serial on a product that was only assumed. Blocks."""
    return [with_guesses(request, thread.request, said.text, view) for request in _read(said, thread, view)]


def _read(said: Utterance, thread: Thread, view: View) -> list[Request]:
    if thread.request.intent == "unread":
        thread = thread.model_copy(update={"request": with_intent(thread.request, view)})
    last = thread.request
    of_the_part = _of_the_part(said, last, view)
    if of_the_part and said.act in _OF_A_PART and of_the_part.intent != "search":
        return [of_the_part]
    stays = said.tie != "other" or (thread.awaits == "product" and said.gives_detail and last.intent == "search")
    if edited := edited_check(said, thread, view) or (stays and _edited(said, thread, view)):
        unassumed = edited.assumes_product and edited.intent == "recall"
        found = [edited, replace(about(edited, (), view), assumes_product=False)] if unassumed else [edited]
        # Words that may bear on an all-clear must not delay the news that a unit is recalled.
        same = same_check_of(said, thread, view) if edited.intent == "recall" and unassumed else None
        return [same, *found] if same else found
    alone = _alone(said, view)
    if said.tie == "other":
        return [alone]
    # A backstop: after an Affected verdict, "it" is that unit.
    is_of_the_unit = bool((last.check or last).affected and PRONOUN.search(said.text))
    place = last.subject and last.subject.model_copy(update={"words": ""})
    is_whole = last.intent == "recall" and said.products and said.asks_its_own and not PRONOUN.search(said.text)
    # A name that settled nothing must not cost the pending question.
    is_a_reply = thread.awaits == "product" and len(said.text.split()) <= 2 and not reads_as_question(said.text)
    leans = last.text and (said.leans_on_thread or is_of_the_unit or is_a_reply) and not is_whole
    is_of_found_products = bool(last.products) and all(map(view.products.is_discovered, last.products))
    part = last.part[0] if leans and last.part and not (last.query or said.identifiers or said.products) else ""
    if part and alone.query and (query := about_part(alone.query, part, view)):
        found = [replace(following(last, said.text), intent=alone.intent, query=query)]
    elif leans and alone.intent in ("search", "follow"):
        found = [_on_the_subject(said, alone, last, view)]
    elif leans and alone.query and not last.query and alone.table_chance < _SURELY_OF_A_TABLE:
        # After a recall check, "labour time?" is not the total of all claims' hours.
        found = [_on_the_subject(said, replace(alone, intent="search"), last, view), alone]
    elif said.products or alone.query or (alone.identifiers and not is_of_found_products):
        found = [alone]
    elif not last.products:
        found = [replace(alone, subject=place)]
    else:
        assumed = about(replace(alone, subject=place, assumes_product=True, edit=None), last.products, view)
        found = [with_intent(assumed, view, asks_if_recalled=said.act == "recall"), alone]
    return [of_the_part, *found] if of_the_part else found


def _alone(said: Utterance, view: View) -> Request:
    return with_intent(Request(said.text, said.products), view, asks_if_recalled=said.act == "recall")


def _edited(said: Utterance, thread: Thread, view: View) -> Request | None:
    if not (last := thread.request).text:
        return None
    if last.query and not said.serials and (query := edit_query(last.query, said.text, view)):
        asked = replace(following(last, said.text), query=query, products=said.products or last.products)
        if query in last.query.choices.values():
            asked = replace(asked, edit="detail")
        return replace(asked, intent="list" if query.operation == "list" else "calculate")
    return _of_the_procedure(said, last, view) or with_detail(said, thread, view) or _next_cause(said, thread, view)


def _of_the_procedure(said: Utterance, last: Request, view: View) -> Request | None:
    if not last.procedure or said.identifiers or said.serials or not set(said.products) <= set(last.products):
        return None
    asked = following(last, said.text)
    known = set(own_words(last.in_full))
    reached = last.step if last.intent == "step" else _step_in(last.text)
    if step := _step_in(said.text):
        is_of_another = said.tie == "new" and len(set(own_words(_STEP.sub("", said.text))) - known) > 1
        is_past = step > 0 and said.act == "onward" and _PAST_A_STEP.search(said.text) is not None
        return None if is_of_another else replace(asked, intent="step", step=step + is_past)
    if reached and (number := _ANOTHER_STEP.fullmatch(said.text)):
        return replace(asked, intent="step", step=int(number[1]))
    if said.act == "onward" and reached > 0:
        return replace(asked, intent="step", step=reached + 1)
    if said.act in ("tools", "warnings") and not any(map(view.knows_word, set(said.words_beyond(said.act)) - known)):
        return replace(asked, intent=said.act)
    return None


def _step_in(text: str) -> int:
    """From 1, with -1 for the last and 0 for none."""
    return (number_of(step[1] or step[2]) or -1) if (step := _STEP.search(text)) else 0


def _next_cause(said: Utterance, thread: Thread, view: View) -> Request | None:
    last = thread.request
    is_same_fault = set(said.products) <= set(last.products) and set(said.identifiers) <= set(last.identifiers)
    was_a_remedy = last.shown and last.intent in ("search", "follow", "next cause")
    was_a_remedy = was_a_remedy and not view.understand(last.text).wants.is_a_measure
    has_failed = said.act == "tried" or (said.act == "onward" and last.intent == "next cause")
    has_failed &= not _NEW_SYMPTOM.search(said.text)
    if has_failed and said.tie == "follows" and is_same_fault and was_a_remedy and not said.serials:
        step, outcome = (
            last.step + 1 if last.intent == "next cause" else 1,
            " ".join(said.words_beyond("tried", "onward")),
        )
        return replace(last, intent="next cause", step=step, outcome=outcome, edit="follow-up")
    return None


def _on_the_subject(said: Utterance, alone: Request, last: Request, view: View) -> Request:
    """Search is given the new words alone, and weighs the earlier ones itself."""
    shapes = {shape(identifier_key(name)) for name in said.identifiers}
    outdated = [name for name in last.identifiers if shape(identifier_key(name)) in shapes]
    earlier = replaced(last.text, (*outdated, *last.serials), "")
    if last.intent == "recall" and last.serials and (notice := last.subject and view.document(last.subject.document)):
        # "Who pays?" asks of the notice. The check's own words would only find its serials again.
        earlier, last = notice.title, replace(last, borrowed_from=(*last.borrowed_from, notice.id))
    before = own_words(view.products.without(view.products.names, last.text))
    is_bare = len(said.words) == len(before) == 1 and not (said.asks_its_own or PRONOUN.search(said.text))
    asked = following(replace(last, text=earlier), said.text, is_bare=is_bare)
    asked = replace(asked, intent=alone.intent, check=last if last.intent == "recall" else last.check)
    if said.products and said.products != last.products:
        assert asked.subject is not None
        elsewhere = asked.subject.model_copy(update={"document": "", "section": 0})
        asked = replace(asked, subject=elsewhere, part=None, procedure=(), check=None, assumes_product=False)
    products = said.products or last.products
    return with_numbers(about(asked, products, view, () if products else last.unknown), view)


def _of_the_part(said: Utterance, last: Request, view: View) -> Request | None:
    """ "How many of those do we have?" is about the thread's part, if records or notices can answer for it."""
    pronoun = PRONOUN.search(said.text)
    if not last.part or said.products or said.identifiers or said.serials:
        return None
    is_for_records = said.act in ("records", *_OF_A_PART)
    # After a verdict, "who pays for it?" is for the notice.
    is_of_a_unit = bool((last.check or last).serials)
    if not (is_for_records or (pronoun and said.tie == "follows" and not is_of_a_unit)):
        return None
    name, source = last.part
    text = PRONOUN.sub(name, said.text, 1) if pronoun else f"{said.text.rstrip('?. ')} of {name}"
    if said.act in _OF_A_PART:
        others = " ".join(filter(view.knows_word, said.words_beyond(said.act)))
        text = f"{_OF_A_PART[said.act].format(name)} {others and 'at'} {others}".rstrip()
    lenders = (source,) if source else last.borrowed_from
    asked = with_intent(Request(text, part=last.part, borrowed_from=lenders, edit="follow-up"), view)
    if said.act in _OF_A_PART and asked.query and asked.query.unused:
        # No table has it: after "which oil?", "how much?" asks for no price.
        return None
    is_answerable = asked.intent in ("chain", "list", "calculate", "recall")
    return asked if is_answerable or is_for_records else None
