"""A first corpus.toml, written from what was found in a folder. With it, every reply stays as it was."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.documents.corpus import CORPUS_FILE, Corpus, is_corpus_file
from engine.documents.folder import list_folder, read_path
from engine.documents.model import Document, Product
from engine.errors import SetupError
from engine.ingest.build import build_library
from engine.search.definitions import defined_in
from engine.search.products import discovered

_MOST_ABBREVIATIONS = 40

_ACCESS = """\
# Settings for the documents in this folder. Every table is optional.

# Who may read what. Without this table a file is for everyone, unless its front matter says otherwise.
# With it, the last pattern that matches decides, and a file that matches none is for no one.
# [access]
# "**" = ["everyone"]
# "internal/**" = ["supervisors"]
"""
_PRODUCTS = """\
# A question about one product is never answered from another's documents.
#   aliases      other names for it
#   short_names  names that count only where the sentence shows it. Several products may share one
#   paths        its documents, as in .gitignore
#   paths_only   a document elsewhere that mentions it still applies to all products
# Once a product is listed here, no others are looked for."""
_NONE = """\
# No products were found. To list one:
# [products."Atlas 20"]
# aliases = ["A20"]
# paths = ["atlas-20/**"]"""
_RESTRICTED = """\
# Some documents are restricted, so each reader's products are found in what that reader may read.
# These come from all of the documents. Take away the # to give everyone the same names."""
_GLOSSARY = """\
# Your people's short words. Each works in both directions, for every reader.
[glossary]
# psu = "power supply"
# estop = "emergency stop\""""


@dataclass(frozen=True)
class Starter:
    path: Path
    documents: int
    products: tuple[str, ...]


def write_starter(folder: Path) -> Starter:
    listing = list_folder(folder)
    if present := [path.name for path in folder.iterdir() if is_corpus_file(path.name)]:
        raise SetupError(f"{folder / present[0]} exists already, and is left as it is. To start again, move it away.")
    readings = {file: read_path(folder, file) for file in listing.files}
    library, _ = build_library(folder, Corpus(), listing, readings, {})
    if not (documents := library.current):
        raise SetupError(f"{folder} holds no readable document.")
    products = discovered(documents)
    parts = [_ACCESS, *_products(products, documents), *_glossary(documents)]
    path = folder / CORPUS_FILE
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write("\n".join(parts) + "\n")
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from error
    declared = sorted({name for document in documents for name in document.products})
    return Starter(path, len(documents), tuple(product.name for product in products) or tuple(declared))


def _products(products: Sequence[Product], documents: Sequence[Document]) -> Iterator[str]:
    yield _PRODUCTS
    if not products:
        is_declared = any(document.products for document in documents)
        yield _NONE.replace("No products were found.", "Front matter names the products.") if is_declared else _NONE
    mark = "" if all(document.access.is_open for document in documents) else "# "
    if products and mark:
        yield _RESTRICTED
    current = {document.file for document in documents}
    for product in products:
        lists = {"aliases": product.aliases, "short_names": product.short_names}
        lists["paths"] = _patterns(set(product.files or ()), current)
        lines = [f"{key} = {_list(values)}" for key, values in lists.items() if values]
        table = "\n".join([f"[products.{_quoted(product.name)}]", *lines, "paths_only = true"])
        yield from ("", *(mark + line for line in table.split("\n")))
    yield ""


def _patterns(own: set[str], every: set[str]) -> tuple[str, ...]:
    """The highest folders that hold nothing else, and the remaining files."""
    shared = {parent for file in every - own for parent in PurePosixPath(file).parents}
    patterns = []
    for file in sorted(own):
        folders = [parent for parent in PurePosixPath(file).parents[:-1] if parent not in shared]
        literal = re.sub(r"[][*?]", r"[\g<0>]", str(folders[-1]) if folders else file)
        patterns.append(f"/{literal}{'/**' * bool(folders)}")
    return tuple(dict.fromkeys(patterns))


def _glossary(documents: Sequence[Document]) -> Iterator[str]:
    yield _GLOSSARY
    learned = dict(pair for document in documents if document.access.is_open for pair in defined_in(document))
    if learned:
        yield "\n# These are learned from the documents, and need no entry unless one is wrong:"
        yield from (
            f"# {_quoted(short)} = {_quoted(learned[short])}" for short in sorted(learned)[:_MOST_ABBREVIATIONS]
        )


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _list(values: Sequence[str]) -> str:
    line = f"[{', '.join(map(_quoted, values))}]"
    return line if len(line) < 100 else "\n".join(["[", *(f"    {_quoted(value)}," for value in values), "]"])
