"""Names in a question that do not go with its subject, so that it may be about something else."""

import re
from collections.abc import Sequence

from engine.documents.model import Block
from engine.documents.notice import Notice
from engine.recalls import phrases
from engine.recalls.matching import Subject, codes_in, names, notices_about
from engine.recalls.mentions import sections_naming
from engine.recalls.nearby_words import content_of
from engine.recalls.parts import has_series, parts_of, stems_of
from engine.recalls.products import known_products
from engine.recalls.serials import compact, form, series
from engine.search.view import View

_MOST_ROWS = 500


def unknown_model_doubt(subject: Subject, text: str, view: View) -> str:
    """A reason to doubt the subject: the question also names a model that does not go with it."""
    notices = notices_about(subject, view.notices)
    others = [name for name in codes_in(text) if not any(names(notice, name) for notice in notices)]
    others = [name for name in others if compact(name) not in compact(subject.name)]
    if not subject.is_described:
        foreign = [name for name in others if is_unknown_model(name, text, view, subject.product or subject.name)]
        return f"no document you can read knows {foreign[0]}. Check that number" if foreign else ""
    text_of_notices = compact(written(notices, view))
    own = stems_of(" ".join(word for notice in notices for word in notice.names))
    # A name right after the brand is a model's. One elsewhere may be anybody's, such as the customer's.
    proper = [name for brand, name in re.findall(r"(?=\b(\w+) ([A-Z][a-z]{2,})\b)", text) if stems_of(brand) & own]
    proper = [name for name in proper if content_of(name, view)]
    foreign = [name for name in (*filter(is_code, others), *proper) if compact(name) not in text_of_notices]
    return f'the notice names other models than the "{foreign[0]}". Check the model on the label' if foreign else ""


def is_unknown_model(name: str, text: str, view: View, product: str = "") -> bool:
    """Whether a code that no document holds looks like a model or a part number."""
    if sections_naming(name, view) or view.document(name):
        return False
    known = [*known_products(view).names, *(part.name for part in parts_of(product, view))]
    known += [subject for notice in view.notices for subject in notice.subjects if known_products(view).names]
    is_labelled = re.search(rf"{phrases.MODEL.pattern}\W*{re.escape(name)}", text, re.IGNORECASE) is not None
    is_alike = any(form(name) == form(other) or series(name) == series(other) != "" for other in known)
    return is_labelled or is_alike or has_series(series(name), view)


def is_code(name: str) -> bool:
    return len(compact(name)) >= 4 and not name.isdigit()


def written(notices: Sequence[Notice], view: View) -> str:
    """Their words. Of a long table, the first rows say all that the rest do."""
    documents = [document for notice in notices if (document := view.document(notice.document))]
    return "\n".join(text for d in documents for text in (d.title, *map(_opening, d.blocks)))


def _opening(block: Block) -> str:
    if block.table is None or len(block.table.rows) <= _MOST_ROWS:
        return block.full_text
    return "\n".join([block.table.caption, *map(block.table.row_text, range(_MOST_ROWS))])
