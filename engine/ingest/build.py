"""From a folder's readings to its library and report. No database is involved."""

import datetime
from collections.abc import Mapping
from pathlib import Path

from engine.documents.assemble import assemble
from engine.documents.corpus import Corpus
from engine.documents.folder import Listing
from engine.documents.library import Library
from engine.documents.model import Document
from engine.documents.reading import Reading
from engine.documents.skill import read_skills
from engine.documents.unread_files import loose_pictures
from engine.ingest.report import Report
from engine.recalls.reading.reader import read_notices

_LOOSE_PICTURE = "pictures are not read, and no page shows this one; if it holds text, add that as a document"


def build_library(
    folder: Path,
    corpus: Corpus,
    listing: Listing,
    readings: Mapping[str, Reading],
    withdrawals: Mapping[str, tuple[str, ...]],
) -> tuple[Library, Report]:
    refused = listing.refused | dict.fromkeys(loose_pictures(listing.pictures, readings), _LOOSE_PICTURE)
    readings = {**readings, **{file: Reading(fault=reason) for file, reason in refused.items()}}
    assembly = assemble(readings, corpus, withdrawals)
    documents = [document for document in assembly.documents if document.sections]
    products = corpus.catalogue([document.file for document in documents])
    notices, notice_warnings = read_notices(documents, tuple(p for p in products if p.files is None), folder)
    skills, skill_warnings = read_skills(folder, corpus)
    unread = (file for file, r in readings.items() if r.fault or r.incomplete or r.front_matter.fault)
    library = Library(
        documents=assembly.documents,
        products=products,
        glossary=tuple(corpus.glossary.items()),
        notices=tuple(notices),
        skills=tuple(skills),
        unread_files=tuple(sorted(unread)),
        ingested=datetime.date.today(),
    )
    report = Report(
        documents=len(documents),
        sections=sum(len(document.sections) for document in documents),
        notices=len(notices),
        skills=len(skills),
        skipped={file: r.fault or "it holds no text" for file, r in sorted(readings.items()) if not r.sections},
        for_no_one={d.file: _why_closed(d, readings[d.file], corpus) for d in documents if () in d.access.clauses},
        ignored=listing.ignored,
        warnings=(
            *corpus.idle_rules(list(readings)),
            *(f"{file}: {warning}" for file, reading in readings.items() for warning in reading.warnings),
            *assembly.warnings,
            *notice_warnings,
            *skill_warnings,
        ),
    )
    return library, report


def _why_closed(document: Document, reading: Reading, corpus: Corpus) -> str:
    if reading.front_matter.fault:
        return f"its front matter cannot be read ({reading.front_matter.fault})"
    if () in (reading.front_matter.metadata.access, corpus.metadata_of(document.file).access):
        return "its `access` names no group"
    return "no pattern in [access] of corpus.toml gives it a group"
