"""A model's reading of a doubtful notice. It only fills in the supervisor's form, and is never stored by itself."""

import asyncio
import re

from engine.agent.reasoner import Reasoner
from engine.documents.doubt import Doubt
from engine.documents.library import Library
from engine.documents.model import Document
from engine.recalls.serials import compact
from engine.recalls.settling import Entries, Unusable, correction, entries_of, proposed
from engine.text.normalise import fold

# A reading of only the start of a file would leave out serials, and so clear them.
_LONGEST_FILE = 20_000
_CODE = re.compile(r"[\w./-]*\d[\w./-]*")


async def drafted(doubt: Doubt, library: Library, reasoner: Reasoner) -> Entries | None:
    """None if there is no model, if its reading fails the checks, or if the rules read the same."""
    document = library.document_of(doubt.file)
    if document is None or doubt.is_partial or doubt.kind == "unread":
        return None
    text = "\n".join([document.title, *(f"{section.heading}\n{section.text}" for section in document.sections)])
    entries = await reasoner.read_notice(text) if len(text) <= _LONGEST_FILE else None
    is_sound = entries is not None and await asyncio.to_thread(_is_sound, entries, text, doubt, document, library)
    return entries if is_sound else None


def _is_sound(entries: Entries, text: str, doubt: Doubt, document: Document, library: Library) -> bool:
    written = set(map(compact, _CODE.findall(text)))
    codes = _CODE.findall(" ".join([*entries.serials, *entries.exceptions]))
    if not written.issuperset(map(compact, codes)) or fold(entries.stop_use) not in fold(text):
        return False
    try:
        # Its own document alone may vouch for a name, as the card's readers may know no other.
        decision = correction(doubt, entries, library, [document])
    except Unusable:
        return False
    return entries_of(decision.notices) != entries_of(proposed(doubt, library))
