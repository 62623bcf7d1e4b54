"""What a question wants done with the rows: listed, counted, summed, ranked, grouped or pooled."""

from itertools import pairwise
from typing import cast, get_args

from engine.answer.query import Period, QueryError
from engine.tables.counting import count
from engine.tables.dating import date_column
from engine.tables.draft import Draft
from engine.tables.english import GRAMMAR, PAYABLE, SPENT
from engine.tables.leftovers import settle_other_columns
from engine.tables.measures import chosen_measure, money, total_of
from engine.tables.ranking import choose_extreme, settle_rank
from engine.tables.ratios import pool, ratio
from engine.tables.select import find_column
from engine.tables.wording import TOTALS
from engine.text.terms import stem

_WHICH = r"^(?:has|have|did)|which|all|any|whos?|show|what(?:s| is| are) (?:still|on|in|\w+ed|\w+ing|open)"
_USUAL = "usually|normally|how (?:long|much) (?:does|is) an?"


def choose_operation(draft: Draft) -> None:
    """The operation stays None where the question asks for no list and no figure."""
    if draft.having:
        settle_other_columns(draft)
        return
    # The "total" of "a total cost over 100" has gone into a filter.
    draft.cues = [(name, span) for name, span in draft.cues if name != "sum" or span[0] not in draft.used]
    _one_thing_at_a_time(draft)
    _group(draft)
    settle_rank(draft)
    if draft.cue("percent", "rate") and not (draft.per and draft.cue("average")):
        ratio(draft)
    elif draft.per:
        draft.take("average")
        draft.operation, draft.column = "rate", total_of(draft, chosen_measure(draft))
    elif draft.cue("average", "median"):
        _average(draft)
    elif draft.order:
        choose_extreme(draft)
    elif places := draft.cue("count"):
        count(draft, places)
    elif draft.cue("sum", "much") or _names_only_an_amount(draft):
        _total(draft)
    elif draft.by:
        draft.operation = "count"
    else:
        _listing(draft)
    pool(draft)
    if draft.order and not draft.by and draft.operation != "list":
        raise QueryError("Say what to rank, as in “which branch has the highest average cost”.")
    settle_other_columns(draft)


def _one_thing_at_a_time(draft: Draft) -> None:
    """ "How many, and what did they cost" is two questions."""
    cues = sorted((cue for cue in draft.cues if cue[0] in (*TOTALS, "highest", "lowest")), key=lambda cue: cue[1].start)
    for first, second in pairwise(cues):
        joins = (place for word, place in draft.between(first[1], second[1]).items() if word in ("and", "&"))
        if first[0] != second[0] and any(place not in draft.used and not draft.at(place) for place in joins):
            kept = draft.choose({" ".join(map(draft.word, cue[1])).capitalize(): cue for cue in (first, second)})
            draft.cues.remove(dropped := second if kept is first else first)
            draft.use(dropped[1])


def _group(draft: Draft) -> None:
    wording = draft.wording
    for place, token in enumerate(wording.tokens):
        period = "day" if token.text == "daily" else token.text.removesuffix("ly")
        asked = token.text != period or wording.word(place - 1) in ("per", "by", "each", "which", "what", "busiest")
        if period not in get_args(Period) or not asked or not (dated := date_column(draft, place)):
            continue
        # "Per year" may go by the date, or by a "Model year".
        match = draft.at(place)
        if not match or (match.column in draft.sheet.years and draft.choose_column([dated, match.column]) is dated):
            draft.by, draft.period = dated, cast(Period, period)
            draft.use([place])
    is_ranked = draft.cue("highest", "lowest") or (draft.last and draft.last.group_by)
    for name, places in draft.cues:
        if name != "group" or draft.by or not (named := draft.column_after(places.stop)):
            continue
        match, column = named
        if column.is_measure and wording.word(places[-1]) == "per" and len(draft.columns("number")) > 1:
            draft.per = column
        elif not (column.is_unique or column.is_money or (column.is_measure and is_ranked)):
            draft.by = column
        else:
            continue
        draft.use(match.places)
    compared = [each for _, each in draft.filters if each.test == "is" and len(each.values) > 1]
    is_split = wording.says(r"vs|versus|each|compare|(?:who|which) .*more|how many .* and how many")
    draft.difference = bool(not draft.by and compared and len(compared[0].values) == 2 and draft.take("difference"))
    if not draft.by and compared and (is_split or draft.difference):
        draft.by = find_column(compared[0].column, draft.sheet)
        draft.use(wording.places("compare", "than", "between"))
    elif not draft.by and wording.says(r"vs|versus|how many .* and how many"):
        raise QueryError("That asks for two figures. Please ask for one at a time.")


def _names_only_an_amount(draft: Draft) -> bool:
    """ "Gallons in March", "what have we spent", "cost by branch"."""
    named = [match for match, _ in draft.columns("number") if not draft.names_rows(match.places[0])]
    if not named or draft.by:
        return bool(named)
    if draft.says("list|which|show|who|any|anything|everything"):
        return False
    return draft.sheet.is_data and not draft.says("(?<! of )whats? (?:is |are )?(?:still )?(?:in|on)")


def _total(draft: Draft) -> None:
    cue, sheet = draft.cue("sum", "much") or range(0), draft.sheet
    named, following = draft.columns("number"), draft.at(cue.stop)
    # "Total invoices" may count them, but "total invoiced" is money.
    nouns = (place for place in range(cue.stop, cue.stop + 3) if not draft.word(place).endswith("ed"))
    counts_rows = draft.word(cue.stop) not in GRAMMAR and any(map(draft.names_rows, nouns))
    if cue and not named and counts_rows and draft.word(cue.start) == "total":
        is_payable = any(stem(draft.word(place)) in PAYABLE for place in range(cue.stop, cue.stop + 3))
        if is_payable and any(c.is_money for c in sheet.measures) and draft.choose({"Money": 1, "Number": 0}):
            draft.operation, draft.column = "sum", total_of(draft, money(draft))
        else:
            count(draft, cue)
        return
    if cue and not named and following and following.values and sheet.quantity:
        # "How much solder".
        draft.operation, draft.column = "sum", sheet.quantity
        return
    column = chosen_measure(draft)
    is_stated = column.is_for_one or (column.is_level and "rate" not in column.words)
    asks_price = (is_stated or (column.is_money and sheet.stock and len(column.parts) == 1)) and not draft.by
    if asks_price and not draft.cue("sum") and not draft.says(SPENT):
        draft.operation, draft.column = "list", column
    elif not draft.cue("sum") and ((column.is_level and not column.is_money) or draft.says(_USUAL)):
        draft.operation, draft.column = "average", column
    elif not draft.cue("sum") and draft.says("how long"):
        draft.choose_figure([("sum", column), ("average", column)])
    else:
        draft.operation, draft.column = "sum", total_of(draft, column)


def _average(draft: Draft) -> None:
    draft.operation = "average" if draft.cue("average") else "median"
    draft.take(draft.operation)
    plurals = (place for place, token in enumerate(draft.wording.tokens) if token.text.endswith("s"))
    counts_rows = not draft.columns("number") and (draft.cue("count") or any(map(draft.means_rows, plurals)))
    if draft.by and counts_rows and draft.operation == "average" and not draft.order:
        draft.operation, draft.per, draft.by = "rate", draft.by, None
        return
    draft.column = chosen_measure(draft)
    # "Average hours per fitter" may be what a fitter's come to. "By fitter" is each one's average.
    if draft.by and draft.operation == "average" and not draft.order and (draft.period or draft.says("per")):
        options = {f"Average for each {draft.by.label}": False, f"Total per {draft.by.label}, on average": True}
        if not draft.column.is_level and (draft.period or draft.choose(options)):
            draft.operation, draft.per, draft.by = "rate", draft.by, None
            draft.column = total_of(draft, draft.column)


def _listing(draft: Draft) -> None:
    wording = draft.wording
    subject = next((named for _, span in draft.cues if (named := draft.column_after(span.stop, "text"))), None)
    plural = [p for p, token in enumerate(wording.tokens) if token.text.endswith("s") and token.text not in GRAMMAR]
    many = any(draft.means_rows(p) or ((match := draft.at(p)) and not match.values) for p in plural)
    is_filtered = bool(draft.filters or draft.either)
    draft.column = subject[1] if subject else None
    asks_values = subject and subject[0].places[-1] in plural and not draft.names_rows(subject[0].places[-1])
    if subject and asks_values and not subject[1].is_unique and not is_filtered:
        draft.operation, draft.by = "count", subject[1]
        return
    first = draft.at(0) if 0 in plural and not wording.products else None
    if first and first.column and first.column.kind == "text" and len(draft.filters) > bool(first.values):
        # "Escalators outside Hull".
        asks = draft.sheet.is_data
    elif many or wording.says("list|every|everything|anything|which ones"):
        asks = bool(draft.cue("list") or (is_filtered and any(map(draft.means_rows, plural))))
    else:
        is_asked = wording.says(_WHICH) or draft.cue("none", "low", "overdue") or wording.limits
        asks = draft.sheet.is_data and is_filtered and bool(is_asked)
    is_bare = all(map(draft.at, range(len(wording.tokens))))
    is_of_the_last = draft.last and not is_filtered and (is_bare or wording.says("whos?|which|when|where|show"))
    draft.operation = "list" if asks or is_of_the_last else None
