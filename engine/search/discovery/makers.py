"""Technicians call a machine by its maker: "the Dorvik". That names a product where the other manuals are others'."""

import re
from collections.abc import Sequence

from engine.documents.model import Document
from engine.search.discovery.found import Found
from engine.search.discovery.manuals import MOST_MANUALS, sample_of

_COMPANY = re.compile(
    r"(?<![\w-])((?:[A-Z][A-Za-z]+[ ·–-]+){1,4}?)(?:Co\.|CO\.|(?i:Company|Corporation|Corp|Inc|Ltd|LLC|GmbH)\b)"
)
# "General", "United", "Electric".
_DESCRIBES = re.compile(r"(?:al|ed|ic|ing)$", re.IGNORECASE)
_SHORTEST = 4


def add_makers(found: Sequence[Found], documents: Sequence[Document]) -> None:
    filed = {file for product in found for file in product.files}
    manuals = [d for d in documents if d.file in filed and d.sections[0].page]
    if len(manuals) > MOST_MANUALS:
        return
    texts = {d.file: sample_of(d) for d in manuals}
    words = {file: set(re.findall(r"[^\W\d_]+", text)) for file, text in texts.items()}
    for maker in {re.split(r"\W", name)[0] for text in texts.values() for name in _COMPANY.findall(text)}:
        is_a_word = _DESCRIBES.search(maker) or any(maker.lower() in own for own in words.values())
        naming = {file for file, own in words.items() if own & {maker, maker.upper(), maker.capitalize()}}
        owners = [product for product in found if product.files & naming]
        if len(maker) >= _SHORTEST and not is_a_word and len(owners) < len(found):
            for product in owners:
                (product.aliases if len(owners) == 1 else product.short_names).add(maker.capitalize())
