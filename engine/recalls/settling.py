"""What a person is shown of a doubtful file, and the notice that their decision makes of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from engine.documents.doubt import Decision, Doubt
from engine.documents.library import Library
from engine.documents.model import Document, Product
from engine.documents.notice import SERIAL, Notice, Passage, Rule, Span
from engine.recalls import phrases
from engine.recalls.audit.account import Account
from engine.recalls.audit.annexes import annexes
from engine.recalls.audit.holds import passage_at
from engine.recalls.audit.survey import accounts_of, serial_shapes, shapes_in, shapes_of_codes
from engine.recalls.audit.suspects import is_standing
from engine.recalls.audit.text import SHORT, Text
from engine.recalls.reading.corrections import UnreadableEntry, rules_of
from engine.recalls.reading.glued import RUN_TOGETHER
from engine.recalls.reading.ranges import Context
from engine.recalls.reading.reader import read_as_notice
from engine.recalls.serials import compact, fault, lists, series
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers
from engine.text.normalise import normalise

NO_SERIALS = "it gives no serials"

_MAY_BE_AN_END = "it may be one end of a range"
_MOST_NAMES = 12
_FIELDS = re.compile(r"(lot|date code)s? ", re.IGNORECASE)


class Unusable(Exception):
    """A correction that cannot be stored. `field` is the one at fault."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Entries:
    """A reading as a person types it. Each of `serials` and `exceptions` may open with its models and a colon."""

    subjects: tuple[str, ...] = ()
    serials: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    stop_use: str = ""


def proposed(doubt: Doubt, library: Library) -> list[Notice]:
    """What confirming would store: all that was read, and each stray pair of serials as a range. It may be nothing."""
    document = library.document_of(doubt.file)
    if document is None:
        return []
    own = [notice for notice in library.notices if notice.document == document.id]
    if doubt.kind == "unread":
        return [_sure(notice, []) for notice in own]
    products = [*(p for p in library.products if p.files is None), *_declared(library)]
    notices = own or [read_as_notice(document, products)]
    noticed = [d for d in library.documents if any(notice.document == d.id for notice in library.notices)]
    parent = annexes([document], noticed).get(document.file)
    earlier = [notice for notice in library.notices if parent and notice.document == parent.id]
    text = Text(document)
    parts = [] if own else _specified_in(text, library)
    names = _names(notices if own else [], document, library) | set(map(compact, parts))
    quoted = shapes_of_codes(" ".join(passage.quote for passage in doubt.passages))
    shapes = list(dict.fromkeys([*shapes_in([*notices, *earlier]), *quoted, *serial_shapes(text)]))
    strays = [rule for a in accounts_of(text, shapes, notices, names, is_annex=True) for rule in _stray_rules(a)]
    if not own:
        notices = [_with_subjects(_with_parts(notices[0], parts), earlier, strays, library)]
    return [_sure(notice, [rule for rule in strays if rule.section in notice.sections]) for notice in notices]


def can_be_confirmed(notices: Sequence[Notice]) -> bool:
    """Not where a lone serial may stand for all before it, or all after: a person must say which."""
    is_open = any(rule.doubt == _MAY_BE_AN_END for notice in notices for rule in notice.rules)
    return bool(notices) and not is_open and all(notice.subjects or notice.names for notice in notices)


def entries_of(notices: Sequence[Notice]) -> Entries:
    rules = _flattened(notices)
    return Entries(
        subjects=tuple(dict.fromkeys(name for notice in notices for name in notice.subjects)),
        serials=tuple(dict.fromkeys(_entry(rule) for rule in rules if rule.covers)),
        exceptions=tuple(dict.fromkeys(_entry(rule) for rule in rules if rule.excludes)),
        stop_use=next((notice.stop_use.quote for notice in notices if notice.stop_use), ""),
    )


def confirmation(doubt: Doubt, library: Library) -> Decision:
    if not can_be_confirmed(notices := proposed(doubt, library)):
        raise Unusable("subjects", "I could not read enough of it, so there is nothing to confirm. Correct it.")
    return Decision(
        file=doubt.file, fingerprint=library.fingerprints[doubt.file], outcome="confirmed", notices=tuple(notices)
    )


def dismissal(doubt: Doubt, library: Library) -> Decision:
    return Decision(file=doubt.file, fingerprint=library.fingerprints[doubt.file], outcome="dismissed")


def correction(doubt: Doubt, entries: Entries, library: Library, readable: Sequence[Document]) -> Decision:
    """A subject must be in a document that the person may read: a slip there would leave the real part cleared."""
    before, document = proposed(doubt, library), library.document_of(doubt.file)
    title = document.title if document else PurePosixPath(doubt.file).name
    notice = before[0] if before else Notice(document="", title=title, sections=(1,))
    if not (entries.subjects or notice.names):
        raise Unusable("subjects", "Name what is recalled, by its part number or model.")
    known = {_entry(rule): rule for rule in _flattened(before) if rule.covers or rule.excludes}
    rules = list(_typed(entries, known, document))
    if not any(rule.covers for rule in rules):
        raise Unusable("serials", 'Give at least one range or serial, or "all".')
    models = [model for rule in rules for model in rule.models if rule not in known.values()]
    for field, names in (("subjects", entries.subjects), ("serials", models)):
        if unknown := [name for name in names if not _is_written(name, doubt.file, readable)]:
            raise Unusable(field, f'No document names "{unknown[0]}". Check how it is spelt.')
    stop_use = notice.stop_use
    if entries.stop_use != (stop_use.quote if stop_use else ""):
        stop_use = Passage(section=0 if document else 1, quote=entries.stop_use) if entries.stop_use else None
    changes = {
        "subjects": tuple(dict.fromkeys((*entries.subjects, *models))),
        "sections": tuple(number for one in before for number in one.sections) or notice.sections,
        "rules": tuple(rules),
        "conditions": tuple(condition for one in before for condition in one.conditions),
        "stop_use": stop_use,
        "is_corrected": True,
    }
    notices = (notice.model_copy(update=changes),)
    return Decision(file=doubt.file, fingerprint=library.fingerprints[doubt.file], outcome="corrected", notices=notices)


def _typed(entries: Entries, known: dict[str, Rule], document: Document | None) -> Iterator[Rule]:
    for field, excludes in (("serials", False), ("exceptions", True)):
        for entry in getattr(entries, field):
            if entry in known:
                yield known[entry].model_copy(update={"excludes": excludes})
                continue
            models, _, values = entry.rpartition(":")
            named = _FIELDS.match(values.strip())
            context = Context(named[1].casefold() if named else SERIAL, excludes, models=split_names(models))
            try:
                rules = rules_of(values.strip()[named.end() if named else 0 :], _source(entry, document), context)
            except UnreadableEntry as error:
                raise Unusable(field, str(error)) from None
            yield from (rule.model_copy(update={"field": context.field}) for rule in rules)


def split_names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for piece in re.split(r"[,;\n]", text) if (name := normalise(piece))))


def _source(entry: str, document: Document | None) -> Rule:
    """The document's own words for what was typed. A file with no text is given the entry itself."""
    if document is None:
        return Rule(section=1, quote=f"Serials: {entry}")
    lines, values = Text(document).lines, [compact(value) for value in identifiers(entry.rpartition(":")[2])]
    line = next((line for line in lines if any(value in compact(line.text[:2000]) for value in values)), lines[0])
    return Rule(**line.passage.model_dump())


def _is_written(name: str, file: str, documents: Sequence[Document]) -> bool:
    if not identifier_key(name):
        return False
    find = identifier_pattern(name).search
    return bool(find(re.sub("[/_]", " ", file))) or any(find(Text(document).whole) for document in documents)


def _names(own: Sequence[Notice], document: Document, library: Library) -> set[str]:
    """Codes that are no serials. In a document that is no notice, a code that a title or a notice has is a name."""
    titled = (code for other in library.documents if other is not document for code in identifiers(other.title))
    recalled = (name for notice in (own or library.notices) for name in notice.subjects)
    return {compact(name) for name in (*titled, *recalled, *(other.id for other in library.documents))}


def _specified_in(text: Text, library: Library) -> list[str]:
    """Its codes that a specification gives as parts. Written like serials, they may have been read as such."""
    document = text.document
    others = (d for d in library.documents if d is not document and (d.access == document.access or d.access.is_open))
    specifications = [other for other in map(Text, others) if is_standing(other) and other.is_short]
    products = {compact(product.name) for product in (*library.products, *_declared(library))}
    codes = [code for code in dict.fromkeys(identifiers(text.prose[:SHORT])) if compact(code) not in products]
    lines = [line for other in specifications for line in other.whole.splitlines() if not phrases.FIELD.search(line)]
    written = {compact(code) for line in lines for code in identifiers(line)}
    return [code for code in codes if compact(code) in written and series(code)][:_MOST_NAMES]


def _with_parts(notice: Notice, parts: Sequence[str]) -> Notice:
    misread = [rule for rule in notice.rules if _is_one(rule) and rule.spans[0].first in parts]
    rules = tuple(rule for rule in notice.rules if rule not in misread)
    return notice.model_copy(update={"rules": rules, "mentions": tuple(dict.fromkeys((*parts, *notice.mentions)))})


def _declared(library: Library) -> list[Product]:
    names = {name for document in library.documents for name in document.products}
    return [Product(name=name) for name in sorted(names - {product.name for product in library.products})]


def _stray_rules(account: Account) -> Iterator[Rule]:
    paired: set[str] = set()
    for one, other in account.pairs:
        span = Span(first=one.token.text, last=other.token.text)
        is_serials = one.token.kind == other.token.kind == "whole" and one.token.value != other.token.value
        if is_serials and not fault(span) and paired.isdisjoint((one.token.value, other.token.value)):
            paired |= {one.token.value, other.token.value}
            yield Rule(**passage_at(one).model_dump(), spans=(span,))
    lone = [place for value, place in account.listed.items() if value not in paired and place.token.is_kin]
    loose = {place.token.value for place in account.loose} - paired
    for place in (place for place in account.loose if place.token.value in loose and place.token.is_kin):
        span = Span(first=place.token.text, last=place.token.text)
        yield Rule(**passage_at(place).model_dump(), spans=(span,), doubt=_MAY_BE_AN_END, is_at_least=True)
    lone = [place for place in lone if place.token.value not in loose]
    for _, group in groupby(lone, lambda place: id(place.line.table or place.line)):
        first, *others = group
        span = Span(first=first.token.text, last=first.token.text)
        yield Rule(**passage_at(first).model_dump(), spans=(span,), others=tuple(p.token.value for p in others))


def _with_subjects(notice: Notice, earlier: Sequence[Notice], strays: Sequence[Rule], library: Library) -> Notice:
    """What a document that is no plain notice is about: what others know too, and a part rather than its product."""
    serials = {compact(end) for rule in strays for span in rule.spans for end in (span.first, span.last)}
    access = next(document.access for document in library.documents if document.id == notice.document)
    # What is proposed must not tell of a document that this one's readers may not read.
    others = [d for d in library.documents if d.id != notice.document and (d.access == access or d.access.is_open)]
    earlier = [one for one in earlier if any(document.id == one.document for document in others)]
    ids = {identifier_key(document.id) for document in others if document.id not in document.file}
    products = {name for document in others for name in document.products}
    named = [name for name in (*notice.subjects, *notice.mentions)[:_MOST_NAMES] if compact(name) not in serials]
    named = [name for name in named if identifier_key(name) not in ids]
    known = [name for name in named if name in products or _is_written(name, "", others)]
    subjects = [name for one in earlier for name in one.subjects] or [name for name in known if name not in products]
    subjects = subjects or known or [name for name in notice.subjects if name in named]
    rules = [r.model_copy(update={"models": tuple(m for m in r.models if m in subjects)}) for r in notice.rules]
    amends = tuple(one.document for one in earlier)
    return notice.model_copy(update={"subjects": tuple(subjects), "rules": tuple(rules), "names": (), "amends": amends})


def _sure(notice: Notice, strays: Sequence[Rule]) -> Notice:
    """Doubt is resolved towards the recall: a doubted range counts, and a doubted exception does not."""
    usable = [rule for rule in notice.rules if not (rule.doubt and (rule.excludes or not rule.spans))]
    usable = [rule for rule in usable if not (rule.excludes and rule.is_aside) and not any(map(fault, rule.spans))]
    is_glued = any(rule.doubt == RUN_TOGETHER for rule in usable)
    rules = [
        rule.model_copy(update={"doubt": "", "is_aside": False, "is_at_least": False})
        for rule in usable
        if not (is_glued and rule.doubt and not rule.is_at_least)
    ]
    ranges = [rule for rule in strays if rule.spans[0].first != rule.spans[0].last]
    rules = [rule for rule in rules if not (_is_one(rule) and any(lists(r, rule.spans[0].first) for r in ranges))]
    rules += strays
    if not any(rule.covers for rule in rules):
        source = next(iter(notice.rules), Passage(section=notice.sections[0], quote=notice.title))
        rules.append(Rule(section=source.section, quote=source.quote, doubt=NO_SERIALS))
    return notice.model_copy(update={"rules": tuple(rules), "mentions": (), "adds": False})


def _is_one(rule: Rule) -> bool:
    return len(rule.spans) == 1 and rule.spans[0].first == rule.spans[0].last and not (rule.excludes or rule.others)


def _flattened(notices: Sequence[Notice]) -> list[Rule]:
    """Where a file holds several notices, each rule is for the subjects of its own."""
    if len(notices) == 1:
        is_for_all = {notices[0].subjects, ()}
        return [r.model_copy(update={"models": ()}) if r.models in is_for_all else r for r in notices[0].rules]
    return [rule.model_copy(update={"models": rule.models or n.subjects}) for n in notices for rule in n.rules]


def _entry(rule: Rule) -> str:
    models = f"{', '.join(rule.models)}: " if rule.models else ""
    field = f"{rule.field} " if rule.field != SERIAL and rule.spans else ""
    return f"{models}{field}{rule if rule.spans else 'all'}"
