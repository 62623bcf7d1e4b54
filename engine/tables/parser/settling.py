"""Whether the likeliest reading is answered, offered beside others, or refused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import filterfalse

from engine.tables.buttons import MOST_CHOICES, labelled
from engine.tables.english import GRAMMAR, is_small
from engine.tables.parser.network import load_network
from engine.tables.parser.readings import Reading

# The least chances with which a reading is answered, and with which it is offered.
_SURE, _SURE_IF_SUSPECT, _OFFERED = 0.7, 0.9, 0.04
# Readings that are less likely than this together are not offered: with a word left over, and with none.
_LIKELY, _POSSIBLE = 0.5, 0.2
# To leave out a word of this cost makes a reading about a fifth as likely.
_WEIGHTY = 1.5
# The cues that change a figure wherever they stand.
_ASKING = ("average", "median", "percent", "difference", "late", "overdue")


def settle(readings: Sequence[Reading]) -> Reading:
    best, draft = readings[0], readings[0].draft
    if exact := _exact(best):
        return _with(best, unused=() if draft.problem else exact)
    if best.chance >= (_SURE_IF_SUSPECT if _is_suspect(best) else _SURE):
        return _with(best, left_out=_doubtful(best))
    options = [r for r in readings if r.chance >= _OFFERED and not (r.query.problem or _exact(r))][:MOST_CHOICES]
    chance = sum(option.chance for option in options)
    weighty = _words(best, (p for p, cost in best.left.items() if cost > _WEIGHTY and draft.word(p) not in GRAMMAR))
    is_a_noun = weighty == (draft.word(1),) and 1 in draft.wording.plurals and not draft.view.knows_word(weighty[0])
    if is_a_noun and best.is_list and best.clauses and not draft.titled:
        # No document has the "parcels" of "which parcels are late", so the rows are shown, but not as proved.
        return _with(best, left_out=weighty)
    if chance < _LIKELY and (best.query.problem or weighty):
        return best if best.query.problem else _with(best, unused=tuple(filterfalse(is_small, weighty)) or weighty)
    if chance < _POSSIBLE:
        return _with(best, problem=f"I cannot tell what to work out from {best.sheet.title}.", unused=_doubtful(best))
    queries = [_with(option, left_out=_doubtful(option)).query for option in options]
    return _with(best, choices=labelled(queries, draft.view), problem="")


def _is_suspect(reading: Reading) -> bool:
    """Whether it leaves out a word that it had a use for, or counts the rows of "Crane jobs" as cranes."""
    draft, query = reading.draft, reading.query
    known = (cost for place, cost in reading.left.items() if draft.at(place) or draft.elsewhere.get(place))
    is_unheeded = any(reading.left.get(span[0], 0) > _WEIGHTY for span in draft.cues(*_ASKING))
    counts_a_kind = query.operation == "count" and not query.group_by and draft.kinds & {*draft.wording.plurals}
    return max(known, default=0) >= 2 * _WEIGHTY or is_unheeded or bool(counts_a_kind)


def _with(reading: Reading, **fields: object) -> Reading:
    return replace(reading, query=reading.query.model_copy(update=fields))


def _words(reading: Reading, places: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(reading.draft.word, sorted(reading.left.keys() & set(places))))


def _exact(reading: Reading) -> tuple[str, ...]:
    """The numbers, dates, products and negations that it leaves out. A follow-up may open with "no"."""
    wording = reading.draft.wording
    named = (p for p, token in enumerate(wording.tokens) if token.product or any(map(str.isdigit, token.text)))
    dated = (place for place in wording.fixed if not is_small(wording.word(place)))
    denials = (place for place in wording.denials if place or not reading.draft.last or wording.word(0) != "no")
    return _words(reading, [*named, *dated, *denials])


def _doubtful(reading: Reading) -> tuple[str, ...]:
    """The words that it leaves out, that name nothing, and that are not known to be idle."""
    draft, network = reading.draft, load_network()
    strange = (place for place in reading.left if not (is_small(draft.word(place)) or draft.at(place)))
    return _words(reading, (p for p in strange if reading.left[p] > _WEIGHTY or not network.knows(draft.word(p))))
