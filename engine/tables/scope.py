"""Whether a question is one for a table at all. When unsure it is not, and search gets it."""

from engine.answer.query import QueryError
from engine.search.view import View
from engine.tables.english import GRAMMAR, likeness
from engine.tables.execute import matching_rows
from engine.tables.parser.readings import Reading
from engine.tables.sheets import Sheet, is_records
from engine.tables.wording import RANKS, TOTALS, Wording
from engine.text.english import OPENERS

HOW_TO = r"how (?:do|to|can|should|would|does|often(?! did| has| have))|why|where (?:do|can|to)"
# With this fitted chance that a table is wanted, its words need not prove it.
LIKELY = 0.8
# With this one, a figure that cannot be worked out is refused. Search would give a single record in its place.
_POSSIBLE = 0.3


def is_relevant(sheet: Sheet, wording: Wording, view: View) -> bool:
    if wording.says(HOW_TO) or sheet.is_pick_lists:
        return False
    if sheet.is_data:
        declared = {product for document in sheet.documents for product in document.products}
        return not (declared and wording.products) or not declared.isdisjoint(wording.products)
    about = view.products.of(sheet.documents[0])
    if not wording.cues or (about and wording.products and set(about).isdisjoint(wording.products)):
        return False
    names = {*sheet.title_words, *(word for column in sheet.columns for word in column.words)}
    return any(likeness(token.text, name) for token in wording.tokens if token.text not in GRAMMAR for name in names)


def is_about(reading: Reading, chance: float) -> bool:
    """`chance` is what the words alone say. The reading's own chance takes the tables into account."""
    draft, prior = reading.draft, min(max(chance, 1 - LIKELY), LIKELY)
    if is_look_up(reading) or prior * (1 - reading.elsewhere) <= (1 - prior) * reading.elsewhere:
        return False
    is_of_it, is_sure = bool(draft.matches or reading.clauses), not (reading.has_faults or reading.query.choices)
    if not reading.sheet.is_data:
        return is_of_it and is_sure and (chance >= LIKELY or draft.says("which|list")) and _spans_rows(reading)
    # "Labour time?" may be for the manuals, so it is not asked back about.
    is_of_many = draft.titled or draft.cues(*TOTALS, *RANKS, "rate") or draft.wording.fixed
    return is_of_it if is_sure else bool(is_of_many) and chance >= (_POSSIBLE if is_of_it else LIKELY)


def follows(reading: Reading) -> bool:
    """Whether it goes on from the last query. Stock is another table's to tell."""
    is_of_stock = reading.has_faults and reading.draft.says("in stock|on hand|do we have")
    most = LIKELY if reading.draft.says(f"^(?:{OPENERS}|(?:what|how) about)") else 0.5
    return reading.elsewhere < most and not (is_of_stock or is_look_up(reading) or reading.draft.says(HOW_TO))


def is_look_up(reading: Reading) -> bool:
    """One row, named by its identifier."""
    key, query = reading.draft.sheet.columns[0], reading.query
    said = (clause for clause in reading.clauses if clause.column is key and not reading.draft.is_kept(clause))
    named = [value for clause in said for each in clause.filters for value in each.values]
    is_one = len(named) == 1 and key.is_unique and key.holds_identifiers
    is_compared = reading.draft.says("than") or any(each.test == "is_not" for each in query.where)
    return is_one and not (reading.is_worked_out or is_compared)


def only_in_records(words: str, view: View) -> bool:
    """Whether no prose has them."""
    return all(is_records(document) for document, _ in view.mentions(words))


def _spans_rows(reading: Reading) -> bool:
    """Amid prose, "how many", "max" and "total" mostly ask for one stated value, which is for search to find."""
    draft, query = reading.draft, reading.query
    try:
        rows = len(matching_rows(query, reading.sheet))
    except QueryError:
        return False
    # "Which button opens the settings" asks for one thing.
    asked = [place for span in draft.cues("count", "percent", "list") for place in range(span.stop, span.stop + 3)]
    named = {match.places[-1] for match in draft.matches if not match.values}
    is_plural = bool(named.intersection(asked, draft.wording.plurals))
    is_of_one = rows == 1 and any(clause.column and clause.column.index == 0 for clause in reading.clauses)
    if query.operation in ("list", "count", "distinct", "percent"):
        is_asked = is_plural and (reading.clauses or draft.cues("count")) and not query.group_by
        return bool(is_asked or draft.says("list|all|every")) and not is_of_one
    if query.operation in ("min", "max"):
        return rows > 1 and (draft.says("which|any|all") or not draft.says("max|min|maximum|minimum|most"))
    return rows > 1 and bool(draft.cues("sum", "average", "median", "rate", "percent", "group"))
