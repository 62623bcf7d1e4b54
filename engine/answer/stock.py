"""What several routes say in the same words."""

from collections.abc import Iterable

from engine.answer.findings import Fact
from engine.answer.lines import headline, plain
from engine.documents.access import EVERYONE
from engine.documents.model import Document
from engine.search.view import View

NOT_FOUND = Fact((headline("Not found in the documents you can read."),))
CLOSEST = Fact((plain("This is the closest passage. Check that it fits."),))
WHICH_PRODUCT = Fact((headline("Which product is this about?"),))


def documents_behind(products: Iterable[str], view: View) -> tuple[Document, ...]:
    """For each product, the most widely readable document that shows it exists."""
    behind = []
    for product in products:
        about = [document for document in view.documents if product in view.products.of(document)]
        behind += sorted(about, key=lambda document: not document.access.allows(frozenset([EVERYONE])))[:1]
    return tuple(behind)
