"""A safety backstop: however likely a passage is, it is sure only for the very thing asked."""

import re
from itertools import pairwise

from engine.search.confidence import lacking_near
from engine.search.pieces import Piece
from engine.search.query import Query
from engine.search.ranking import Match
from engine.search.wants import measure_of
from engine.text.english import OPPOSITES
from engine.text.terms import stem, term_list, term_set

_LONGEST_NAME = 4
# "Pump data" is about the pump.
_ABOUT = term_set("data datasheet details guide information manual overview ratings sheet specifications specs")
_QUALIFIED = re.compile(r"[(,:]| - ")


def is_the_very_thing(match: Match, query: Query) -> bool:
    if match.is_anothers(query):
        return False
    compounds = [pair for pair in pairwise(query.topics) if pair[1].is_joined]
    if not query.wants.kinds:
        # The row "Pump" is not that of the pump's filter.
        heads = (head for first, head in compounds if first in match.fit.held and head is query.focus)
        is_its_owner = match.fit.naming == 1 and any(
            head in match.fit.missing and not head.is_a_measure for head in heads
        )
        return not (is_its_owner or is_the_opposite(match.piece, query))
    if query.wants.is_a_measure and not match.fit.has_kind:
        return False
    if query.products and not (query.things or match.products):
        # A product's own weight is not in the data sheet of an accessory that never names it.
        return False
    lacking = lacking_near(match)
    # "Kickstand bolt" is not any bolt. A measure's name may be lacking, since the unit says it.
    is_another_kind = any(first in lacking and not first.is_a_measure for first, _ in compounds)
    return not (is_another_kind or is_the_opposite(match.piece, query) or _names_another_thing(match.piece, query))


def is_the_opposite(piece: Piece, query: Query) -> bool:
    """Whether it is about the rear one, say, and the question about the front one."""
    sides = [first for first, second in pairwise(query.topics) if first.word in OPPOSITES and second.is_joined]
    present = term_set(piece.searchable)
    return any(stem(OPPOSITES[side.word]) in present and not side.worth_in(present) for side in sides)


def _names_another_thing(piece: Piece, query: Query) -> bool:
    """Whether the thing asked about only qualifies what the piece stands under, as pump does in "Pump cable"."""
    things = {term for topic in query.things for term in topic.terms}
    if not things.isdisjoint(term_set(piece.text)):
        return False
    for heading in reversed(piece.headings):
        words = term_list(_QUALIFIED.split(heading)[0])
        if not things.isdisjoint(words):
            head = words[-1]
            return (
                len(words) <= _LONGEST_NAME and head not in query.terms and head not in _ABOUT and not measure_of(head)
            )
    return False
