"""Follow-ups to a recall check. Whatever is misread here, a serial is only cleared as what its asker said it is."""

import re
from dataclasses import replace

from rapidfuzz.distance import LCSseq

from engine.answer.request import Request
from engine.recalls.mixed_lists import takes_back, with_owner_in_doubt
from engine.recalls.phrases import NOTICE
from engine.recalls.question import MOST_SERIALS, has_stray_serial, units_in
from engine.recalls.serials import compact
from engine.recalls.subjects import names_something
from engine.request.classifier import own_words
from engine.request.intent import with_numbers
from engine.request.thread import Thread, about, asked_again
from engine.request.utterance import PRONOUN, Utterance, reads_as_question, replaced
from engine.search.view import View
from engine.text.identifiers import identifier_key, shape
from engine.text.quantities import quantities

_WITH_A_DIGIT = re.compile(r"[\w./-]*\d[\w/-]*")
# A backstop: a serial "off a different machine" is not of the earlier product.
_ANOTHER = re.compile(r"\b(?:different|another|other) ([^\W\d]+)", re.IGNORECASE)


def edited_check(said: Utterance, thread: Thread, view: View) -> Request | None:
    """The thread's check with another serial, part or product, or made again for "can it be used?"."""
    last = thread.request
    if (check := last if last.intent == "recall" else last.check) is None:
        return None
    check = check if check.units else with_numbers(check, view)
    again = asked_again(check, corrects=said.act == "correction")
    if said.products:
        again = replace(about(again, said.products, view), assumes_product=False)
    numbers = _numbers(said, thread, view)
    rest = replaced(view.products.without(view.products.names, said.text), numbers, "")
    names_a_part = names_something(rest, view) and not set(said.words) <= set(own_words(check.text))
    names_a_part |= any(view.mentions(name) for name in said.identifiers if name not in numbers)
    if not numbers:
        may_have_cleared = last is check and len(check.affected) < len(check.serials) and not thread.awaits
        remark = _remarked_on(said, again, rest, names_a_part, view) if may_have_cleared and not said.products else None
        is_fragment = said.tie == "follows" and len(said.words) <= 2 and not said.holds_a_question
        is_of_a_part = names_a_part and is_fragment and not (PRONOUN.search(rest) or thread.awaits)
        return (
            remark
            or _made_again(said, again, names_a_part and not check.affected, view)
            or (_of_its_own(said, again, view) if is_of_a_part else None)
        )
    if not (said.gives_detail or said.serials or not said.words or thread.awaits == "serial"):
        return None
    if _is_of_another_unit(said, check):
        return _of_its_own(said, replace(again, products=said.products), view)
    says_more = set(said.words_beyond("detail", "correction", "recall", "opener")) - set(own_words(check.text))
    if says_more and thread.awaits == "serial" and said.gives_detail and not (names_a_part or said.products):
        # As if it had all been said at once.
        return with_numbers(replace(again, text=f"{again.text} ({said.text})"), view)
    if names_a_part or (says_more and not _is_fuller(numbers, check.serials)):
        # Its own words, such as "aftermarket", may bear on the verdict.
        is_a_check = not NOTICE.search(rest) and (said.tie == "follows" or not said.asks_its_own)
        is_tied = said.products or (said.goes_on and names_a_part and not again.assumes_product)
        return _of_its_own(said, replace(again, assumes_product=not is_tied), view) if is_a_check else None
    if len({unit.about for unit in again.units}) != 1 or len(numbers) > MOST_SERIALS:
        # The check was of several parts, and nothing says which this one is.
        return _of_its_own(said, again, view)
    edited = _with_serials(again, numbers, said, view)
    is_alike = _shape(numbers[0]) in map(_shape, check.serials)
    if check.serials and not is_alike and has_stray_serial(edited, view):
        # A serial of another shape, which a recalled part could have, need not be of the earlier part.
        return _of_its_own(said, again, view)
    return edited


def same_check_of(said: Utterance, thread: Thread, view: View) -> Request | None:
    """The thread's check for a serial like its own, whatever else is said. Only an Affected verdict stands on this."""
    check = thread.request if thread.request.intent == "recall" else thread.request.check
    if not check or said.products or len({unit.about for unit in check.units}) != 1:
        return None
    if len(numbers := _numbers(said, thread, view)) != 1 or _shape(numbers[0]) not in map(_shape, check.serials):
        return None
    if names_something(replaced(said.text, numbers, ""), view) or _is_of_another_unit(said, check):
        return None
    again = asked_again(check, corrects=said.act == "correction")
    return replace(_with_serials(again, numbers, said, view), assumes_product=True)


def _made_again(said: Utterance, again: Request, may_mislead: bool, view: View) -> Request | None:
    """For "can it be used?", or for the product that it names."""
    if said.act == "usable" and not (said.products or said.identifiers) and again.serials:
        # "The charger, is it safe?" must not get the battery's all-clear.
        return None if may_mislead else replace(again, edit="follow-up")
    asks = said.asks_its_own or (said.tie == "new" and view.understand(said.text).wants.is_a_measure)
    return again if said.gives_detail and said.products and not (said.identifiers or asks) else None


def _remarked_on(said: Utterance, again: Request, rest: str, names_a_part: bool, view: View) -> Request | None:
    """A check that cleared a unit, after words which may show that it is another."""
    corrected = replace(again, edit="correction")
    if takes_back(said.text, again.products):
        return with_owner_in_doubt(corrected if names_a_part else about(corrected, (), view), rest * names_a_part)
    is_a_remark = said.tie == "follows" and not (reads_as_question(said.text) or said.act == "usable")
    if is_a_remark and not said.identifiers and quantities(rest):
        # "It says 36 V on it."
        units = tuple(replace(unit, about=f"{unit.about} {rest}") for unit in again.units)
        return replace(corrected, text=f"{again.text} ({rest})", units=units)
    return None


def _with_serials(check: Request, serials: tuple[str, ...], said: Utterance, view: View) -> Request:
    """Other units of the same part. The earlier unit's lot and date code are not theirs, unless it was mistyped."""
    last = check.units[0]
    own = {compact(unit.serial): unit for unit in units_in(Request(said.text, intent="recall"), view)}
    kept = last.details if check.edit == "correction" else ()
    units = []
    for serial in serials:
        typed = own.get(compact(serial), replace(last, details=(), ends_a_range=False))
        field, details = typed.field or last.field, typed.details or kept
        units.append(
            replace(typed, serial=serial, field=field, details=details, about=last.about, attached=last.attached)
        )
    listed = (" to " if units[0].ends_a_range else ", ").join(serials)
    text = replaced(check.text, [number.text for number in last.details if number not in kept], "")
    text = replaced(text, check.serials, listed) if check.serials else f"{text} serial {listed}"
    return replace(check, text=text, serials=serials, units=tuple(units))


def _numbers(said: Utterance, thread: Thread, view: View) -> tuple[str, ...]:
    """The serials that it gives. Here a number needs no label to be one."""
    shapes = set(map(_shape, (thread.request.check or thread.request).serials))
    unlabelled = tuple(name for name in said.identifiers if _shape(name) in shapes or not view.mentions(name))
    if (numbers := (*said.serials, *unlabelled)) or thread.awaits != "serial" or said.identifiers:
        return tuple(sorted(numbers, key=said.text.find))
    groups = _WITH_A_DIGIT.findall(view.products.without(view.products.names, said.text))
    return (" ".join(groups),) if groups and said.act != "question" else ()


def _is_fuller(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    """Whether it is the check's one serial again, with what was missing from it."""
    now, before = compact("".join(new)), compact("".join(old))
    return len(now) > len(before) > len(now) / 2 and LCSseq.similarity(before, now) == len(before)


def _shape(serial: str) -> str:
    return shape(identifier_key(serial))


def _is_of_another_unit(said: Utterance, check: Request) -> bool:
    nouns = [word for noun in _ANOTHER.findall(said.text) for word in own_words(noun) if not word.startswith("serial")]
    return not said.products and (said.tie == "other" or not set(nouns) <= set(own_words(check.text)))


def _of_its_own(said: Utterance, again: Request, view: View) -> Request:
    """A check of what the message itself names, which keeps only the products."""
    own = replace(again, text=said.text, edit=None)
    return replace(with_numbers(about(own, again.products, view), view), edit="detail")
