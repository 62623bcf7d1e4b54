"""`shoptalk recalls`: the report, and the admin's decisions on doubtful files."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from engine.answer.lines import Line, headline, note, plain
from engine.desk.recall_doubts import Waiting, decide, decision_in, doubt_rows, reopen, waiting
from engine.documents.corpus import path_key
from engine.documents.doubt import Decision, Doubt, doubt_key
from engine.documents.library import Library
from engine.errors import SetupError
from engine.recalls.reading.corrections import FILE
from engine.recalls.report import doubt_lines, notice_lines, reading_lines
from engine.recalls.settling import Entries, Unusable, confirmation, correction, dismissal, entries_of, proposed
from engine.store.database import Database
from engine.store.library import load_library

_DONE = {"confirmed": "Confirmed", "corrected": "Corrected", "dismissed": "Not a notice"}


@dataclass(frozen=True)
class Orders:
    confirm: Sequence[str]
    dismiss: Sequence[str]
    reopen: Sequence[str]
    correct: str | None
    # None keeps what was read.
    subjects: Sequence[str] | None
    serials: Sequence[str] | None
    exceptions: Sequence[str] | None
    stop_use: str | None


async def run(location: str, orders: Orders, only_unsure: bool) -> list[Line]:
    if not orders.correct and (orders.subjects or orders.serials or orders.exceptions or orders.stop_use):
        raise SetupError("Say which file these are for, with --correct FILE.")
    async with Database.open(location) as database:
        library = await load_library(database)
        async with database.reading() as connection:
            open_, rows = await waiting(connection, library), await doubt_rows(connection)
        decisions = filter(None, map(decision_in, rows.values()))
        decided = {d.file: d for d in decisions if library.fingerprints.get(d.file) == d.fingerprint}
        if not (orders.confirm or orders.dismiss or orders.reopen or orders.correct):
            return list(_report(library, list(open_.values()), decided, only_unsure))
        doubts = {one.doubt.file: one.doubt for one in open_.values()}
        made = _decisions(orders, library, doubts, decided)
        reopened = [file for name in orders.reopen for file in _files(name, library, decided, "has a decision")]
        if unsettled := [file for file in reopened if file not in decided]:
            raise SetupError(f"Nobody has decided on {unsettled[0]}.")
        async with database.transaction() as connection:
            for file in reopened:
                await reopen(connection, doubt_key(file, decided[file].fingerprint))
            for decision in made:
                await decide(connection, decision, "", again=True)
    lines = [plain(f"Open again: {file}") for file in reopened]
    for decision in made:
        lines += [plain(f"{_DONE[decision.outcome]}: {decision.file}")]
        lines += reading_lines(decision.notices) if decision.notices else []
    return lines


def _decisions(
    orders: Orders, library: Library, doubts: Mapping[str, Doubt], decided: Collection[str]
) -> list[Decision]:
    def named(names: Sequence[str]) -> list[Doubt]:
        files = dict.fromkeys(file for name in names for file in _files(name, library, doubts, "needs a person"))
        if again := [file for file in files if file in decided]:
            raise SetupError(f"{again[0]} is settled already. Take that back first, with --reopen.")
        return [doubts.get(file) or Doubt(file=file, kind="notice", reasons=()) for file in files]

    made = [dismissal(doubt, library) for doubt in named(orders.dismiss)]
    correcting = named([orders.correct] if orders.correct else [])
    if len(correcting) > 1:
        raise SetupError("--correct takes one file.")
    for doubt in (*named(orders.confirm), *correcting):
        try:
            if doubt in correcting:
                made.append(correction(doubt, _entries(orders, doubt, library), library, library.documents))
            else:
                made.append(confirmation(doubt, library))
        except Unusable as error:
            raise SetupError(f"{doubt.file}: {error}") from None
    if len({decision.file for decision in made}) < len(made):
        raise SetupError("One file is named for two decisions. Nothing was stored.")
    return made


def _entries(orders: Orders, doubt: Doubt, library: Library) -> Entries:
    read = entries_of(proposed(doubt, library))
    return Entries(
        subjects=tuple(orders.subjects or read.subjects),
        serials=tuple(orders.serials or read.serials),
        exceptions=tuple(orders.exceptions or (() if orders.serials else read.exceptions)),
        stop_use=read.stop_use if orders.stop_use is None else orders.stop_use,
    )


def _files(name: str, library: Library, among: Collection[str], what: str) -> list[str]:
    """A path or an id names any file. A pattern reaches only these, so that it cannot dismiss a sound notice."""
    by_name = {path_key(d.id): d.file for d in library.documents} | {path_key(f): f for f in library.fingerprints}
    if by_name.get(path_key(name)) in library.fingerprints:
        return [by_name[path_key(name)]]
    if files := [file for file in among if fnmatchcase(path_key(file), path_key(name))]:
        return files
    raise SetupError(f'No file that {what} is called "{name}". `shoptalk recalls` lists them, by their paths.')


def _report(
    library: Library, open_: Sequence[Waiting], decided: Mapping[str, Decision], only_unsure: bool
) -> Iterator[Line]:
    documents = {document.id: document for document in library.documents}
    doubted = {one.doubt.file for one in open_}
    notices = [notice for notice in library.notices if notice.document.casefold() not in library.superseded]
    for notice in () if only_unsure else notices:
        document = documents[notice.document]
        standing = f"Corrected in {FILE}" if notice.is_corrected else "Needs a person" * (document.file in doubted)
        decision = decided.get(document.file)
        yield from notice_lines(notice, document, f"{_DONE[decision.outcome]} by a person" if decision else standing)
    if not only_unsure:
        yield from (note(f"Not a notice: {file}") for file, one in decided.items() if one.outcome == "dismissed")
    for one in open_:
        yield headline(f"Needs a person: {one.doubt.file}")
        yield from doubt_lines(one.doubt, proposed(one.doubt, library))
    # After an upgrade, until the next ingestion.
    yield from (note(f"Not read: {doubt.file}") for doubt in library.doubts if doubt.file not in library.fingerprints)
    yield plain(f"Notices: {len(notices)}. Need a person: {len(open_)}.")
    if open_:
        yield note("Settle each with --confirm FILE, --not-a-notice FILE, or --correct FILE --subject … --serials ….")
