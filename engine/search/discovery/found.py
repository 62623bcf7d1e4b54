"""A product that was found in the documents, rather than declared."""

from collections.abc import Callable
from dataclasses import dataclass, field

from engine.documents.model import Product


@dataclass
class Found:
    name: str
    files: set[str] = field(default_factory=set)
    # These name it wherever they stand.
    aliases: set[str] = field(default_factory=set)
    # These name it only where the sentence shows it, and may fit others too: "10 kW", "shredder".
    short_names: set[str] = field(default_factory=set)

    def settled(self) -> Product:
        aliases, short_names = tuple(sorted(self.aliases - {self.name})), tuple(sorted(self.short_names))
        return Product(name=self.name, aliases=aliases, short_names=short_names, files=tuple(sorted(self.files)))


def share_ranges(found: dict[str, Found], are_peers: Callable[[str, str], bool]) -> None:
    """ "Atlas" is the range of the Atlas 20 and the Atlas 30, so its documents are theirs, unless it is their peer.

    `found` and the arguments of `are_peers` go by key.
    """
    padded = {name: f" {product.name.casefold()} " for name, product in found.items()}
    for short, product in list(found.items()):
        longer = [other for other in found if other != short and padded[short] in padded[other]]
        if longer and not any(are_peers(short, other) for other in longer):
            for other in longer:
                found[other].files |= product.files
                (found[other].aliases if len(longer) == 1 else found[other].short_names).add(product.name)
            del found[short]
