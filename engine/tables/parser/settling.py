"""Whether the likeliest reading is answered, offered beside others, or refused."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.answer.query import FIGURE_NAMES
from engine.tables.english import GRAMMAR, is_small
from engine.tables.parser.network import load_network
from engine.tables.parser.readings import Reading
from engine.tables.report import condition

# The least chances with which a reading is answered, and with which it is offered.
_SURE, _OFFERED = 0.7, 0.04
# Readings that are less likely than this together are not offered: with a word left over, and with none.
_LIKELY, _POSSIBLE = 0.5, 0.2
# To leave out a word of this cost makes a reading about a fifth as likely.
_WEIGHTY = 1.5
_MOST_CHOICES, _LONGEST_LABEL = 4, 70


def settle(readings: Sequence[Reading]) -> Reading:
    best, draft = readings[0], readings[0].draft
    if exact := _exact(best):
        return _with(best, unused=() if draft.problem else exact)
    known = (cost for place, cost in best.left.items() if draft.at(place) or draft.elsewhere.get(place))
    if best.chance >= _SURE and max(known, default=0) < 2 * _WEIGHTY:
        return _with(best, left_out=_doubtful(best))
    options = [r for r in readings if r.chance >= _OFFERED and not (r.query.problem or _exact(r))][:_MOST_CHOICES]
    chance = sum(option.chance for option in options)
    weighty = _words(best, (p for p, cost in best.left.items() if cost > _WEIGHTY and draft.word(p) not in GRAMMAR))
    if chance < _LIKELY and (best.query.problem or weighty):
        return best if best.query.problem else _with(best, unused=weighty)
    if chance < _POSSIBLE:
        return _with(best, problem=f"I cannot tell what to work out from {best.sheet.title}.", unused=_doubtful(best))
    queries = (_with(option, left_out=_doubtful(option)).query for option in options)
    return _with(best, choices=dict(zip(_labels(options), queries, strict=True)), problem="")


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


def _labels(options: Sequence[Reading]) -> Iterator[str]:
    """Each button names the pieces of its query that not all have."""
    pieces, taken = list(map(_pieces, options)), set()
    for number, own in enumerate(pieces, 1):
        apart = [words for name, words in own.items() if any(other.get(name) != words for other in pieces)]
        lacking = dict.fromkeys(name for other in pieces for name in other if name not in own)
        label = (", ".join(apart or lacking) or "Yes")[:_LONGEST_LABEL]
        yield f"{label} ({number})" if label in taken else label
        taken.add(label)


def _pieces(reading: Reading) -> dict[str, str]:
    """What a button says of each piece, by what it says where the piece is lacking."""
    query, sheet = reading.query, reading.sheet
    column = query.column if query.order or query.operation not in ("list", "count") else None
    figure = [
        FIGURE_NAMES.get(query.operation, query.operation.title()),
        column or "rows",
        query.per and f"per {query.per}",
    ]
    pieces = {"table": sheet.title, "figure": " ".join(filter(None, figure))}
    pieces |= {"All together": f"by {query.period or query.group_by}"} if query.group_by else {}
    pieces |= {"In any one row": "in total"} if query.having else {}
    pieces |= {"In any order": f"{query.order} {query.limit or 'first'}"} if query.order else {}
    pieces |= {f"Any {each.column}": condition(each, sheet) for each in (*query.where, *query.either)}
    return pieces | {f"Any {each.column}": f"share where {condition(each, sheet)}" for each in query.share}
