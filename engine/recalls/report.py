"""For the admin: what was read from each notice, and what needs a person."""

from collections import defaultdict
from collections.abc import Iterator

from engine.answer.lines import Line, headline, item, note, plain, quoted
from engine.documents.library import Library
from engine.documents.model import Document
from engine.documents.notice import SERIAL, Notice
from engine.recalls.reading.corrections import FILE, fingerprint


def report_lines(library: Library, only_unsure: bool) -> Iterator[Line]:
    documents = {document.id: document for document in library.documents}
    notices = [notice for notice in library.notices if notice.document.casefold() not in library.superseded]
    unsure = [notice for notice in notices if notice.needs_person]
    for notice in unsure if only_unsure else notices:
        yield from _notice_lines(notice, documents[notice.document])
    yield plain(f"Notices: {len(notices)}. Need a person: {len(unsure)}.")
    if unsure:
        yield note(f"Give their serials in {FILE} at the folder's root, then ingest again.")
    for file in library.unread_files:
        yield note(f"Not read, and may be a notice: {file}")


def _notice_lines(notice: Notice, document: Document) -> Iterator[Line]:
    yield headline(f"{notice.document}: {notice.title}")
    yield item(f"File: {document.file} (fingerprint {fingerprint(document)})")
    about = ", ".join(notice.subjects) or " ".join([*notice.names, *notice.kinds])
    yield item(f"About: {about or 'nothing that I could name'}")
    if notice.amends:
        yield item(f"Amends: {', '.join(notice.amends)}")
    stated: defaultdict[str, list[str]] = defaultdict(list)
    for rule in (rule for rule in notice.rules if not (rule.doubt or rule.is_aside)):
        field = f" by {rule.field}" if rule.field != SERIAL else ""
        models = f" for {', '.join(rule.models)}" if rule.models and rule.models != notice.subjects else ""
        stated[f"{'Except' if rule.excludes else 'Covers'}{field}{models}"].append(str(rule))
    yield from (item(f"{opening}: {'; '.join(values)}") for opening, values in stated.items())
    yield from (item(f"Further condition: {quote}") for quote in dict.fromkeys(c.quote for c in notice.conditions))
    yield item(f"Instruction: {notice.stop_use.quote if notice.stop_use else 'none found'}")
    if notice.adds:
        yield item("Adds to an earlier recall: it clears no serial unless that notice is in the folder too")
    if notice.is_corrected:
        yield item(f"Corrected in {FILE}")
    if not notice.is_certain:
        yield plain("Needs a person: it reads like a recall, but does not say that it is one.")
    for quote, doubt in {rule.quote: rule.doubt for rule in reversed(notice.doubts)}.items():
        yield plain(f"Needs a person: {doubt}.")
        yield from quoted(quote)
