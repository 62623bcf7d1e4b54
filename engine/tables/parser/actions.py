"""Every figure that a question could ask for, and every way to group and order it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from typing import Any, get_args

from engine.answer.query import Operation, Period
from engine.tables.columns import Column
from engine.tables.parser.column_signs import Describer
from engine.tables.parser.draft import Draft
from engine.tables.parser.signs import Signs
from engine.tables.wording import RANKS

_TOWARDS = {way: (way, "newest", "oldest", "best", "worst") for way in ("highest", "lowest")}
# The cues that each operation accounts for, besides the one of its own name.
_CUES = {
    "count": ("sum",),
    "distinct": ("count", "sum"),
    "sum": ("count", "much"),
    "average": ("much", "count", "rate", "percent"),
    "min": _TOWARDS["lowest"],
    "max": _TOWARDS["highest"],
    "percent": ("rate",),
    "rate": ("average", "percent", "group", "count"),
    "list": ("much",),
}
_MAY_GROUP = "vs|versus|and|or|compare|each|every"
_MOST_UNNAMED, _MOST_NUMBERS, _FEW = 12, 3, 30

# An operation, its column, and what it divides by.
_Way = tuple[Operation, Column | None, Column | None]


@dataclass(frozen=True)
class Part:
    """Some fields of a query, what the network is told of them, and the words that they account for."""

    fields: dict[str, Any]
    signs: tuple[Signs, ...]
    places: frozenset[int]
    # Of a figure: whether rows can be put in the order of its column.
    has_order: bool = False


def figures(describer: Describer, amounts: Sequence[Column]) -> Iterator[Part]:
    draft, last, paired = describer.draft, describer.draft.last, cache(describer.paired)
    ways = {(o, c and c.header, p and p.header): (c, p) for o, c, p in reversed([*_ways(draft, amounts)])}
    for (operation, header, divisor), (column, per) in ways.items():
        fields: dict[str, Any] = {"operation": operation, "column": header, "per": divisor}
        is_same = last and all(getattr(last, name) == value for name, value in fields.items())
        kind = f"{operation}:{column and column.kind}"
        own = [f"op:{operation}", f"op:{kind}", f"op:as last:{is_same}"]
        own.append(f"op:last one:{last and last.operation == operation}")
        own += [*describer.done_to(column, operation), *describer.done_to(per, f"{operation} per")]
        places = _places(draft, (operation, *_CUES.get(operation, ())), (column, per))
        if per and per.kind == "date":
            fields["period"], place = next(_periods(draft), (last.period if last else None, 0))
            places |= {place}
        signs = tuple(own), paired(kind), describer.column("of", column), describer.column("per", per)
        yield Part(fields, signs, places, bool(column and column.kind in ("number", "date")))


def _ways(draft: Draft, amounts: Sequence[Column]) -> Iterator[_Way]:
    sheet, last, kinds = draft.sheet, draft.last, _kinds(draft)
    named = [column for column in amounts if draft.mentions(column)]

    def each(operation: Operation, columns: Iterable[Column | None], *cues: str) -> Iterator[_Way]:
        if not cues or draft.cues(*cues) or (last and last.operation == operation):
            yield from ((operation, column, None) for column in columns)

    yield from (*each("count", [None]), *each("list", [None]), *each("average", amounts))
    yield from each("sum", (column for column in amounts if not all(part.via for part in column.parts)))
    yield from each("distinct", [*(column for column in kinds if not column.is_unique), *_dated(draft)])
    yield from (*each("median", amounts, "median"), *each("percent", [None, *amounts], "percent", "rate"))
    yield from each("list", (column for column in draft.headers if column.index >= 0))
    if draft.cues(*RANKS) or (last and (last.order or last.operation in ("min", "max"))):
        yield from each("list", [*amounts, *sheet.years, *sheet.of_kind("date")])
        for way in _directions(draft):
            yield from each("max" if way == "highest" else "min", [*amounts, *sheet.years])
    is_rate = draft.cues("rate", "percent") or (last and last.operation == "rate") or draft.says("per")
    if is_rate or draft.cues("average") or draft.says("each|an? (?:day|week|month|year)"):
        units = [c for c in kinds if (c in draft.headers or c.holds_identifiers) and not c.is_unique] + _dated(draft)
        yield from (("rate", above, below) for above, below in product([None, *(named or amounts)[:5]], units[:8]))
    if is_rate or draft.says("an (?:hour|item)|a (?:mile|day|gallon|lit[er]+)"):
        pairs = permutations([column for column in amounts if column.parts == (column,)], 2)
        yield from (("rate", a, b) for a, b in pairs if a in named and (b in named or len(named) < 3))
    if last:
        yield last.operation, draft.column(last.column), draft.column(last.per)


def groupings(describer: Describer) -> Iterator[Part]:
    draft, last, paired = describer.draft, describer.draft.last, cache(describer.paired)
    orders = list(_orders(draft))
    may_group = orders[1:] or draft.cues("group", "list") or draft.says(_MAY_GROUP)
    # Each with its period, and the place of the word for that.
    groups: dict[tuple[Column | None, str | None], int] = {(None, None): -1}
    groups |= {(draft.column(last.group_by), last.period): -1} if last and last.group_by else {}
    groups |= {(column, None): -1 for column in _kinds(draft) if may_group or column in draft.headers}
    groups |= {(column, period): place for column in _dated(draft) for period, place in _periods(draft)}
    for ((by, period), place), (order, number) in product(groups.items(), orders):
        if order and not (by or "order" in order):
            continue
        fields = {"group_by": by and by.header} | ({"period": period} if period else {}) | order
        way = f"{order.get('order', ''.join(order))}:{bool(by)}"
        own = [way, f"period:{bool(period)}", f"top:{bool(order.get('limit'))}:{number >= 0}"]
        own += [f"top:{sign}" for sign in describer.around(range(number, number + 1)) if number >= 0]
        own += [f"last {n}:{getattr(last, n) == fields.get(n)}" for n in ("group_by", "order", "limit") if last]
        own = [*(f"group:{s}" for s in own), *describer.done_to(by, f"by:{next(iter(order), None)}")]
        cues = [*order, *_TOWARDS.get(order.get("order", ""), ()), *["group"] * bool(by)]
        signs = tuple(own), paired(way), describer.column("by", by)
        yield Part(fields, signs, _places(draft, cues, [by]) | {place, number})


def _orders(draft: Draft) -> Iterator[tuple[dict[str, Any], int]]:
    """How the groups or rows are ranked or sifted, each with the place of the "3" of "top 3"."""
    wording, last = draft.wording, draft.last
    yield {}, -1
    if draft.cues(*RANKS) or (last and last.order):
        numbers = [(int(t.text), p) for p, t in enumerate(wording.tokens) if re.fullmatch(r"[1-9]\d{0,2}", t.text)]
        limits = {None: -1, last.limit if last else None: -1}
        limits |= [(number, place) for number, place in numbers if place not in wording.fixed][:_MOST_NUMBERS]
        yield from (({"order": way, "limit": n}, place) for way in _directions(draft) for n, place in limits.items())
    if wording.limits or wording.denials or (last and last.having):
        yield {"having": True}, -1
    if draft.cues("difference") or (last and last.difference):
        yield {"difference": True}, -1


def _directions(draft: Draft) -> list[str]:
    """The "longest serving" have the lowest dates, and the "best" may have either."""
    is_open = draft.cues("best", "worst", "newest", "oldest") or draft.says("longest")
    return [way for way in _TOWARDS if draft.cues(way) and not is_open] or [*_TOWARDS]


def _places(draft: Draft, cues: Iterable[str], columns: Iterable[Column | None]) -> frozenset[int]:
    return frozenset[int]().union(
        *draft.cues(*cues), *map(draft.naming, filter(None, columns)), draft.titled, draft.scope
    )


def _kinds(draft: Draft) -> list[Column]:
    """The columns whose values could be counted or make groups."""
    sheet = draft.sheet
    named = [c for c in sheet.columns if c in draft.headers and (not c.is_measure or len(c.values) <= _FEW)]
    valued = [match.column for match in draft.matches if match.values and match.column]
    others = [c for c in sheet.columns if c.kind in ("text", "flag") and not c.is_unique and c not in sheet.notes]
    return list(dict.fromkeys([*named, *valued, *others[:_MOST_UNNAMED]]))


def _periods(draft: Draft) -> Iterator[tuple[str, int]]:
    for place, token in enumerate(draft.wording.tokens):
        period = "day" if token.text == "daily" else token.text.removesuffix("ly").removesuffix("s")
        if period in get_args(Period) and place not in draft.wording.fixed:
            yield period, place


def _dated(draft: Draft) -> list[Column]:
    return draft.sheet.of_kind("date")[:4] if any(_periods(draft)) else []
