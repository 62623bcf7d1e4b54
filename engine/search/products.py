"""The products that a reader's documents speak of, and how to spot them in a text."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from string import digits

from engine.documents.model import Document, Product
from engine.search.discovery import discover
from engine.search.families import models_like
from engine.search.kinds import kind_terms
from engine.search.pieces import Piece, pieces_of
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import fold, normalise
from engine.text.terms import runs

_MOST_IN_A_LABEL = 4
_MOST_UNKNOWN = 5
_MOST_SECTIONS = 2000
_NEXT_NUMBER = re.compile(r"/(\d{3,})\b")


@dataclass(frozen=True)
class Mention:
    product: str
    start: int
    end: int


class Products:
    """A product exists for a reader when one of their documents is about it or names it."""

    def __init__(self, catalogue: Sequence[Product], documents: Sequence[Document]) -> None:
        self.documents = documents
        self._named: dict[str, tuple[str, ...]] = {}
        self._headed: dict[tuple[str, tuple[str, ...]], tuple[str, ...]] = {}
        self._sharers: dict[str, tuple[str, ...]] = {}
        self._named_in_rows_alone: dict[str, bool] = {}
        # A kept answer's products were picked from those that were known already.
        filed = [document for document in documents if not document.quoted_whole]
        self._found = () if catalogue else discovered(filed)
        catalogue = catalogue or self._found
        self._entries = {product.name: product for product in catalogue}
        self._by_path: dict[str, tuple[str, ...]] = {document.file: () for document in filed}
        for product in catalogue:
            for file in self._by_path.keys() & set(product.files or ()):
                self._by_path[file] += (product.name,)
        known = {name for d in documents for name in (*self._declared_by(d), *self._by_path.get(d.file, ()))}
        listed = {product.name for product in catalogue if product.files is None}
        self._learn(known | listed)
        if unused := listed - known:
            self._learn(known | {name for d in documents for name in self._named_by(d) if name in unused})
        own: defaultdict[tuple[str, ...], list[Document]] = defaultdict(list)
        for document in documents:
            own[self.of(document)].append(document)
        self._kinds = {name: kind_terms(self.spellings(name), own[(name,)]) for name in self.names}

    def is_discovered(self, product: str) -> bool:
        """Whether it was found, or is listed with `paths_only`. To mention it does not make a document its own."""
        return product in self._entries and self._entries[product].files is not None

    def short_names(self, product: str) -> tuple[str, ...]:
        """What else it is called where the sentence shows it: "10 kW", "shredder". These may fit others too."""
        return self._entries[product].short_names if product in self._entries else ()

    @property
    def words(self) -> set[str]:
        """The folded runs of every name and alias."""
        return {run for forms in self._forms.values() for _, needed, _ in forms for run in needed}

    def mentions(self, text: str) -> list[Mention]:
        """Where normalised text names a product, in order. Of overlapping names the longest wins."""
        present = set(runs(text)) if self._forms else set()
        found = [
            Mention(name, *match.span())
            for run in present & self._forms.keys()
            for name, needed, pattern in self._forms[run]
            if needed <= present
            for match in pattern.finditer(text)
        ]
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda m: (m.start, -m.end, m.product)):
            if not kept or mention.start >= kept[-1].end:
                kept += [mention, *self._siblings_after(mention, text)]
        return kept

    def _siblings_after(self, mention: Mention, text: str) -> Iterator[Mention]:
        """The AB-600 of "AB-500/600"."""
        family, end = mention.product.rstrip(digits), mention.end
        while (number := _NEXT_NUMBER.match(text, end)) and family + number[1] in self.names:
            yield Mention(family + number[1], number.start(1), (end := number.end()))

    def named_in(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.product for mention in self.mentions(text)))

    def without(self, products: Collection[str], text: str, instead: str = "") -> str:
        """Normalised text with the names of these products taken out."""
        end = None
        for mention in reversed(self.mentions(text)):
            if mention.product in products:
                # "A/B" is one name for both.
                rest = text[mention.end + 1 :] if text[mention.end : end] == "/" else instead + text[mention.end :]
                text, end = text[: mention.start] + rest, mention.start
        return " ".join(text.split())

    def of(self, document: Document) -> tuple[str, ...]:
        """The products that a document applies to; none means all."""
        return self._declared_by(document) or self._by_path.get(document.file) or self._named_by(document)

    def _declared_by(self, document: Document) -> tuple[str, ...]:
        return tuple(_as_found(name, self._found) for name in document.products)

    def label(self, document: Document) -> str:
        """The few products that a document is filed under, for its source line, unless its title says so already."""
        own = () if document.quoted_whole else document.products or self._by_path.get(document.file, ())
        is_said = set(own) <= set(self.named_in(normalise(document.title)))
        return "" if is_said or len(own) > _MOST_IN_A_LABEL else ", ".join(own)

    def are_called_alike(self, products: Collection[str], text: str) -> bool:
        """Whether one short name stood for them all, as "the 10k" may. To name them so is not to compare them."""
        fits_all = len(products) > 1 and bool(set.intersection(*(set(self.short_names(name)) for name in products)))
        return fits_all and any(f"{name}/" in text for name in products)

    def spellings(self, product: str) -> tuple[str, ...]:
        return product, *(self._entries[product].aliases if product in self._entries else ())

    def is_plain_phrase(self, phrase: str, owners: Collection[str]) -> bool:
        """Whether documents that are not theirs say this too, as they may "green light"."""
        others = (d for d in self.documents if set(self.of(d)).isdisjoint(owners))
        texts = (section.text for document in others for section in document.sections)
        return any(
            phrase.lower() in text.lower() and phrase.lower() in self.without(owners, text, ".").lower()
            for text in islice(texts, _MOST_SECTIONS)
        )

    def unknown_models(self, text: str) -> list[str]:
        """The names in normalised text that look like a model of a known family, and that no document has."""
        taken = [(mention.start, mention.end) for mention in self.mentions(text)]
        return self._unwritten(models_like(self._spellings, text, taken)[:_MOST_UNKNOWN])

    def kinds(self, products: Iterable[str]) -> set[str]:
        """The terms that say what these products are, which their passages need not repeat."""
        return {term for product in products for term in self._kinds.get(product, ())}

    def range_of(self, word: str) -> list[str]:
        """The products that are called by this word and a number."""
        opening = re.compile(rf"{re.escape(word)} \d", re.IGNORECASE)
        return [name for name in self.names if any(map(opening.match, self.spellings(name)))]

    def are_none_in(self, document: Document) -> bool:
        return not (self.of(document) or self._sharing(document))

    def of_piece(self, piece: Piece) -> tuple[str, ...]:
        """In a document about several products, a row or a heading that names some of them is about those alone."""
        products = self.of(piece.document)
        if sharers := self._sharing(piece.document):
            labels = (piece.label, *reversed(piece.section.path))
            if named := next(filter(None, (self._named_among(sharers, label) for label in labels)), ()):
                # A machine's page may have a heading for each of its accessories, and is still the machine's.
                return (*named, *(name for name in products if name not in sharers))
        if (
            products
            and piece.is_filed
            and not self._by_path.get(piece.document.file)
            and self._only_rows_name(piece.document)
        ):
            # One line of a stock list says nothing of the others.
            return self.named_in(normalise(piece.text))
        if len(products) < 2:
            return products
        # A step in a manual that came as it is may name one model in passing, and still hold for all.
        is_in_passing = piece.row is None and self.is_discovered(products[0])
        if not is_in_passing and (named := self._named_among(products, piece.text)):
            return named
        place = piece.document.id, piece.headings
        if place not in self._headed:
            texts = (*reversed(place[1]), _path_words(piece.document))
            self._headed[place] = next(filter(None, (self._named_among(products, text) for text in texts)), products)
        return self._headed[place]

    def _sharing(self, document: Document) -> tuple[str, ...]:
        """The discovered products that have their own headings or rows in it, if some have none in common."""
        if document.id not in self._sharers:
            found = [name for name in self.names if name not in self.declared]
            labels = {piece.label for piece in pieces_of(document) if piece.is_embedded} if found else ()
            named = set(filter(None, (frozenset(self._named_among(found, label)) for label in labels)))
            are_apart = any(first.isdisjoint(second) for first, second in combinations(named, 2))
            self._sharers[document.id] = tuple(sorted(frozenset().union(*named))) if are_apart else ()
        return self._sharers[document.id]

    def _named_among(self, products: Collection[str], text: str) -> tuple[str, ...]:
        folded = fold(text)
        if not any(cue in folded for name in products for cue in self._cues.get(name, ())):
            return ()
        return tuple(name for name in self.named_in(normalise(text)) if name in products)

    def _unwritten(self, names: list[str]) -> list[str]:
        sought = {name: (max(re.findall(r"\d+(?:\.\d+)*", name), key=len), identifier_pattern(name)) for name in names}
        for document in self.documents:
            if not sought:
                break
            text = "\n".join([document.title, *(text for s in document.sections for text in (*s.path, s.text))])
            for name, (number, pattern) in list(sought.items()):
                if number in text and pattern.search(normalise(text)):
                    del sought[name]
        return list(sought)

    def _learn(self, names: Iterable[str]) -> None:
        self.names = tuple(sorted(names))
        self.declared = frozenset(name for name in self.names if not self.is_discovered(name))
        self._spellings = tuple(form for name in self.names for form in self.spellings(name))
        self._forms: defaultdict[str, list[tuple[str, set[str], re.Pattern[str]]]] = defaultdict(list)
        # A text that names a product holds one of its cues.
        self._cues: defaultdict[str, set[str]] = defaultdict(set)
        for name in self.names:
            for form in self.spellings(name):
                if needed := runs(form):
                    self._cues[name].add(max(needed, key=len))
                    self._forms[max(needed, key=len)].append((name, set(needed), _pattern_of(form)))

    def _named_by(self, document: Document) -> tuple[str, ...]:
        if not self.declared:
            return ()
        if document.id not in self._named:
            texts = [document.title, _path_words(document)]
            texts += [text for section in document.sections for text in (*section.path, section.text)]
            named = self.named_in(normalise("\n".join(texts)))
            self._named[document.id] = tuple(name for name in named if name in self.declared)
        return self._named[document.id]

    def _only_rows_name(self, document: Document) -> bool:
        if document.id not in self._named_in_rows_alone:
            texts = [document.title, _path_words(document)]
            for section in document.sections:
                texts += [*section.path, *(b.table.caption if b.table else b.text for b in section.blocks)]
            is_named = document.products or self.named_in(normalise("\n".join(texts)))
            self._named_in_rows_alone[document.id] = not is_named
        return self._named_in_rows_alone[document.id]


def discovered(documents: Sequence[Document]) -> list[Product]:
    """None where front matter declares other products than those which the remaining documents show."""
    found = discover([document for document in documents if not document.products])
    declared = {_as_found(name, found) for document in documents for name in document.products}
    return found if declared <= {product.name for product in found} else []


def _as_found(name: str, found: Sequence[Product]) -> str:
    """A kept answer or front matter may have a product's name as it was found before the folder changed."""
    wanted = set(runs(name))
    exact = [p.name for p in found if any(set(runs(form)) == wanted for form in (p.name, *p.aliases))]
    meant = exact or [product.name for product in found if wanted < set(runs(product.name))]
    return meant[0] if len(meant) == 1 else name


def _pattern_of(name: str) -> re.Pattern[str]:
    """The longest name wins, so the Atlas 2+ is the "Atlas 2" only where there is no other."""
    pattern = identifier_pattern(name).pattern
    # The "Atlas A+ 500" has a sign between its runs.
    pattern = pattern.replace("[-_./ ]", r"(?:\+?[-_./ ])") if "+ " in name else pattern
    return re.compile(pattern + r"(?:\+| plus\b)?" * name.endswith("+"), re.IGNORECASE)


def _path_words(document: Document) -> str:
    return re.sub(r"[/_.]", " ", document.file)
