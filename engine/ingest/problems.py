"""A report's findings, each with who may be told of it."""

from collections.abc import Container, Iterator, Mapping

from engine.documents.access import Access, Rule, access_by
from engine.documents.corpus import CORPUS_FILE
from engine.documents.problem import Problem
from engine.ingest.report import Report, closed_line, held_line, skipped_line, warning_line

# Each doubt about a notice reaches the supervisors by itself.
_HAS_A_CARD = "`shoptalk recalls`"


def problems_of(report: Report, rules: Mapping[str, tuple[Rule, ...]], doubted: Container[str]) -> Iterator[Problem]:
    """`rules` are those of every file, read or not. The `doubted` have a card, which says why they were not read."""

    def about(file: str, text: str) -> Problem:
        named = [rule for rule in rules.get(file, ()) if rule.groups]
        is_closed = file in report.for_no_one or len(named) < len(rules.get(file, ()))
        return Problem(text=text, access=access_by(named), for_supervisors=is_closed)

    yield from (about(file, skipped_line(file, why)) for file, why in report.skipped.items() if file not in doubted)
    yield from (about(file, closed_line(file, reason)) for file, reason in report.for_no_one.items())
    yield from (about(file, held_line(file, reason)) for file, reason in report.held.items())
    for warning in report.warnings:
        if warning.startswith(f"{CORPUS_FILE}: "):
            yield Problem(text=warning_line(warning), for_supervisors=True)
        elif warning.startswith("skills/"):
            # The reason may quote a skill whose readers are not known.
            yield Problem(text=warning_line(warning.partition(":")[0]), for_supervisors=True)
        elif _HAS_A_CARD not in warning:
            # It may quote the files that it names. One that names none may quote any.
            files = [file for file in rules if file in warning] or list(rules)
            quoted = (Access.any_of([]) if file in report.for_no_one else access_by(rules[file]) for file in files)
            yield Problem(text=warning_line(warning), access=Access.all_of(quoted))
