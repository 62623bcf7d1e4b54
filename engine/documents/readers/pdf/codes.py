"""A reference part that has an entry for each code, such as the parameters of a drive or its alarms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.documents.readers.pdf.columns import runs_of
from engine.documents.readers.pdf.model import EntryLine, Grid, Item, Line, Word

# "PD014 Accel. Time", "F11 - F15 Inputs", "P0.03: Source", "Pr.79 Mode"
_OPENING = re.compile(
    r"\*?([A-Z][A-Za-z]{0,2})[-.]?\d(?:[-.]?\d){1,3}(?: ?[-–~/] ?[A-Z]{1,3}\d{2,4})?:? ?(?=[A-Z][a-z./ ]|[A-Z]{2,} )"
)
_FEWEST = 5
_PROSE_WORDS = 8


def with_code_entries(stretches: Sequence[Sequence[Item]]) -> list[list[Item]]:
    """Marks the line that opens each entry. Codes with no prose between them are a table's rows, and stay so."""
    items = [item for stretch in stretches for item in stretch]
    opening = {index: match[1] for index, item in enumerate(items) if (match := _OPENING.match(_first_text(item)))}
    series: defaultdict[str, list[tuple[Item, bool]]] = defaultdict(list)
    is_explained = True
    for start, end in pairwise([*opening, len(items)]):
        item, above = items[start], items[start - 1]
        is_apart = item.page != above.page or not -2 < item.top - above.bottom < 9
        # Several codes may stand together over one explanation.
        is_first = is_apart or (is_explained and above.text.endswith("."))
        is_explained = any(_is_prose(other, item) for other in items[start + 1 : min(end, start + 20)])
        if is_first and not _is_prose(item, item):
            series[opening[start]].append((item, is_explained))
    entries = {
        item
        for found in series.values()
        if sum(explained for _, explained in found) >= max(_FEWEST, 0.4 * len(found))
        for item, _ in found
    }
    return [
        [new for item in stretch for new in (_opened(item) if item in entries else [item])] for stretch in stretches
    ]


def _first_text(item: Item) -> str:
    if isinstance(item, Line):
        return item.text
    return item.rows[0].cells[0] if len({row.cells[0] for row in item.rows}) <= 3 else ""


def _is_prose(item: Item, opening: Item) -> bool:
    if not isinstance(item, Line) or len(item.words) < _PROSE_WORDS or item.left > opening.left + 60:
        return False
    is_plain = sum(word.text.islower() for word in item.words) * 2 > len(item.words)
    return is_plain and len(runs_of(item)) == 1 and not (item is opening and item.bold)


def _opened(item: Item) -> Iterator[Item]:
    if isinstance(item, Grid):
        name = Word(item.rows[0].cells[0][:120], item.left, item.right, item.top, item.top, 10, bold=True)
        yield from (EntryLine((name,), item.page), item)
        return
    runs = runs_of(item)
    count = sum(len(run.words) for run in runs[: 1 if len(runs[0].words) > 1 else 2])
    yield EntryLine(item.words[:count], item.page)
    if item.words[count:]:
        yield Line(item.words[count:], item.page)
