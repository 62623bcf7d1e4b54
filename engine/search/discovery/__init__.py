"""Finds the products of documents that declare none. A false product hides the right document, so it errs to none."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from rapidfuzz.distance import Prefix

from engine.documents.model import Document, Product
from engine.search.discovery.covers import on_covers
from engine.search.discovery.folders import Folders
from engine.search.discovery.found import Found
from engine.search.discovery.makers import add_makers
from engine.search.discovery.manuals import of_manuals
from engine.search.discovery.names import WORD, Prose, key
from engine.search.discovery.titles import in_titles
from engine.text.normalise import normalise

# A notice is about a part or a batch, and whom it concerns is never left to a guess.
_NOTICE = re.compile(r"\b(?:recall|bulletin|notice|alert|advisory)", re.IGNORECASE)
_DOER = re.compile(r"\b(?:the|an?|your) ([a-z]{4,}[eo]r)\b", re.IGNORECASE)
_BRANDED = re.compile(r"([A-Za-z][a-z]{2,})([A-Z][A-Za-z]+\d+[A-Za-z]?)")
# Below this share of the documents, named things are the parts or accessories of something that the rest describe.
_LEAST_SHARE = 0.2
_CLEAR_LEAD = 1.5
_LONGEST_NAME = 4
_SHARED_LETTERS = 5
_FEWEST_USES = 3


def discover(documents: Sequence[Document]) -> list[Product]:
    """By folders if that tells documents apart, or else by titles and covers."""
    prose = Prose()
    documents = sorted((d for d in documents if d.sections and not _NOTICE.search(d.title)), key=lambda d: d.file)
    folders = Folders(documents, prose)
    found = folders.built_alike()
    if _share(found, documents) < _LEAST_SHARE:
        covered = on_covers(documents, prose)
        covered += of_manuals(documents, _files(covered), prose)
        found, by_folder = _merged(covered, in_titles(documents, prose)), folders.named_apart()
        # A folder may be a maker's, and the covers within it say more.
        is_by_folder = _share(by_folder, documents) > _CLEAR_LEAD * _share(found, documents)
        found = _merged(by_folder, found) if is_by_folder else _merged(found, by_folder)
    if _share(found, documents) < _LEAST_SHARE:
        return []
    _add_named_files(found, documents)
    _add_doers(found, documents, prose)
    _add_without_brand(found)
    add_makers(found, documents)
    return [product.settled() for product in sorted(found, key=lambda product: product.name)]


def _files(found: list[Found]) -> set[str]:
    return {file for product in found for file in product.files}


def _share(found: list[Found], documents: Sequence[Document]) -> float:
    """How much of the library is about these products. Nothing, unless they tell some documents apart."""
    if len({frozenset(product.files) for product in found}) < 2:
        return 0
    files = _files(found)
    sizes = [(document.file in files, len(document.sections)) for document in documents]
    by_size = sum(size for is_own, size in sizes if is_own) / sum(size for _, size in sizes)
    return max(len(files) / len(documents), by_size)


def _merged(first: list[Found], second: list[Found]) -> list[Found]:
    """The second adds names for the same products, and products for files that the first leaves out."""
    merged, taken = {key(product.name): product for product in first}, _files(first)
    for product in second:
        own = key(product.name)
        alike = [p for name, p in merged.items() if p.files == product.files and (own in name or name in own)]
        if same := [merged[own]] if own in merged else alike:
            same[0].files |= product.files
            same[0].aliases |= {product.name, *product.aliases} if len(same) == 1 else set()
            same[0].short_names |= product.short_names
        elif product.files.isdisjoint(taken):
            merged[own] = product
    return list(merged.values())


def _add_doers(found: list[Found], documents: Sequence[Document], prose: Prose) -> None:
    """The Extrusion Pro's own pages call it "the extruder"."""
    by_file = {document.file: document for document in documents}
    for product in found:
        first = product.name.lower().partition(" ")[0]
        if not first.isalpha() or len(first) <= _SHARED_LETTERS:
            continue
        texts = (prose.text(by_file[file]) for file in sorted(product.files)[:20])
        for word, count in Counter(word.lower() for text in texts for word in _DOER.findall(text)).items():
            shared = Prefix.similarity(word, first)
            if word != first and count >= _FEWEST_USES and shared >= max(_SHARED_LETTERS, len(word) - 3):
                for other in found:
                    opening, _, rest = other.name.lower().partition(" ")
                    if opening == first:
                        other.aliases.add(f"{word} {rest}".strip())
                        other.short_names |= {word} if first in other.short_names else set()


def _add_without_brand(found: list[Found]) -> None:
    """Beside the flexTx3, the flexPi2 is "the pi2"."""
    parts = [(product, _BRANDED.fullmatch(product.name)) for product in found]
    brands = Counter(match[1] for _, match in parts if match)
    for product, match in parts:
        if match and brands[match[1]] > 1:
            product.short_names.add(match[2])


def _add_named_files(found: list[Found], documents: Sequence[Document]) -> None:
    """Any other document is about the products that its title or file name names, and otherwise about all."""
    taken = _files(found)
    names = {key(form): product for product in found for form in (*product.aliases, product.name)}
    for document in documents:
        if document.file in taken:
            continue
        stem = PurePosixPath(document.file).stem
        named = _named(document.title, names) or _named(re.sub(r"_|-(?=[^\W\d]{3})", " ", stem), names)
        for product in named or [p for p in found if key(stem) in map(key, p.short_names)]:
            product.files.add(document.file)


def _named(text: str, names: dict[str, Found]) -> list[Found]:
    words, named = WORD.findall(normalise(text))[:40], []
    while words:
        lengths = range(min(_LONGEST_NAME, len(words)), 0, -1)
        length = next((n for n in lengths if key(" ".join(words[:n])) in names), 0)
        if length:
            named.append(names[key(" ".join(words[:length]))])
        del words[: length or 1]
    return named
