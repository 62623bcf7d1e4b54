"""All that a folder says of recalls: its notices, and the files that need a person."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from engine.documents.access import Access, Rule, access_by
from engine.documents.doubt import Doubt
from engine.documents.library import Library
from engine.documents.model import Document, Product
from engine.documents.notice import Notice
from engine.documents.reading import Reading
from engine.recalls.audit.survey import PAGES, survey
from engine.recalls.reading.corrections import read_corrections, vouched_for
from engine.recalls.reading.reader import read_notices
from engine.recalls.serials import compact

_LITTLE_TEXT = 200
_A_LETTER = 4000


def fingerprints_of(folder: Path, files: Iterable[str]) -> dict[str, str]:
    """Take them before the files are read: a decision must never be tied to a newer content than was shown."""
    return {file: _fingerprint(folder / file) for file in files}


def _fingerprint(path: Path) -> str:
    try:
        if path.is_symlink() or not path.is_file():
            status = os.lstat(path)
            return f"{status.st_size}-{status.st_mtime_ns}"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return "unopened"


def read_recalls(
    folder: Path,
    readings: Mapping[str, Reading],
    rules: Mapping[str, tuple[Rule, ...]],
    documents: Sequence[Document],
    products: Sequence[Product],
    prints: Mapping[str, str],
    earlier: Library,
) -> tuple[Library, list[str]]:
    """With warnings. The library has the last readable version of each notice that can no longer be read.

    `rules` say who could read each file if it had text. `earlier` is the library before this ingestion.
    """
    prints = {**fingerprints_of(folder, readings.keys() - prints.keys()), **prints}
    prints = {file: _with_pictures(prints[file], readings[file], folder) for file in sorted(readings)}
    notices, warnings = read_notices([d for d in documents if d.sections], products, folder, list(readings))
    by_file = {document.file: document for document in documents}
    settled = vouched_for(read_corrections(folder), by_file, readings)
    doubts = {doubt.file: doubt for doubt in _unread(readings, rules, by_file, {n.document for n in notices})}
    for last, own in _lost(earlier, by_file, notices, readings):
        is_decided = last.file in earlier.settled and earlier.fingerprints.get(last.file) == prints[last.file]
        if last.file in settled or (is_decided and readings[last.file].sections):
            continue
        access = Access.all_of([last.access, access_by(rules[last.file])])
        gone = by_file.get(last.file)
        notices = [*(notice for notice in notices if not gone or notice.document != gone.id), *own]
        by_file[last.file] = last.model_copy(update={"access": access})
        cause = readings[last.file].fault or "it seems to be cut off"
        reasons = (cause, "until it can be read again, the serials that it last gave stay recalled")
        doubts[last.file] = Doubt(file=last.file, kind="unread", reasons=reasons, access=access)
    library = Library(tuple(by_file.values()), notices=tuple(notices), settled=tuple(settled), fingerprints=prints)
    names = [*(product.name for product in products), *(name for d in library.current for name in d.products)]
    doubts = {doubt.file: doubt for doubt in survey(library.current, notices, names)} | doubts
    out_of_use = {*settled, *(d.file for d in by_file.values() if d.id.casefold() in library.superseded)}
    open_doubts = tuple(doubt for file, doubt in sorted(doubts.items()) if file not in out_of_use)
    decided = {file for file in earlier.settled if earlier.fingerprints.get(file) == prints.get(file)}
    if count := sum(doubt.file not in decided for doubt in open_doubts):
        need = "1 file needs" if count == 1 else f"{count:,} files need"
        warnings.insert(0, f"{need} a person before serials can be cleared; `shoptalk recalls` says why.")
    return replace(library, doubts=open_doubts), warnings


def _with_pictures(fingerprint: str, reading: Reading, folder: Path) -> str:
    """A picture that a page shows is part of its content, though it is a file of its own."""
    paths = [folder / file for file in reading.shown_files if not file.startswith("..")]
    sizes = [path.stat().st_size for path in paths if os.path.isfile(path)]  # noqa: PTH113  This never raises.
    # What OCR finds is new to whoever was asked about the file while it waited.
    sizes += [-1] * reading.awaits_ocr
    return hashlib.sha256(repr([fingerprint, sizes]).encode()).hexdigest()[:32] if sizes else fingerprint


def _unread(
    readings: Mapping[str, Reading],
    rules: Mapping[str, tuple[Rule, ...]],
    documents: Mapping[str, Document],
    noticed: set[str],
) -> Iterator[Doubt]:
    """The files of which too little was read to say what they are about. A manual with a scanned page is none."""
    for file, reading in readings.items():
        if reason := reading.fault or _too_little(reading, file, file in documents and documents[file].id in noticed):
            access = documents[file].access if reading.sections else access_by(rules[file])
            yield Doubt(file=file, kind="unread", reasons=(reason,), access=access)


def _too_little(reading: Reading, file: str, is_notice: bool) -> str:
    if reading.front_matter.fault:
        return "its front matter cannot be read"
    length = sum(len(section.text) for section in reading.sections)
    kinds = [part.kind for part in reading.unread_parts]
    pages = {block.page for section in reading.sections for block in section.blocks}
    is_page = file.casefold().endswith(PAGES)
    if (reading.incomplete and not kinds) or (kinds and not reading.sections):
        return "it holds no text that can be read" if not reading.sections else "only a part of it could be read"
    if any(part.awaits_ocr and part.kind == "page" for part in reading.unread_parts):
        return "some of its pages wait for OCR"
    is_scan = {block.by_ocr for section in reading.sections for block in section.blocks} == {True}
    if is_scan and length < _LITTLE_TEXT and not is_notice:
        return "it is a scan or a picture in which OCR found little text"
    if "page" in kinds and (length < _A_LETTER or kinds.count("page") > len(pages)):
        return "some of its pages are pictures that could not be read"
    if "attachment" in kinds and not is_page and (length < _A_LETTER or file.casefold().endswith(".eml")):
        return "an attachment of it cannot be read"
    return "it is mostly a picture" if "picture" in kinds and not is_page and length < _LITTLE_TEXT else ""


def _lost(
    earlier: Library, documents: Mapping[str, Document], notices: Sequence[Notice], readings: Mapping[str, Reading]
) -> list[tuple[Document, list[Notice]]]:
    """The earlier notices whose files are still there, and no longer give all their serials for want of being read."""
    lost = []
    taken = {document.id.casefold(): file for file, document in documents.items()}
    noticed = {notice.document for notice in earlier.notices}
    for last in (document for document in earlier.documents if document.id in noticed):
        own = [notice for notice in earlier.notices if notice.document == last.id]
        reading, now = readings.get(last.file), documents.get(last.file)
        if reading is None or reading.front_matter.fault or taken.get(last.id.casefold(), last.file) != last.file:
            continue
        left = _covered(notice for notice in notices if now and notice.document == now.id)
        if _covered(own) - left and (not reading.sections or reading.incomplete or _is_cut_off(now, last)):
            lost.append((last, own))
    return lost


def _covered(notices: Iterable[Notice]) -> set[str]:
    return {value for n in notices for rule in n.rules if rule.covers for value in (str(rule.spans), *rule.others)}


def _is_cut_off(now: Document | None, last: Document) -> bool:
    texts = ["".join(compact(line) for s in d.sections for line in s.text.splitlines()) for d in (now, last) if d]
    return len(texts) == 2 and texts[0] != texts[1] and texts[1].startswith(texts[0])
