"""From a folder's readings to its library and report. No database is involved."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from engine.documents.access import Rule
from engine.documents.assemble import assemble
from engine.documents.corpus import Corpus
from engine.documents.folder import Listing
from engine.documents.library import Library
from engine.documents.printout import left_out
from engine.documents.reading import Reading
from engine.documents.rules import is_fault, stated_rules, why_closed
from engine.documents.skill import read_skills
from engine.documents.unread_files import loose_pictures
from engine.ingest.originals import with_figure_files
from engine.ingest.report import Report
from engine.recalls.reading.folder import read_recalls

_LOOSE_PICTURE = "no page shows this picture, and OCR does not read it; if it holds text, add it as a PDF"


def build_library(
    folder: Path,
    corpus: Corpus,
    listing: Listing,
    readings: Mapping[str, Reading],
    withdrawals: Mapping[str, tuple[str, ...]],
    held: Mapping[str, tuple[Rule, ...]] = MappingProxyType({}),
    fingerprints: Mapping[str, str] = MappingProxyType({}),
    earlier: Library | None = None,
) -> tuple[Library, Report]:
    """`held` are the rules that a file stays under, though the folder no longer states them."""
    unopened = [file for file in loose_pictures(listing.pictures, readings) if file not in readings]
    refused = listing.refused | dict.fromkeys(unopened, _LOOSE_PICTURE)
    readings = {**readings, **{file: Reading(fault=reason) for file, reason in refused.items()}}
    assembled, warnings = assemble(readings, corpus, withdrawals, held)
    documents = [document for document in assembled if document.sections]
    products = corpus.catalogue([document.file for document in documents])
    declared = [product for product in products if product.files is None]
    rules = {file: (*stated_rules(file, reading, corpus), *held.get(file, ())) for file, reading in readings.items()}
    recalls, alerts = read_recalls(folder, readings, rules, assembled, declared, fingerprints, earlier or Library())
    skills, skill_warnings = read_skills(folder, corpus, held)
    unread = (file for file, r in readings.items() if r.fault or r.incomplete or r.front_matter.fault)
    library = replace(
        recalls,
        documents=tuple(with_figure_files(recalls.documents, folder, corpus, listing.pictures)),
        products=products,
        glossary=tuple(corpus.glossary.items()),
        skills=tuple(skills),
        unread_files=tuple(sorted(unread)),
        ingested=datetime.date.today(),
    )
    # A fault closes a file whatever is held for it, and is the thing to mend.
    shown = [d for d in (*documents, *(d for s in skills for d in s.documents)) if not any(map(is_fault, d.rules))]
    report = Report(
        documents=len(documents),
        sections=sum(len(document.sections) for document in documents),
        notices=len(recalls.notices),
        skills=len(skills),
        skipped={file: r.fault or "it holds no text" for file, r in sorted(readings.items()) if not r.sections},
        for_no_one={d.file: why_closed(d.rules, readings[d.file]) for d in documents if () in d.access.clauses},
        held={d.file: _why_held(d.file, held[d.file]) for d in shown if d.file in held},
        ignored=listing.ignored,
        left_out={d.file: what for d in sorted(documents, key=lambda d: -d.coverage.lost) if (what := left_out(d))},
        words=sum(document.coverage.words for document in documents),
        lost_words=sum(document.coverage.lost for document in documents),
        warnings=(
            *corpus.idle_rules(list(readings)),
            *(f"{file}: {warning}" for file, reading in readings.items() for warning in reading.warnings),
            *warnings,
            *alerts,
            *skill_warnings,
        ),
    )
    return library, report


def _why_held(file: str, rules: tuple[Rule, ...]) -> str:
    readers = " and for ".join(dict.fromkeys(" or ".join(rule.groups) or "no one" for rule in rules))
    if origins := [rule.held_from for rule in rules if rule.held_from != file]:
        return f"it holds the content of {origins[0]}, which was for {readers}"
    return f"it was for {readers}, by {rules[0].place}"
