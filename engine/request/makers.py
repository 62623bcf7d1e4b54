"""In a folder of several makes, people call a product by its maker: "the Halden" for the HX Series."""

import re
from collections import Counter
from weakref import WeakKeyDictionary

from engine.search.products import Products
from engine.search.view import View
from engine.text.english import STOP_WORDS
from engine.text.normalise import normalise
from engine.text.terms import TOKEN

_COMPANY = re.compile(
    r"(?<![\w-])([A-Z][A-Za-z]{2,})(?:[\s·–-]{1,3}[A-Z][A-Za-z]+){0,3},? "
    r"(?i:co\.|(?:ltd|inc|company|corporation|gmbh|llc)\b)"
)

_known: WeakKeyDictionary[Products, dict[str, str]] = WeakKeyDictionary()


def with_makers_as_products(text: str, view: View) -> str:
    makers, named = _makers(view), view.products.named_in(text)

    def spelled_out(word: re.Match[str]) -> str:
        product = makers.get(word[0].casefold(), word[0])
        return "" if product in named and product != word[0] else product

    return normalise(TOKEN.sub(spelled_out, text)) if makers else text


def _makers(view: View) -> dict[str, str]:
    """The company that a product's documents name most, if no other document has its name."""
    if view.products not in _known:
        found = {}
        for product in filter(view.products.is_discovered, view.products.names):
            own = [document for document in view.documents if view.products.of(document) == (product,)]
            names = Counter(name.casefold() for d in own for s in d.sections for name in _COMPANY.findall(s.text))
            for maker in [name for name, _ in names.most_common() if name not in STOP_WORDS][:1]:
                sections = view.mentions(maker)
                is_its_own = all(view.products.of(document) == (product,) for document, _ in sections)
                # "General" of "General Pumps Ltd" is also a plain word.
                is_a_name = not any(re.search(rf"(?<![\w./@]){maker}(?![\w@]|\.\w)", s.text) for _, s in sections)
                if is_its_own and is_a_name and maker not in product.casefold():
                    found[maker] = product
        # A lone one may be a supplier.
        _known[view.products] = found if len(found) > 1 else {}
    return _known[view.products]
