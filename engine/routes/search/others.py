"""The next best passages, which are offered beneath a reply."""

from collections.abc import Sequence

from engine.answer.excerpt import glimpse
from engine.answer.findings import Evidence
from engine.search.ranking import Ranking

_MOST = 3


def others(ranking: Ranking, shown: Sequence[Evidence] = ()) -> tuple[Evidence, ...]:
    """None repeats what is shown already, nor its twin in another manual."""
    found: list[Evidence] = []
    for match in ranking.matches:
        piece = match.piece
        is_shown = (
            piece.text in passage.quote and (passage.section.heading == piece.section.heading)
            for passage in (*shown, *found)
        )
        if not any(is_shown):
            found.append(glimpse(piece))
        if len(found) == _MOST:
            break
    return tuple(found)
