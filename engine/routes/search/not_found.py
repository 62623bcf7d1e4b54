"""The reply when nothing answers: what is unknown, and where the asker might look."""

from engine.answer.findings import Fact, Findings
from engine.answer.lines import plain
from engine.answer.stock import NOT_FOUND
from engine.routes.search.others import others
from engine.search.ranking import Ranking

_MOST_UNKNOWN = 3
_LONGEST_NAME = 40


def not_found(ranking: Ranking) -> Findings:
    query = ranking.query
    names = [name for name in dict.fromkeys([*query.unknown_models, *query.unknown]) if len(name) <= _LONGEST_NAME]
    lines = tuple(plain(f"{name} is unknown: none of them mentions it.") for name in names[:_MOST_UNKNOWN])
    return Findings("not_found", "search", (NOT_FOUND, Fact(lines)) if lines else (NOT_FOUND,), others=others(ranking))
