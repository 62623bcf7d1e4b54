"""Which product a few loose words mean: "the x", "york", "plain 520, air cooled"."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import Literal
from weakref import WeakKeyDictionary

from engine.search.products import Products
from engine.search.view import View
from engine.text.terms import runs, stem

# What a word is worth by where it stands. In titles and paths it gains the share of the documents that have it.
_NAME, _TITLE, _COVER = 3.0, 1.0, 0.5
_MOST_DOCUMENTS = _TITLE + 0.5
_COVER_LENGTH, _COVER_SECTIONS = 600, 2
_MOST_USES = 0.75
_DOTTED = re.compile(r"\d+\.\d+")
_DENIED = re.compile(r"\b(?:(?:not|isn'?t|non|without)[ -](?:an? |the )?|no (?!an?\b|the\b|it))(\w+)", re.IGNORECASE)

# A word names the product, or one of its documents, or only stands on a cover.
Standing = Literal["product", "document", "cover"] | None

_known: WeakKeyDictionary[Products, dict[str, dict[str, float]]] = WeakKeyDictionary()


def chosen(text: str, words: Sequence[str], options: Collection[str], view: View) -> tuple[str, ...]:
    """Those of the options that the words fit best. None, unless the words tell them from the others."""
    denied = {run for word in _DENIED.findall(text) for run in _stems(word)}
    said = {run: -1 if run in denied else 1 for word in words for run in _stems(word)}
    known = _vocabularies(view)
    scores = {name: sum(known[name].get(run, 0) * sign for run, sign in said.items()) for name in options}
    # "V0.4" has two of the runs of "V0.3", and is not it.
    for name in scores if (typed := set(_DOTTED.findall(text))) else ():
        if (own := _DOTTED.findall(name)) and typed.isdisjoint(own):
            scores[name] = 0
    best = [name for name, score in scores.items() if score == max(scores.values())]
    # "The 520" is not the 520 Pro.
    plain = [name for name in best if all(set(runs(name)) <= set(runs(other)) for other in best)]
    if plain and any(known[plain[0]].get(run) == _NAME for run in said):
        return (plain[0],)
    return tuple(best) if len(best) < len(options) else ()


def written_of(words: Sequence[str], options: Collection[str], view: View) -> tuple[str, ...]:
    """The one option whose pages have most uses of a word, such as the model of its sensor, or that the words spell."""
    if spelled := [name for name in options if runs("".join(words)) == runs(name)]:
        return (spelled[0],)
    for word in words:
        uses = Counter(view.products.of(document) for document, _ in view.mentions(word))
        for owners, count in uses.most_common(1):
            if len(owners) == 1 and owners[0] in options and count >= _MOST_USES * uses.total():
                return owners
    return ()


def standing(word: str, products: Collection[str], view: View) -> Standing:
    """The most that the word says of any of the products."""
    known = _vocabularies(view)
    worth = max((min((known[name].get(run, 0) for run in _stems(word)), default=0) for name in products), default=0)
    return "product" if worth > _MOST_DOCUMENTS else "document" if worth >= _TITLE else "cover" if worth else None


def _stems(text: str) -> list[str]:
    return [stem(run) for run in runs(text)]


def _vocabularies(view: View) -> dict[str, dict[str, float]]:
    if view.products not in _known:
        _known[view.products] = {name: _vocabulary(name, view) for name in view.products.names}
    return _known[view.products]


def _vocabulary(product: str, view: View) -> dict[str, float]:
    own = [document for document in view.documents if view.products.of(document) == (product,)]
    covers = (" ".join(f"{s.heading} {s.text}" for s in d.sections[:_COVER_SECTIONS])[:_COVER_LENGTH] for d in own)
    titled = Counter(run for d in own for run in set(_stems(f"{d.title} {PurePosixPath(d.file).with_suffix('')}")))
    return (
        dict.fromkeys(_stems(" ".join(covers)), _COVER)
        # "Speed" is a word of "Atlas variable speed", but to ask about speed is not to name it.
        | dict.fromkeys(_stems(" ".join(view.products.spellings(product))), _MOST_DOCUMENTS)
        | {run: _TITLE + count / len(own) for run, count in titled.items()}
        | dict.fromkeys(_stems(" ".join([product, *view.products.short_names(product)])), _NAME)
    )
