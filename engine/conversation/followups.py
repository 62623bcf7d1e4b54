"""Reads a message in the light of its thread, and gives the questions that it may mean, likeliest first."""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import LCSseq

from engine.answer.findings import Question
from engine.conversation import phrasing
from engine.conversation.short_names import with_full_names
from engine.conversation.siblings import has_siblings, swap_words
from engine.conversation.state import Conversation
from engine.recalls.question import has_stray_serial, is_recall_check, serials_in
from engine.recalls.serials import compact
from engine.recalls.subjects import names_something
from engine.routes.router import choose_route
from engine.search.terms import stem
from engine.search.view import View
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers, shape

_NEGATION = re.compile(r"\b(?:not|isn'?t|wasn'?t|instead of|rather than)(?: (?:an?|the))? $", re.IGNORECASE)
_DENIES = re.compile(r"\bnot\b|n't\b", re.IGNORECASE)
_WITH_A_DIGIT = re.compile(r"[\w./-]*\d[\w/-]*")
_ANOTHER = re.compile(r"\b(?:different|another) ([^\W\d]+)", re.IGNORECASE)
_SEVERAL = re.compile(r"\b(?i:the|any|many|some|those|these) ([^\W\d][\w-]*\d)s(?![\w-])")
_LONGEST_FRAGMENT = 3


@dataclass(frozen=True)
class Reading:
    question: Question
    # The product comes from an earlier question, and nothing in this message ties the two together.
    assumes_product: bool = False
    borrowed_from: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Said:
    """A message taken apart: the products that it names, its other identifiers, and its other words."""

    text: str
    products: tuple[str, ...]
    rest: str
    names: list[str]
    words: list[str]


def readings(text: str, state: Conversation, view: View) -> list[Reading]:
    said = _take_apart(text, state, view)
    text = said.text
    if not state.question or phrasing.changes_subject(text):
        return [Reading(Question(text, said.products))]
    if _is_of_another_unit(said, state, view):
        return [Reading(Question(f"{phrasing.without_opening(text).rstrip('?')}: is it recalled?"))]
    if question := _settled(said, state, view) or _varied(said, state, view):
        return [Reading(question, borrowed_from=state.borrowed_from)]
    found = _as_new(said, state, view)
    if not said.products and not said.names and _leans_on_thread(said, view):
        return [replace(reading, question=replace(reading.question, subject=state.subject)) for reading in found]
    return found


def _leans_on_thread(said: _Said, view: View) -> bool:
    things = view.understand(said.text).things
    is_tied = phrasing.continues(said.text) or phrasing.POINTS_BACK.search(said.text)
    return len(things) < (_LONGEST_FRAGMENT + 2 if is_tied else 2)


def settles(text: str, state: Conversation, view: View) -> bool:
    """Whether the message gives the detail that the pending question waits for."""
    return _settled(_take_apart(text, state, view), state, view) is not None


def _take_apart(text: str, state: Conversation, view: View) -> _Said:
    text = with_full_names(text, view.products, state.options if state.awaits == "product" else state.products)
    if _SEVERAL.search(text) and not is_recall_check(Question(text), view):
        text = _SEVERAL.sub(lambda match: _one_part(match, view), text)
    mentions = view.products.mentions(text)
    products = [mention.product for mention in mentions if not _NEGATION.search(text[: mention.start])]
    rest = view.products.without(view.products.names, text)
    names = identifiers(rest)
    words = phrasing.content_words(_replace_all(rest, names, ""))
    kinds = view.products.kinds(products)
    if products and all(phrasing.tells_apart(word) or stem(word) in kinds for word in words):
        # "The plain X" and "the X heater" say no more than "X".
        words = []
    return _Said(text, tuple(dict.fromkeys(products)), rest, names, words)


def _one_part(match: re.Match[str], view: View) -> str:
    """ "The AB-12s" are of the part AB-12, unless a document knows an AB-12S. A product's name is left alone."""
    name = match[1]
    is_part = not view.products.named_in(name) and view.mentions(name) and not view.knows_word(f"{name}s")
    return match[0][:-1] if is_part else match[0]


def _replace_all(text: str, old: list[str], new: str) -> str:
    """`new` takes the place of the first of `old`, and the others go."""
    for index, name in enumerate(old):
        text = identifier_pattern(name).sub(("" if index else new).replace("\\", ""), text)
    return text


def _about(text: str, products: tuple[str, ...], view: View) -> Question:
    """The text with these products in the place of those that it names."""
    mentions, names = view.products.mentions(text), " and ".join(products)
    if not products or view.products.named_in(text) == products:
        return Question(text, products)
    if not mentions:
        return Question(f"{names}: {text}", products)
    first = mentions[0]
    end = first.end
    for mention in mentions[1:]:
        end = mention.end if text[end : mention.start] in ("/", " and ") else end
    rest = view.products.without(view.products.names, text[end:])
    return Question(
        f"{text[: first.start]}{names} {rest}".strip(),
        products,
    )


def _gives_a_detail(said: _Said, state: Conversation) -> bool:
    """Whether the message only supplies or corrects a detail, and asks nothing of its own."""
    if phrasing.has_question_word(said.text):
        return False
    known = set(phrasing.content_words(f"{state.question} serial number sn n label reads"))
    tells = phrasing.states(said.text) or (phrasing.corrects(said.text) and "?" not in said.text)
    return known.issuperset(said.words) or tells


def _settled(said: _Said, state: Conversation, view: View) -> Question | None:
    if state.awaits is None or not _gives_a_detail(said, state):
        return _chosen(said, state, view) if state.awaits == "detail" else None
    products = said.products or state.products
    if state.awaits == "product" and not said.names:
        return _about(state.question, said.products, view) if said.products else None
    if state.awaits == "serial" and (numbers := _WITH_A_DIGIT.findall(said.rest)):
        return _with_serials(state, said.names or [" ".join(numbers)], products, view)
    if state.awaits == "product" and not _same_shaped(said, state):
        # A part number may stand in for the product; an unknown model must be called unknown.
        return _about(f"{' '.join(said.names)}: {state.question}", products, view)
    return _chosen(said, state, view) if state.awaits == "detail" else None


def _chosen(said: _Said, state: Conversation, view: View) -> Question | None:
    """A reply to "which part?" or "did you mean?": one of the choices, or a word or two."""
    typed = identifier_key(said.text)
    choice = next((option for option in state.options if identifier_key(option) == typed), None)
    brief = 0 < len(said.words) + len(said.names) <= 2 and not phrasing.reads_as_question(said.text)
    if choice is None and (not brief or said.products or _DENIES.search(said.text)):
        return None
    return _about(f"{state.question} ({choice or ' '.join([*said.words, *said.names])})", state.products, view)


def _with_serials(state: Conversation, serials: list[str], products: tuple[str, ...], view: View) -> Question:
    old, new = serials_in(Question(state.question, state.products), view), ", ".join(serials)
    text = _replace_all(state.question, old, new) if old else f"{state.question} serial {new}"
    return _about(text, products, view)


def _same_shaped(said: _Said, state: Conversation) -> list[str]:
    """The earlier question's identifiers that look like the first one of this message."""
    wanted = shape(identifier_key(said.names[0])) if said.names else None
    return [name for name in identifiers(state.question) if shape(identifier_key(name)) == wanted]


def _varied(said: _Said, state: Conversation, view: View) -> Question | None:
    """The earlier question again, with another product, identifier or word."""
    earlier, products = Question(state.question, state.products), said.products or state.products
    if said.names and not said.products and phrasing.only_adds(said.words) and is_recall_check(earlier, view):
        return _with_names(said, state, view)
    if _is_a_better_reading(said, earlier, view):
        return _with_serials(state, said.names, products, view)
    if _gives_a_detail(said, state) and (said.products or said.names):
        bare = not said.words or phrasing.continues(said.text) or phrasing.corrects(said.text)
        if said.names and (bare or phrasing.states(said.text)):
            return _with_names(said, state, view)
        if not said.names:
            return _with_product(said, state, view)
    fragment = phrasing.without_opening(said.rest)
    is_fragment = len(said.words) <= _LONGEST_FRAGMENT and not phrasing.has_question_word(said.text)
    if not (is_fragment and said.words and (phrasing.continues(said.text) or phrasing.corrects(said.text))):
        return None
    if is_recall_check(earlier, view) and (said.names or not phrasing.POINTS_BACK.search(fragment)):
        return _about(f"{fragment.rstrip('?')}: is it recalled?", products, view)
    if said.names:
        return _with_names(said, state, view)
    if state.products and not said.products and not any(view.knows_word(w) or has_siblings(w) for w in said.words):
        # It may be a product that the documents lack, so the earlier product's answer must not be given again.
        return Question(f"{' '.join(said.words)}: {view.products.without(view.products.names, state.question)}")
    plain = Question(view.products.without(view.products.names, state.question), products)
    return _about(swap_words(plain, fragment, view), products, view)


def _is_of_another_unit(said: _Said, state: Conversation, view: View) -> bool:
    """A serial "on a different machine" must not be cleared as from the earlier product."""
    other = _ANOTHER.search(said.text)
    nouns = phrasing.content_words(other[1]) if other else []
    if said.products or not said.names or phrasing.only_adds(nouns) or phrasing.has_question_word(said.text):
        return False
    earlier = Question(state.question, state.products)
    return nouns[0] not in phrasing.content_words(state.question) and is_recall_check(earlier, view)


def _is_a_better_reading(said: _Said, earlier: Question, view: View) -> bool:
    """Whether it gives the one serial of the earlier check again, with what was missing from it."""
    old = serials_in(earlier, view) if len(said.names) == 1 and not said.products else []
    if len(old) != 1 or phrasing.has_question_word(said.text) or not is_recall_check(earlier, view):
        return False
    before, now = compact(old[0]), compact(said.names[0])
    is_fuller = len(now) > len(before) > len(now) / 2 and LCSseq.similarity(before, now) == len(before)
    return is_fuller and not names_something(_replace_all(said.rest, said.names, ""), view)


def _with_product(said: _Said, state: Conversation, view: View) -> Question:
    wanted = phrasing.content_words(said.rest)
    earlier = phrasing.content_words(state.question)
    # "X torque" after "Y stem bolt torque" repeats a part of it; only the whole, or none of it, is the same question.
    if wanted and set(wanted) < set(earlier) and not is_recall_check(Question(state.question, state.products), view):
        tells = phrasing.continues(said.text) or phrasing.corrects(said.text) or phrasing.states(said.text)
        if not tells:
            return Question(said.text, said.products)
    return _about(state.question, said.products, view)


def _with_names(said: _Said, state: Conversation, view: View) -> Question | None:
    products, old = said.products or state.products, _same_shaped(said, state)
    old_products = [name for name in old if view.products.named_in(name)]
    if old_products and old == old_products:
        return Question(_replace_all(state.question, old, " and ".join(said.names)))
    if is_recall_check(Question(state.question, state.products), view):
        alone = _about(f"{phrasing.without_opening(said.rest).rstrip('?')}: is it recalled?", said.products, view)
        names_a_part = len(serials_in(alone, view)) < len(said.names) and not old
        again = _with_serials(state, said.names, products, view)
        if not (names_a_part or old) and has_stray_serial(again, view):
            # A serial of another shape, which a recalled part could have, need not be of the earlier part.
            return _about(alone.text, products, view)
        return alone if names_a_part else again
    others = identifiers(view.products.without(view.products.names, state.question))
    if old := [name for name in old if name in others] or (others if phrasing.continues(said.text) else []):
        return _about(_replace_all(state.question, old, " and ".join(said.names)), products, view)
    return None


def _as_new(said: _Said, state: Conversation, view: View) -> list[Reading]:
    """A question of its own, which may still lean on the thread for its subject."""
    alone = Reading(Question(said.text, said.products))
    if said.products:
        return [alone]
    text = phrasing.without_opening(said.text) or said.text
    points_back = phrasing.POINTS_BACK.search(text) is not None
    tied = phrasing.continues(said.text) or (points_back and not said.names)
    found = []
    if state.products and (tied or choose_route(alone.question, view) not in ("list", "calculate")):
        checks_recall = is_recall_check(alone.question, view)
        assumed = not phrasing.continues(said.text) if checks_recall else not tied
        if tied or checks_recall or not said.names:
            found.append(Reading(_about(text, state.products, view), assumes_product=assumed))
    if phrasing.asks_only_of_supply(text) and not (points_back or phrasing.POINTS_AT_THINGS.search(text)):
        text = f"{text.rstrip('?. ')} of those"
    if not said.names and (referent := _referent(text, state, view)):
        found.insert(0 if phrasing.POINTS_AT_THINGS.search(text) else len(found), referent)
    return found if found and not any(reading.assumes_product for reading in found) else [*found, alone]


def _referent(text: str, state: Conversation, view: View) -> Reading | None:
    """The text with "those" or "it" replaced by the identifier that was last asked about or given."""
    pronoun = phrasing.POINTS_AT_THINGS.search(text) or phrasing.POINTS_BACK.search(text)
    earlier = Question(state.question, state.products)
    serials = serials_in(earlier, view) if is_recall_check(earlier, view) else []
    asked = [
        name for name in identifiers(view.products.without(view.products.names, state.question)) if name not in serials
    ]
    if pronoun is None or not (state.answer or len(asked) == 1):
        return None
    prefers_answer = state.answer and (len(asked) != 1 or phrasing.POINTS_AT_THINGS.search(text))
    name, sources = (state.answer[0], state.answer[1:]) if state.answer and prefers_answer else (asked[0], ())
    question = Question(text[: pronoun.start()] + name + text[pronoun.end() :])
    return Reading(question, borrowed_from=sources or state.borrowed_from)
