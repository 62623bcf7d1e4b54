"""Which documents, or parts of one, are recall notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.documents.model import Document, Section
from engine.recalls import phrases
from engine.recalls.phrases import phrase
from engine.text.identifiers import identifiers
from engine.text.normalise import normalise

_ABOUT_RECALLS = phrase(
    r"polic(?:y|ies)|procedures?|process|faqs?|how to|handling|checklist|guide(?:lines?)?|training|claims?|questions"
    r"|template|form|memory|presets?|settings?"
)
_SERIAL_WITH_VALUE = re.compile(rf"{phrases.FIELD.pattern}[^.]{{0,80}}?(?:\d[\w-]*\d\d|[A-Z]\w*\d\d)", re.IGNORECASE)
_SOME_UNITS = re.compile(rf"{phrases.SOME.pattern} (?:[a-z]+ ){{0,3}}[a-z]+-?\d", re.IGNORECASE)
_STOPS = phrase(r"(?:stop|cease|discontinue) (?:use|using|selling)|must not be used")
_AFFECTED_UNITS = phrase(r"affected[-_ ](?:serials?|units?|lots?|batches|s/ns?)")
_ACTS = phrase(r"affected|replac\w+|withdrawn|return\w*|rework\w*")
_SHORT_DOCUMENT = 12
_MOST_ROWS_SCANNED = 20


@dataclass(frozen=True)
class Candidate:
    title: str
    sections: tuple[Section, ...]
    is_certain: bool = True
    # It counts only if serials can be read from it.
    needs_serials: bool = False


def candidates(document: Document, follows_notice: bool) -> list[Candidate]:
    """`follows_notice` says that it supersedes one, or that an admin has called it one."""
    if follows_notice:
        return [Candidate(document.title, document.sections)]
    name = normalise(f"{document.title} {re.sub(r'[-_.]', ' ', document.file.rpartition('/')[2])}")
    is_titled = phrases.NOTICE.search(name) is not None
    parts = _headed_parts(document)
    if len(parts) > 1 or (parts and not is_titled and len(document.sections) > _SHORT_DOCUMENT):
        rest = tuple(s for s in document.sections if not any(s in part.sections for part in parts))
        return [*parts, *_uncertain(document.title, rest)]
    text = _text(document.sections)
    has_serials = _SERIAL_WITH_VALUE.search(text) is not None
    if phrases.DENIES.search(text) and not phrases.STOP_USE.search(text):
        return []
    is_announced = has_serials or phrases.ANNOUNCES.search(text) or re.search(r"(?i)recall ?:", document.title)
    if is_titled and (is_announced or not _ABOUT_RECALLS.search(name)):
        return [Candidate(document.title, document.sections)]
    opens_as_notice = phrases.NOTICE.search(f"{document.file} {text[:200]}") and has_serials
    announces = any(identifiers(line) for line in text.splitlines() if phrases.ANNOUNCES.search(line))
    if len(document.sections) <= _SHORT_DOCUMENT and (opens_as_notice or (announces and has_serials)):
        return [Candidate(document.title, document.sections)]
    return parts or _uncertain(document.title, document.sections)


def _headed_parts(document: Document) -> list[Candidate]:
    """The notices in a digest: each under a heading that says recall and names what."""

    def heading(section: Section) -> str:
        own = [text for text in section.path if text != document.title and phrases.NOTICE.search(text)]
        return next((text for text in own if identifiers(text) or ":" in text), "")

    return [Candidate(title, tuple(group)) for title, group in groupby(document.sections, heading) if title]


def _uncertain(title: str, sections: Sequence[Section]) -> list[Candidate]:
    """Passages that single out units as dangerous or recalled, in a document that is not plainly a notice."""
    whole = [tuple(sections)] if len(sections) <= _SHORT_DOCUMENT else [(section,) for section in sections]
    found = []
    for group in whole:
        text = _text(group)
        names_some, has_serials = _SOME_UNITS.search(text), _SERIAL_WITH_VALUE.search(text)
        if not (names_some or has_serials):
            continue
        is_warning = any(words.search(text) for words in (phrases.HAZARD, phrases.FIRM_STOP, phrases.NOTICE))
        is_prose = any(block.table is None for section in group for block in section.blocks)
        is_listed = bool(phrases.NOTICE.search(text) or (is_prose and _ACTS.search(text)))
        if _AFFECTED_UNITS.search(f"{title} {text}") and not is_prose:
            is_warning = is_listed = True
        stops_some = names_some and phrases.HAZARD.search(text) and _STOPS.search(text)
        if stops_some or (is_warning and is_listed and has_serials):
            found.append(Candidate(title, group, is_certain=False, needs_serials=not stops_some))
    return found


def _text(sections: Sequence[Section]) -> str:
    lines = []
    for section in sections:
        lines.append(section.heading)
        for block in section.blocks:
            table = block.table
            lines += [table.caption] if table else []
            lines += map(table.row_text, range(min(len(table.rows), _MOST_ROWS_SCANNED))) if table else [block.text]
    return normalise("\n".join(lines))
