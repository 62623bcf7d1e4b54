"""Percentages of rows, and rates pooled from two columns."""

from engine.answer.query import QueryError
from engine.tables.columns import Column
from engine.tables.draft import Draft
from engine.tables.english import VERBS_TO_BE, stem_set
from engine.tables.execute import is_proportion
from engine.tables.intent import Intent

_WHOLES = stem_set("total tested inspected checked sold produced built made shipped installed unit quantity qty")
RATES = stem_set("rate % percent pct ratio")


def choose_ratio(draft: Draft, intent: Intent) -> None:
    cue = draft.cue("rate", "percent") or range(0)
    named = list(dict.fromkeys(column for _, column in draft.columns("number")))
    candidates = draft.filters
    if named:
        if len(named) > 1 and is_proportion(named[1], named[0]):
            named.reverse()
        draft.use(place for match, _ in draft.columns("number") for place in match.places)
        intent.operation, intent.column = "rate", named[0]
        intent.per = intent.per or (named[1] if len(named) > 1 else None)
        return
    if not candidates:
        raise QueryError("")
    verbs = [p for p in range(cue.stop, len(draft.wording.tokens)) if draft.wording.word(p) in VERBS_TO_BE]
    before = [entry for entry in candidates if 0 < cue.start - entry[0] <= 2]
    after = [entry for entry in candidates if verbs and entry[0] > verbs[0]]
    undated = [entry for entry in candidates if entry[1].test[0] not in "<>"]
    places = [place for place, _ in before or after or undated or candidates]
    chosen = min(places) if after and not before else max(places)
    intent.operation, intent.share = "percent", [each for place, each in candidates if place == chosen]


def pool(draft: Draft, intent: Intent) -> None:
    """A rate over many rows is the ratio of two totals, never the average or sum of each row's rate."""
    column = intent.column
    if not column or intent.per or intent.operation not in ("rate", "average", "sum"):
        return
    counts = [each for each in draft.sheet.of_kind("number") if not each.stems & RATES]
    if column.stems & RATES or column.unit == "%":
        if terms := next(((a, b) for a in counts for b in counts if a is not b and _is_ratio(column, a, b)), None):
            intent.operation, (intent.column, intent.per) = "rate", terms
        elif intent.operation == "rate" or not draft.cue("sum"):
            intent.operation = "average"
            draft.remarks.append(f"This is a plain average of {column.label}: the table has no counts to pool.")
    elif intent.operation == "rate":
        wholes = [each for each in counts if each is not column and is_proportion(column, each)]
        wholes = [each for each in wholes if each.stems & _WHOLES] or wholes
        if len(wholes) != 1:
            others = ", ".join(each.label for each in wholes or counts if each is not column)
            raise QueryError(f"Say what to divide {column.label} by, with “per”: {others}." if others else "")
        intent.per = wholes[0]


def _is_ratio(rate: Column, above: Column, below: Column) -> bool:
    rows = zip(*(map(column.numbers.get, column.cells[:50]) for column in (rate, above, below)), strict=True)
    known = [(given, a / b) for given, a, b in rows if given and a is not None and b]
    return bool(known) and any(
        all(abs(given - scale * ratio) <= 0.006 * scale for given, ratio in known) for scale in (1, 100)
    )
