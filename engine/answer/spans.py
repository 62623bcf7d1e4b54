"""Places in documents that can be stored and found again. They hold none of a document's words."""

import hashlib
import weakref
from collections.abc import Iterator

from engine.answer.findings import Evidence
from engine.documents.model import Document, Record, Section

# By the section's id(), for as long as it lives: a sheet of 100,000 rows is one section, and is cited often.
_digests: dict[int, str] = {}


class Span(Record):
    """The characters from `start` to `end` of a section's text. With `onward`, all later sections too."""

    document: str
    number: int
    digest: str
    start: int = 0
    end: int | None = None
    onward: bool = False

    def section_in(self, document: Document) -> Section | None:
        """The section with the very same heading and words, whatever its number is now."""
        nearest_first = sorted(document.sections, key=lambda section: abs(section.number - self.number))
        return next((section for section in nearest_first if _digest(section) == self.digest), None)


def whole(document: Document, section: Section, *, onward: bool = False) -> Span:
    return Span(document=document.id, number=section.number, digest=_digest(section), onward=onward)


def spans_of(evidence: Evidence) -> Iterator[Span]:
    """Where its lines stand. If one is not there word for word, the whole section, so that nothing is left out."""
    section, text = whole(evidence.document, evidence.section), evidence.section.text
    found: list[tuple[int, int]] = []
    for line in filter(None, map(str.strip, evidence.quote.splitlines())):
        after = found[-1][1] if found else 0
        if (start := _find(line, text, after)) < 0:
            if line != evidence.section.heading:
                yield section
                return
        elif found and not text[after:start].strip():
            found[-1] = (found[-1][0], start + len(line))
        else:
            found.append((start, start + len(line)))
    yield from (section.model_copy(update={"start": start, "end": end}) for start, end in found)


def _find(line: str, text: str, after: int) -> int:
    """A whole line is preferred to the same words within another."""
    as_a_line = f"\n{text}\n".find(f"\n{line}\n", after)
    return as_a_line if as_a_line >= 0 else text.find(line, after)


def _digest(section: Section) -> str:
    if (key := id(section)) not in _digests:
        _digests[key] = hashlib.blake2s("\n".join([*section.path, section.text]).encode(), digest_size=8).hexdigest()
        weakref.finalize(section, _digests.pop, key, None)
    return _digests[key]
