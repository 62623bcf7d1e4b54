"""Readings and corpus.toml together give documents, with their ids, access and products."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.documents.access import EVERYONE, NO_ONE, Access
from engine.documents.corpus import Corpus, path_key
from engine.documents.metadata import Metadata
from engine.documents.model import Document, Product
from engine.documents.reading import Reading
from engine.text.identifiers import identifier_key


@dataclass(frozen=True)
class Assembly:
    documents: tuple[Document, ...]
    products: tuple[Product, ...]
    warnings: tuple[str, ...]


class _Catalogue:
    """Gives each product one spelling: that of corpus.toml, or else the first one met."""

    def __init__(self, corpus: Corpus) -> None:
        self.products = [Product(name=name, aliases=entry.aliases) for name, entry in corpus.products.items()]
        self._names = {_product_key(alias): product.name for product in self.products for alias in product.aliases}
        self._names |= {_product_key(product.name): product.name for product in self.products}

    def resolve(self, names: Iterable[str]) -> tuple[str, ...]:
        resolved = []
        for name in names:
            if (key := _product_key(name)) not in self._names:
                self._names[key] = name
                self.products.append(Product(name=name))
            resolved.append(self._names[key])
        return tuple(dict.fromkeys(resolved))


def _product_key(name: str) -> str:
    return identifier_key(name.replace("+", " plus "))


def assemble(readings: Mapping[str, Reading], corpus: Corpus, withdrawals: Mapping[str, tuple[str, ...]]) -> Assembly:
    """`withdrawals` is what each file superseded when last ingested: that holds while the file cannot be read."""
    stated = {file: _metadata(file, reading, corpus, withdrawals) for file, reading in sorted(readings.items())}
    # A file with no text is kept only for what it withdraws.
    stated = {file: metadata for file, metadata in stated.items() if readings[file].sections or metadata.supersedes}
    ids, warnings = _unique_ids(stated)
    supersedes = _resolve_superseded(stated, ids, warnings)
    catalogue = _Catalogue(corpus)
    documents = []
    for file, metadata in stated.items():
        reading = readings[file]
        title = metadata.title or reading.title or PurePosixPath(file).stem
        documents.append(
            Document(
                id=ids[file],
                file=file,
                title=title,
                access=_access(file, reading, corpus),
                sections=tuple(s if s.path else s.model_copy(update={"path": (title,)}) for s in reading.sections),
                products=catalogue.resolve([*metadata.products, *corpus.products_of(file)]),
                supersedes=supersedes[file],
                date=metadata.date,
                url=metadata.url or None,
            )
        )
    return Assembly(tuple(_placed(documents, readings)), tuple(catalogue.products), tuple(warnings))


def _placed(documents: list[Document], readings: Mapping[str, Reading]) -> Iterator[Document]:
    """A partial file goes under the heading that it is shown under, where pages with its own access agree on one."""
    headings: defaultdict[tuple[str, Access], set[str]] = defaultdict(set)
    for host in documents:
        for file, heading in readings[host.file].includes.items():
            headings[file, host.access].add(heading)
    for document in documents:
        above = tuple(headings[document.file, document.access])
        if len(above) == 1 and above[0]:
            own = readings[document.file].sections
            sections = tuple(s.model_copy(update={"path": tuple(dict.fromkeys(above + s.path))}) for s in own)
            document = document.model_copy(update={"sections": sections})
        yield document


def _metadata(file: str, reading: Reading, corpus: Corpus, withdrawals: Mapping[str, tuple[str, ...]]) -> Metadata:
    """Front matter wins over corpus.toml, but lists are joined."""
    own, listed = reading.front_matter.metadata, corpus.metadata_of(file)
    remembered = withdrawals.get(file, ()) if not reading.sections or reading.front_matter.fault else ()
    lists = {"products": own.products + listed.products, "supersedes": own.supersedes + listed.supersedes + remembered}
    return listed.model_copy(update=own.model_dump(exclude_defaults=True) | lists)


def _access(file: str, reading: Reading, corpus: Corpus) -> Access:
    if reading.front_matter.fault or not reading.sections:
        return NO_ONE
    named = (reading.front_matter.metadata.access, corpus.metadata_of(file).access)
    rules = [Access.any_of(groups) for groups in named if groups is not None]
    if (by_pattern := corpus.access_of(file)) is not None:
        rules.append(by_pattern)
    return Access.all_of(rules) if rules else Access.any_of([EVERYONE])


def _unique_ids(stated: Mapping[str, Metadata]) -> tuple[dict[str, str], list[str]]:
    ids: dict[str, str] = {}
    owners: dict[str, str] = {}
    warnings = []
    # Of files with one id, the one that supersedes it keeps it, or else the newest.
    for file in sorted(
        stated, key=lambda f: (stated[f].id in stated[f].supersedes, str(stated[f].date or "")), reverse=True
    ):
        if wanted := stated[file].id:
            owner = owners.setdefault(wanted.casefold(), file)
            ids[file] = wanted if owner == file else f"{wanted} ({file})"
            if owner != file:
                warnings.append(f"{file}: its id {wanted} is also that of {owner}; give each its own")
    candidates = {file: _default_ids(file) for file in stated if file not in ids}
    uses = Counter(name.casefold() for names in candidates.values() for name in names)
    for file, names in candidates.items():
        free = (name for name in names if uses[name.casefold()] == 1 and name.casefold() not in owners)
        ids[file] = next(free, f"{file} ({len(ids)})")
    return ids, warnings


def _default_ids(file: str) -> list[str]:
    """Shortest first: the name, then with more and more of its folder, then with its ending."""
    parts = PurePosixPath(file).with_suffix("").parts
    return [*("/".join(parts[start:]) for start in reversed(range(len(parts)))), file, f"./{file}"]


def _resolve_superseded(
    stated: Mapping[str, Metadata], ids: Mapping[str, str], warnings: list[str]
) -> dict[str, tuple[str, ...]]:
    """Each name in `supersedes` withdraws every other file that goes by it: by id, stated id or path."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for file, metadata in stated.items():
        for name in dict.fromkeys(map(path_key, (ids[file], metadata.id, file, _default_ids(file)[-3]))):
            by_name[name].append(ids[file])
    resolved = {}
    for file, metadata in stated.items():
        old = [found for name in metadata.supersedes for found in by_name.get(path_key(name), [name])]
        resolved[file] = tuple(dict.fromkeys(name for name in old if name != ids[file]))
        warnings += [
            f"{file}: it supersedes {name}, but no document has that id"
            for name in dict.fromkeys(metadata.supersedes)
            if path_key(name) not in by_name
        ]
    withdrawn_by = {ids[file]: old for file, old in resolved.items()}
    warnings += [
        f"{file}: it and {name} supersede each other, so neither supplies answers"
        for file, old in resolved.items()
        for name in old
        if ids[file] in withdrawn_by.get(name, ())
    ]
    return resolved
