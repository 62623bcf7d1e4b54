"""The entries of a troubleshooting guide that is set as text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from engine.documents.readers.pdf.labels import (
    SYMPTOMS,
    TROUBLESHOOTING,
    callout_of,
    is_label,
    is_table_caption,
)
from engine.documents.readers.pdf.levels import Title
from engine.documents.readers.pdf.passages import Passage, Piece

_LONGEST_SYMPTOM = 200


def with_entries(marked: list[Piece | Title]) -> Iterator[Piece | Title]:
    """Heads each entry of a troubleshooting guide with its symptom."""
    texts = [piece.text if isinstance(piece, Passage | Title) else "" for piece in marked]
    counts = Counter(text.partition(":")[0].casefold() for text in texts)
    opener = next((word for word in SYMPTOMS if counts[word] > 1), None)
    in_guide, skip, number = False, False, 0
    for index, (piece, after) in enumerate(pairwise([*marked, None])):
        source = piece.source if isinstance(piece, Title) else piece
        following = after.source if isinstance(after, Title) else after
        if skip or piece is None:
            skip = False
            continue
        if (isinstance(piece, Title) and not piece.mark) or is_table_caption(texts[index]):
            in_guide = bool(TROUBLESHOOTING.search(texts[index])) or (in_guide and getattr(piece, "depth", 0) != -1)
        label, _, rest = texts[index].partition(":")
        if not isinstance(source, Passage) or not isinstance(following, Passage):
            yield piece
        elif label.casefold() == opener and not _is_stock(symptom := rest.strip() or following.text):
            skip = not rest.strip()
            yield Title(symptom.rstrip("."), source, (), is_entry=True)
        elif in_guide and _opens_checks(source, following, number):
            number = int(re.split(r"\D", source.text)[0])
            yield Title(source.text.rstrip("."), source, (), is_entry=True)
        else:
            yield piece


def _is_stock(text: str) -> bool:
    return len(text) > _LONGEST_SYMPTOM or is_label(text) or bool(callout_of(text))


def _opens_checks(passage: Passage, after: Passage, last_number: int) -> bool:
    if not (passage.item and passage.text[0].isdecimal() and len(passage.text) <= _LONGEST_SYMPTOM):
        return False
    is_next = last_number > 0 and passage.item.mark == f"{last_number + 1}." and after.left > passage.left + 8
    return is_next or after.text.casefold().startswith("step 1")
