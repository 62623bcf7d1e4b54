"""What a question wants done with the rows: listed, counted, summed, ranked, grouped or pooled."""

from itertools import pairwise
from typing import cast, get_args

from engine.answer.query import Operation, Period, QueryError
from engine.search.terms import stem
from engine.tables.columns import Column
from engine.tables.draft import Draft
from engine.tables.english import DURATION, GRAMMAR, MONEY, VERBS, stem_set, word_set
from engine.tables.execute import is_proportion
from engine.tables.filters import date_column
from engine.tables.measures import any_measure, extended, is_ratio, money
from engine.tables.select import find_column

_RECORDS = stem_set("row record entry line time job ticket case call item")
_GOODS = stem_set("item part product")
_DIFFERENT = "different|distinct|unique|kinds|types|skus|numbers"
_FREQUENT = word_set("common commonest frequent frequently often popular busiest")
_RATES = stem_set("rate % percent pct ratio")
_WHOLES = stem_set("total tested inspected checked sold produced built made shipped installed unit quantity qty")


def choose_operation(draft: Draft) -> None:
    """The operation stays None where the question asks for no list and no figure."""
    if draft.having:
        _settle_other_columns(draft)
        return
    # The "total" of "a total cost over 100" has gone into a filter.
    draft.cues = [(name, span) for name, span in draft.cues if name != "sum" or span[0] not in draft.used]
    _one_thing_at_a_time(draft)
    _group(draft)
    _rank(draft)
    if draft.cue("percent", "rate") and not (draft.per and draft.cue("average")):
        _ratio(draft)
    elif draft.per:
        draft.take("average")
        draft.operation, draft.column = "rate", _total_of(draft, _measure(draft))
    elif draft.cue("average", "median"):
        _average(draft)
    elif draft.order:
        _extreme(draft)
    elif places := draft.cue("count"):
        _count(draft, places)
    elif draft.cue("sum", "much") or _names_only_an_amount(draft):
        _total(draft)
    elif draft.by:
        draft.operation = draft.last.operation if draft.last and draft.last.operation != "list" else "count"
    else:
        _listing(draft)
    _pool(draft)
    if draft.order and not draft.by and draft.operation != "list":
        raise QueryError("Say what to rank, as in “which branch has the highest average cost”.")
    _settle_other_columns(draft)


def _one_thing_at_a_time(draft: Draft) -> None:
    """ "How many, and what did they cost" is two questions."""
    figures = ("count", "sum", "much", "average", "median", "highest", "lowest", "percent")
    cues = sorted((cue for cue in draft.cues if cue[0] in figures), key=lambda cue: cue[1].start)
    for first, second in pairwise(cues):
        if first[0] != second[0] and draft.between(first[1], second[1]).keys() & {"and", "&"} - _inner_words(draft):
            names = {" ".join(map(draft.wording.word, cue[1])).capitalize(): cue for cue in (second, first)}
            dropped = first if draft.choose(dict(reversed(names.items()))) is second else second
            draft.cues = [cue for cue in draft.cues if cue is not dropped]
            draft.use(dropped[1])
            draft.use(p for match, _ in draft.columns("number") for p in match.places if draft.cue("count"))


def _inner_words(draft: Draft) -> set[str]:
    spans = (*(places for places, _ in draft.filters), *(match.places for match in draft.matches))
    return {draft.wording.word(place) for span in spans for place in span}


def _group(draft: Draft) -> None:
    wording = draft.wording
    for place, token in enumerate(wording.tokens):
        period = "day" if token.text == "daily" else token.text.removesuffix("ly")
        asked = token.text != period or wording.word(place - 1) in ("per", "by", "each", "which", "what", "busiest")
        is_free = (match := draft.at(place)) is None or match.column in draft.sheet.durations
        if period in get_args(Period) and asked and is_free and (dated := date_column(draft, place)):
            draft.by, draft.period = dated, cast(Period, period)
            draft.use([place])
    for name, places in draft.cues:
        if name != "group" or draft.by or not (named := draft.column_after(places.stop)):
            continue
        match, column = named
        if column.is_measure and wording.word(places[-1]) == "per" and len(draft.columns("number")) > 1:
            draft.per = column
        elif not column.is_unique and (
            not column.is_measure or (not draft.order and not draft.cue("highest", "lowest"))
        ):
            draft.by = column
        else:
            continue
        draft.use(match.places)
    compared = [each for _, each in draft.filters if each.test == "is" and len(each.values) > 1]
    is_asked_twice = sum(name == "count" for name, _ in draft.cues) > 1
    if not draft.by and compared and (is_asked_twice or wording.says("vs|versus|each")):
        draft.by = find_column(compared[0].column, draft.sheet)
    elif not draft.by and (is_asked_twice or wording.says("vs|versus")):
        raise QueryError("That asks for two figures. Please ask for one at a time.")


def _rank(draft: Draft) -> None:
    wording = draft.wording
    if not (places := draft.take("highest", "lowest", "newest", "oldest")):
        return
    draft.order = "highest" if places in (draft.cue("highest"), draft.cue("newest")) else "lowest"
    for place in (places.stop, places.start - 1):
        if wording.word(place).isdecimal() and place not in draft.used and int(wording.word(place)):
            draft.limit = int(wording.word(place))
            draft.use([place])
    draft.use(place for place, token in enumerate(wording.tokens) if token.text in _FREQUENT)
    # "Top 3 most expensive" says it twice.
    draft.use(place for name, span in draft.cues if name == draft.order for place in span)
    if draft.by or draft.cue("newest", "oldest"):
        return
    for match, column in draft.columns("text"):
        is_rows = column.index and draft.names_rows(match.places[-1])
        if not column.is_unique and not is_rows and not draft.tests(column):
            draft.by = column
            draft.use(match.places)
            return
    who = next((place for place, token in enumerate(wording.tokens) if token.text in ("who", "whos")), None)
    people = [c for c in draft.sheet.of_kind("text") if who is not None and draft.likeness(who, c) and not c.is_unique]
    draft.by = draft.choose_column(people) if people else None


def _measure(draft: Draft) -> Column:
    """The column of numbers to compute on."""
    sheet, wording = draft.sheet, draft.wording
    for match, column in draft.columns("text"):
        if (
            column.holds_identifiers
            and wording.word(match.places[-1]) in ("numbers", "ids")
            and draft.cue("sum", "average")
        ):
            raise QueryError(f"{column.label} names things and measures nothing, so it has no total or average.")
    if named := draft.columns("number"):
        # A word that names the rows too, as "parts" may, names a column only if no other word does.
        _, column = min(named, key=lambda n: (draft.names_rows(n[0].places[0]), n[1] is sheet.stock))
        draft.use(place for match, same in named if same.header == column.header for place in match.places)
        return column
    if draft.last and draft.last.column and (earlier := find_column(draft.last.column, sheet)).is_measure:
        return earlier
    cued = [wording.word(place) for name, span in draft.cues for place in span]
    places = [place for _, span in draft.cues for place in span]
    if MONEY.intersection(map(stem, cued)) or wording.says("how much|adds? up|comes? to"):
        return money(draft)
    hinted = [
        column for column in (*sheet.measures, *sheet.durations) if any(draft.likeness(p, column) for p in places)
    ]
    if hinted or word_set(f"{DURATION} heaviest lightest").intersection(cued):
        return any_measure(draft, hinted)
    tested = [match.column for match in draft.matches if match.column and match.column.is_measure]
    totals = [column for column in sheet.measures if "total" in column.words]
    amounts = [extended(draft, column) for column in sheet.measures] if not (tested or totals) else []
    products = [column for column in amounts if column not in sheet.measures and not sheet.stock]
    return any_measure(
        draft, tested or totals or (products if wording.says("biggest|largest|smallest") else []) or amounts
    )


def _total_of(draft: Draft, column: Column) -> Column:
    """Prices are not added up, but what the things come to."""
    if (whole := extended(draft, column)) is column and column.is_for_one and not draft.cue("sum"):
        raise QueryError(f"{column.label} is a price for one, and {draft.sheet.title} does not say how many.")
    return whole


def _names_only_an_amount(draft: Draft) -> bool:
    """ "Gallons in March", "what have we spent", "cost by branch"."""
    named = [match for match, _ in draft.columns("number") if not draft.names_rows(match.places[0])]
    if not named or draft.by:
        return bool(named)
    if draft.wording.says("list|which|show|who|any|anything|everything"):
        return False
    return draft.sheet.is_data and not draft.wording.says("whats? (?:is |are )?(?:still )?(?:in|on)")


def _total(draft: Draft) -> None:
    cue, sheet = draft.cue("sum", "much") or range(0), draft.sheet
    named, following = draft.columns("number"), draft.at(cue.stop)
    counts_rows = draft.wording.word(cue.stop) not in GRAMMAR and any(
        map(draft.names_rows, range(cue.stop, cue.stop + 3))
    )
    if cue and not named and counts_rows and draft.wording.word(cue.start) == "total":
        _count(draft, cue)
        return
    if cue and not named and following and following.values and sheet.quantity:
        # "How much solder".
        draft.operation, draft.column = "sum", sheet.quantity
        return
    column = _measure(draft)
    asks_price = (column.is_for_one or (column.is_money and sheet.stock and len(column.parts) == 1)) and not draft.by
    if asks_price and not draft.cue("sum") and not draft.wording.says("did|spen[dt]|worth|value"):
        draft.operation, draft.column = "list", column
    else:
        draft.operation, draft.column = "sum", _total_of(draft, column)


def _average(draft: Draft) -> None:
    draft.operation = "average" if draft.take("average") else "median"
    draft.take(draft.operation)
    counts_rows = not draft.columns("number") and (draft.cue("count") or draft.naming)
    if draft.by and counts_rows and draft.operation == "average" and not draft.order:
        draft.operation, draft.per, draft.by = "rate", draft.by, None
        return
    draft.column = _measure(draft)
    # "Average hours per fitter" may be what a fitter's come to. "By fitter" is each one's average.
    if draft.by and draft.operation == "average" and not draft.order and not draft.wording.says("by|each"):
        options = {f"Average for each {draft.by.label}": False, f"Total per {draft.by.label}, on average": True}
        if draft.period or draft.cue("count") or (not draft.column.is_for_one and draft.choose(options)):
            draft.operation, draft.per, draft.by = "rate", draft.by, None
            draft.column = _total_of(draft, draft.column)


def _extreme(draft: Draft) -> None:
    if places := draft.cue("newest", "oldest"):
        draft.operation, draft.limit = "list", draft.limit or 1
        if not (column := date_column(draft, places.start)):
            raise QueryError(f"{draft.sheet.title} has no dates.")
        draft.column = column
        return
    word = draft.wording.word((draft.cue("highest", "lowest") or range(1))[0])
    if (
        draft.by
        and not draft.columns("number")
        and word in _FREQUENT | word_set("most least fewest top bottom highest")
    ):
        draft.operation, draft.column = "count", None
        if (quantity := draft.sheet.quantity) and not draft.naming:
            options: dict[str, tuple[Operation, Column | None]] = {"Rows": ("count", None)}
            draft.operation, draft.column = draft.choose({quantity.label: ("sum", quantity), **options})
        return
    draft.column = _measure(draft)
    extreme: Operation = "max" if draft.order == "highest" else "min"
    if draft.by:
        single = draft.wording.says(
            r"single|max|min|\w+est \w+ (?:\w+ )?(?:per|by|for each)|cheapest|expensive|longest"
        )
        draft.operation = extreme if (single or draft.column.is_for_one) and not draft.cue("sum") else "sum"
        draft.column = _total_of(draft, draft.column) if draft.operation == "sum" else draft.column
    else:
        draft.operation, draft.order = ("list", draft.order) if draft.limit else (extreme, None)


def _count(draft: Draft, cue: range) -> None:
    """What is counted decides: rows, different values, or the things that a column of numbers holds."""
    wording, sheet = draft.wording, draft.sheet
    end = cue.stop
    while (word := wording.word(end)) and (word not in GRAMMAR or draft.at(end) or word in ("of", "the", "or", "and")):
        end += 1
        is_head = word.endswith("s") and (match := draft.at(end - 1)) and not match.values and match.places.stop == end
        if is_head and not (draft.names_rows(end) and wording.word(end).endswith("s")):
            break
    phrase = range(cue.stop, end)
    draft.operation = "count"
    if wording.word(cue.stop) == "times" and not any("times" in column.words for column in sheet.columns):
        # Occasions, though the word is like the name of a column of hours.
        draft.use([cue.stop])
        return
    head = phrase[-1] if phrase else -1
    named = [(m, c) for m, c in draft.columns("number", "text") if m.places[-1] in phrase]
    match, column = named[-1] if named else (None, None)
    is_rows = any(draft.names_rows(p) or (not draft.at(p) and stem(wording.word(p)) in _RECORDS) for p in phrase[-1:])
    if match and column and not (is_rows and (head not in match.places or not wording.says(_DIFFERENT))):
        if column.is_measure and not column.is_money:
            draft.operation, draft.column = "sum", _measure(draft)
            return
        if not column.is_unique and not column.is_money and not draft.tests(sheet.quantity):
            options: dict[str, tuple[Operation, Column]] = {f"Different values of {column.label}": ("distinct", column)}
            if sheet.quantity and column.stems & _GOODS and not wording.says(_DIFFERENT):
                options[f"Total {sheet.quantity.label}"] = "sum", sheet.quantity
            draft.operation, draft.column = draft.choose(options)
            draft.use(match.places)
            return
        is_rows = True
    _count_things(draft, phrase, is_rows or any(map(draft.names_rows, phrase)))


def _count_things(draft: Draft, phrase: range, is_rows: bool) -> None:
    """ "How many filters in stock" asks for pieces, and "how many filters are out of stock" for rows."""
    sheet, wording = draft.sheet, draft.wording
    kinds = [m for m in draft.matches if m.values and m.places[-1] in phrase]
    things = [m for m in kinds if not wording.word(m.places[-1]).endswith(("ed", "ing"))]
    named = [column for _, column in draft.columns("number") if column.is_measure and not column.is_money]
    if (draft.last and not phrase[:1]) or (draft.last and wording.word(phrase[0]) == "of" and not kinds):
        return
    if named and not is_rows and named[0] is not sheet.stock and (things or not phrase):
        draft.operation, draft.column = "sum", _measure(draft)
    elif (
        not sheet.quantity
        or (any(map(draft.tests, sheet.measures)) and not things)
        or draft.tests(sheet.quantity)
        or wording.says("lines|rows|entries")
    ):
        return
    elif wording.says(_DIFFERENT):
        if sheet.stock and not sheet.columns[0].is_unique:
            draft.operation, draft.column = "distinct", sheet.columns[0]
    elif (things and (sheet.stock or not is_rows)) or (not is_rows and sheet.stock):
        draft.operation, draft.column = "sum", sheet.quantity
    elif sheet.stock:
        options: dict[str, tuple[Operation, Column | None]] = {
            f"Different values of {sheet.columns[0].label}": ("distinct", sheet.columns[0]),
            f"Total {sheet.stock.label}": ("sum", sheet.stock),
        }
        draft.operation, draft.column = draft.choose(options)


def _listing(draft: Draft) -> None:
    wording = draft.wording
    subject = next((named for _, span in draft.cues if (named := draft.column_after(span.stop, "text"))), None)
    plural = [p for p, token in enumerate(wording.tokens) if token.text.endswith("s") and token.text not in GRAMMAR]
    many = any((match := draft.at(p)) and not match.values for p in plural)
    is_filtered = bool(draft.filters or draft.either)
    draft.column = subject[1] if subject else None
    asks_values = subject and subject[0].places[-1] in plural and not draft.names_rows(subject[0].places[-1])
    if subject and asks_values and not subject[1].is_unique and not is_filtered:
        draft.operation, draft.by = "count", subject[1]
        return
    if wording.says("list|every|everything|anything|which ones") or many:
        asks = bool(draft.cue("list") or (is_filtered and draft.naming))
    else:
        asks = wording.says(r"which|all|any|whos?|show|what(?:s| is| are) (?:still|on|in|\w+ed|\w+ing|open)")
        asks = (
            draft.sheet.is_data and is_filtered and bool(asks or draft.cue("none", "low", "overdue") or wording.limits)
        )
    draft.operation = "list" if asks else None


def _ratio(draft: Draft) -> None:
    cue = draft.take("rate", "percent") or range(0)
    draft.take("average")
    named = list(dict.fromkeys(c for m, c in draft.columns("number") if not draft.names_rows(m.places[0])))
    # "What share of the hours were Ada's".
    whole = draft.column_after(cue.stop, "number") if draft.filters and len(named) == 1 else None
    if whole and not any(
        is_proportion(whole[1], other) for other in draft.sheet.measures if other.stems & _WHOLES and not other.is_money
    ):
        draft.column = _total_of(draft, _measure(draft))
    elif named:
        if len(named) > 1 and is_proportion(named[1], named[0]):
            named.reverse()
        draft.use(place for match, column in draft.columns("number") if column in named[:2] for place in match.places)
        draft.operation, draft.column = "rate", named[0]
        draft.per = draft.per or (named[1] if len(named) > 1 else None)
        return
    draft.operation = "percent"
    _settle_other_columns(draft)
    if not draft.filters or draft.either:
        raise QueryError("Say which rows the share is of, as in “what percent of orders are late”.")
    verbs = [p for p in range(cue.stop, len(draft.wording.tokens)) if draft.wording.word(p) in VERBS]
    before = [entry for entry in draft.filters if 0 <= cue.start - entry[0].stop <= 1]
    undated = [entry for entry in draft.filters if find_column(entry[1].column, draft.sheet).kind != "date"]
    after = [entry for entry in undated or draft.filters if verbs and entry[0].start > verbs[0]]
    draft.share = [(before[-1:] or after[:1] or (undated or draft.filters)[-1:])[0][1]]


def _pool(draft: Draft) -> None:
    """A rate over many rows is the ratio of two totals, never the average or sum of each row's rate."""
    column = draft.column
    if not column or draft.per or draft.operation not in ("rate", "average", "sum"):
        return
    counts = [each for each in draft.sheet.measures if not each.stems & _RATES]
    if (column.stems & _RATES or column.unit == "%") and not column.is_money:
        if terms := next(((a, b) for a in counts for b in counts if a is not b and is_ratio(column, a, b)), None):
            draft.operation, (draft.column, draft.per) = "rate", terms
        elif draft.operation == "rate" or not draft.cue("sum"):
            draft.operation = "average"
            draft.remarks.append(f"This is a plain average of {column.label}: the table has no counts to pool.")
    elif draft.operation == "rate":
        wholes = [each for each in counts if each is not column and is_proportion(column, each)]
        draft.per = any_measure(draft, [each for each in wholes if each.stems & _WHOLES] or wholes)


def _settle_other_columns(draft: Draft) -> None:
    """A list shows every column. A figure has no use for one that is only named, so that word stays unplaced."""
    wording = draft.wording
    in_use = [part for each in (draft.column, draft.per, draft.by) if each for part in (each, *each.parts)]
    for match, column in draft.columns():
        start, place = match.places.start, match.places[-1]
        word = wording.word(place)
        means_rows = draft.names_rows(place) or (column.kind == "text" and stem(word) in _RECORDS)
        has_one = wording.word(start - 1) in ("a", "an", "with") and wording.word(start - 2) != "need"
        # "Trade accounts" and "Haldex vehicles" say what the value beside them is a value of.
        is_label = column.kind == "text" and any(m.values and m.places.stop == start for m in draft.matches)
        if draft.tests(column) or column in in_use or means_rows or is_label:
            draft.use(match.places)
        elif column is draft.sheet.stock and draft.operation in ("list", "count", "distinct"):
            draft.add(match.places, column, ">", "0") if wording.says("in stock") else draft.use(match.places)
        elif column.has_blanks and column.kind != "number" and (column.kind == "date" or word[-2:] == "ed" or has_one):
            draft.add(match.places, column, "not_blank") if word != "date" else draft.use(match.places)
        elif column.is_measure and has_one and draft.operation in ("list", "count", None):
            draft.add(match.places, column, ">", "0")
        elif (
            draft.operation in ("list", "min", "max", None)
            or column.kind == "date"
            or (column.kind == "text" and (column.is_unique or not match.whole or _tests_joined(draft, column)))
        ):
            draft.use(match.places)


def _tests_joined(draft: Draft, column: Column) -> bool:
    """The "clients" of "clients in Hull" only names the table that has the towns."""
    joined = draft.sheet.columns[len(draft.sheet.grid.columns) :]
    return any(link.column is column for link in draft.sheet.links) and any(map(draft.tests, joined))
