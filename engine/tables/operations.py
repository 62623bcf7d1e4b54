"""What a question wants done with the rows: listed, counted, summed, ranked, grouped or pooled."""

from typing import cast, get_args

from engine.answer.query import Operation, Period, Query, QueryError
from engine.tables.columns import Column
from engine.tables.draft import Draft
from engine.tables.english import GRAMMAR, stem, stem_set, word_set
from engine.tables.filters import date_column
from engine.tables.intent import Intent
from engine.tables.matching import Match
from engine.tables.ratios import RATES, choose_ratio, pool
from engine.tables.wording import amount

_RECORDS = stem_set("row record entry line time job ticket case call item")
_FREQUENT = word_set("common commonest frequent frequently often popular busiest")
# These rank by a quality. A table that lacks it cannot answer with a count of rows.
_OF_A_MEASURE = word_set(
    "heaviest lightest longest shortest fastest slowest quickest cheapest priciest costliest dearest"
)
_RANKS = word_set("two three four five six seven eight nine ten")


def build_query(draft: Draft) -> Query | None:
    """None where the question asks for no list and no figure."""
    intent = Intent()
    _group(draft, intent)
    _rank(draft, intent)
    if not _choose_operation(draft, intent):
        return None
    pool(draft, intent)
    _settle_other_columns(draft, intent)
    column, per, by = (each.header if each else None for each in (intent.column, intent.per, intent.by))
    return Query(
        table=draft.sheet.name,
        where=[each for _, each in draft.filters if each not in intent.share],
        operation=intent.operation,
        column=column,
        per=per,
        share=intent.share,
        group_by=by,
        period=intent.period,
        order=intent.order,
        limit=intent.limit,
    )


def _group(draft: Draft, intent: Intent) -> None:
    wording = draft.wording
    for place, token in enumerate(wording.tokens):
        period = "day" if token.text == "daily" else token.text.removesuffix("ly")
        asked = token.text != period or wording.word(place - 1) in ("per", "by", "each", "which", "what", "busiest")
        if period in get_args(Period) and asked and not draft.at(place) and (dated := date_column(draft, place)):
            intent.by, intent.period = dated, cast(Period, period)
            draft.use([place])
    for name, places in draft.cues:
        if name != "group" or intent.by or not (named := draft.column_after(places.stop)):
            continue
        match, column = named
        is_per = wording.word(places[-1]) == "per"
        if column.kind == "number" and is_per and len(draft.columns("number")) > 1:
            intent.per = column
        elif not column.is_unique and (column.kind != "number" or not draft.cue("highest", "lowest")):
            intent.by = column
        else:
            continue
        draft.use(match.places)
    compared = [each for _, each in draft.filters if each.test == "is" and len(each.values) > 1]
    if not intent.by and compared and any(token.text in ("vs", "versus", "each") for token in wording.tokens):
        intent.by = next(column for column in draft.sheet.columns if column.header == compared[0].column)


def _rank(draft: Draft, intent: Intent) -> None:
    wording = draft.wording
    if not (places := draft.cue("highest", "lowest", "newest", "oldest")):
        return
    intent.order = "highest" if draft.cue("highest", "newest") else "lowest"
    for place in (places.stop, places.start - 1):
        word = wording.word(place)
        if (word.isdigit() or word in _RANKS) and place not in draft.used and amount(word):
            intent.limit = int(amount(word))
            draft.use([place])
    draft.use(place for place, token in enumerate(wording.tokens) if token.text in _FREQUENT)
    if intent.by or draft.cue("newest", "oldest"):
        return
    for match, column in draft.columns("text"):
        if not column.is_unique and (column.index == 0 or not draft.names_rows(match.places[-1])):
            intent.by = column
            draft.use(match.places)
            return
    if wording.says("whos?") and (people := _people(draft)):
        intent.by = people


def _people(draft: Draft) -> Column | None:
    place = next(place for place, token in enumerate(draft.wording.tokens) if token.text in ("who", "whos"))
    return next((column for column in draft.sheet.of_kind("text") if draft.likeness(place, column)), None)


def _choose_operation(draft: Draft, intent: Intent) -> bool:
    if draft.cue("percent", "rate") and not (intent.per and draft.cue("average")):
        choose_ratio(draft, intent)
    elif intent.per:
        intent.operation, intent.column = "rate", _measure(draft)
    elif places := draft.cue("average", "median"):
        intent.operation = "average" if draft.cue("average") else "median"
        intent.column = _measure(draft, places.stop)
    elif intent.order:
        _extreme(draft, intent)
    elif places := draft.cue("count"):
        _count(draft, intent, places)
    elif places := draft.cue("sum", "much"):
        _total(draft, intent, places)
    elif draft.columns("number") and (intent.by or _asks_for_amount(draft)):
        intent.operation, intent.column = "sum", _measure(draft)
    elif intent.by:
        intent.operation = "count"
    else:
        return _listing(draft, intent)
    return True


def _asks_for_amount(draft: Draft) -> bool:
    """ "what did they cost us", "what have we spent", and a rate that has a column of its own."""
    rated = any(column.stems & RATES for _, column in draft.columns("number"))
    # A column called "Total cost" takes the word that would ask for a sum.
    totalled = any("total" in column.words for _, column in draft.columns("number")) and draft.wording.says("total")
    is_figure = (rated or (totalled and not draft.wording.limits)) and not draft.wording.says("list|which|show")
    return is_figure or draft.wording.says(r"whats? (?:did|have|has|weve)")


def _measure(draft: Draft, near: int = 0) -> Column:
    """The column of numbers to compute on."""
    named = draft.columns("number")
    if named:
        best, column = max(named, key=lambda n: (n[0].strength > 0.7, -abs(n[0].places.start - near)))
        _name_rivals(draft, best, column)
        draft.use(place for match, same in named if same is column for place in match.places)
        return column
    numeric = draft.sheet.of_kind("number")
    cued = [place for _, span in draft.cues for place in span]
    for fitting in (
        [column for column in numeric if any(draft.likeness(place, column) for place in cued)],
        [match.column for match in draft.matches if match.column in numeric and match.column],
        numeric,
        [column for column in numeric if column.is_money and draft.wording.says("how much|adds? up|comes? to")],
    ):
        if len(set(fitting)) == 1:
            return fitting[0]
    choices = ", ".join(column.label for column in numeric)
    raise QueryError(f"Say which column of {draft.sheet.title} you mean: {choices}." if numeric else "")


def _name_rivals(draft: Draft, match: Match, column: Column) -> None:
    """ "Cost" fits "Parts cost" and "Labour cost" alike."""
    if match.whole or "total" in column.words:
        return
    for other in draft.sheet.of_kind("number"):
        if other is not column and all(draft.likeness(p, other) >= draft.likeness(p, column) > 0 for p in match.places):
            draft.remarks.append(f"{other.label} fits the question too, and is not included.")


def _extreme(draft: Draft, intent: Intent) -> None:
    if places := draft.cue("newest", "oldest"):
        intent.column, intent.limit = date_column(draft, places.start), intent.limit or 1
        if not intent.column:
            raise QueryError("")
        return
    places = draft.cue("highest", "lowest") or range(0)
    measured = draft.columns("number") or any(draft.likeness(places[0], c) for c in draft.sheet.of_kind("number"))
    if intent.by and not measured:
        if draft.wording.word(places[0]) in _OF_A_MEASURE:
            raise QueryError("")
        intent.operation = "count"
        return
    intent.column = _measure(draft, places.stop)
    extreme: Operation = "max" if intent.order == "highest" else "min"
    if intent.by:
        single = draft.wording.says(r"single|max|min|\w+est \w+ (?:\w+ )?(?:per|by|for each)|cheapest|expensive")
        intent.operation = extreme if single and not draft.cue("sum") else "sum"
    elif not intent.limit:
        intent.operation, intent.order = extreme, None


def _count(draft: Draft, intent: Intent, cue: range) -> None:
    """What is counted decides: rows, different values, or the things that a column of numbers holds."""
    wording, sheet = draft.wording, draft.sheet
    end = cue.stop
    while wording.word(end) and (
        wording.word(end) not in GRAMMAR or draft.at(end) or wording.word(end) in ("of", "the")
    ):
        end += 1
    phrase = range(cue.stop, end)
    intent.operation = "count"
    if wording.word(cue.stop) == "times" and not any("times" in column.words for column in sheet.columns):
        # Occasions, though the word is like the name of a column of hours.
        draft.use([cue.stop])
        return
    for place in phrase:
        match, following = draft.at(place), draft.at(place + 1) if place + 1 in phrase else None
        column = match.column if match and not match.values and place not in draft.used else None
        if following and not following.values and not wording.word(place).endswith("s"):
            continue
        if column and column.kind == "number":
            intent.operation, intent.column = "sum", _measure(draft, place)
        elif match and column and column.kind == "text" and not column.is_unique and not draft.names_rows(place):
            intent.operation, intent.column = "distinct", column
            draft.use(match.places)
        elif not (column or draft.names_rows(place) or (not match and stem(wording.word(place)) in _RECORDS)):
            continue
        if intent.operation != "count" or not _counts_stock(draft):
            return
    things = any((match := draft.at(place)) and match.values for place in phrase) or not phrase
    if sheet.quantity and (_counts_stock(draft) or (things and not _names_state(draft, phrase))):
        intent.operation, intent.column = "sum", sheet.quantity
    elif not phrase and draft.columns("number"):
        intent.operation, intent.column = "sum", _measure(draft)


def _counts_stock(draft: Draft) -> bool:
    """ "how many filters in stock" asks for pieces, and "how many filters are out of stock" for rows."""
    stock = draft.sheet.stock
    tested = stock is None or any(each.column == stock.header for _, each in draft.filters)
    return not tested and bool(draft.filters) and not draft.wording.says("different|kinds|types|lines|rows|skus")


def _names_state(draft: Draft, phrase: range) -> bool:
    return not phrase or all(draft.wording.word(place).endswith(("ed", "ing")) for place in phrase)


def _total(draft: Draft, intent: Intent, cue: range) -> None:
    counts_rows = draft.wording.word(cue.stop) != "of" and any(map(draft.names_rows, range(cue.stop, cue.stop + 3)))
    if counts_rows and not draft.columns("number") and draft.wording.says("total"):
        intent.operation = "count"
    else:
        intent.operation, intent.column = "sum", _measure(draft, cue.stop)


def _listing(draft: Draft, intent: Intent) -> bool:
    wording = draft.wording
    subject = next((named for _, span in draft.cues if (named := draft.column_after(span.stop, "text"))), None)
    plural = [p for p, token in enumerate(wording.tokens) if token.text.endswith("s") and token.text not in GRAMMAR]
    many = any((match := draft.at(p)) and not match.values for p in plural)
    if subject and not subject[1].is_unique and not draft.filters and subject[0].places[-1] in plural:
        intent.operation, intent.by = "count", subject[1]
    intent.column = subject[1] if subject else None
    if wording.says("list|every|everything|anything|which ones") or many:
        return bool(draft.cue("list") or (draft.filters and draft.names_table))
    asks = wording.says("which|all|any|whos?|show") or draft.cue("none", "low", "overdue") or wording.limits
    return (
        draft.sheet.is_data
        and bool(draft.filters)
        and bool(asks or wording.says("whats? (?:is |are )?(?:still|on|in)"))
    )


def _settle_other_columns(draft: Draft, intent: Intent) -> None:
    """A list shows every column. A figure has no use for one that is only named, so that word stays unplaced."""
    filtered = {each.column for _, each in draft.filters}
    for match, column in draft.columns():
        place = match.places[-1]
        word = draft.wording.word(place)
        means_rows = draft.names_rows(place) or (column.kind == "text" and word[-1] == "s" and stem(word) in _RECORDS)
        if column.header in filtered or column in (intent.column, intent.per, intent.by) or means_rows:
            draft.use(match.places)
        elif column is draft.sheet.stock and intent.operation in ("list", "count") and draft.wording.says("in stock"):
            draft.add(match.places, column, ">", "0")
        elif column.has_blanks and column.kind != "number" and (word.endswith("ed") or _has(draft, match.places)):
            draft.add(match.places, column, "not_blank")
        elif intent.operation in ("list", "min", "max") or column.kind == "date" or column.is_unique or not match.whole:
            draft.use(match.places)


def _has(draft: Draft, places: range) -> bool:
    return draft.wording.word(places.start - 1) in ("a", "an") and draft.wording.word(places.start - 2) != "need"
