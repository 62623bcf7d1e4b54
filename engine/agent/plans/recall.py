"""The rule planner's steps for a recall check: find the part, check the serials, read what to do if any is affected."""

from collections.abc import Sequence
from typing import cast

from engine.agent.finish import FINISH
from engine.agent.tool import Call, Exchange, Run
from engine.documents.notice import Notice
from engine.recalls.check import Check
from engine.recalls.matching import Subject
from engine.recalls.question import MOST_SERIALS, is_about_one_unit, read_question
from engine.recalls.subjects import Missing
from engine.text.identifiers import identifier_key, identifiers

_CHECK = "recall_status"
_MOST_READS = 2


def next_call(run: Run) -> Call:
    if checked := _last(run, _CHECK):
        return _after_check(run, checked)
    if len(run.question.serials) > MOST_SERIALS:
        return Call(_CHECK, {}, "The list may be too long.")
    asked = read_question(run.question, run.view)
    if missing := next((one.subject for one in asked if isinstance(one.subject, Missing)), None):
        return _ask_for(run, missing)
    subjects = list({one.subject.name: one.subject for one in asked if isinstance(one.subject, Subject)}.values())
    serials = [one.serial for one in asked if one.serial]
    first = subjects[0]
    if not serials and (not first.name or is_about_one_unit(run.question)):
        return Call(FINISH, {"clarify": "serial"}, "A unit is checked by its serial.")
    if first.evidence and not _last(run, "search"):
        arguments = {"query": f"{first.product} {first.label}", "product": first.product}
        return Call("search", arguments, "Look up the part in the product's documents.")
    part = {"part": first.name} if len(subjects) == 1 and first.name else {}
    return Call(_CHECK, {**part, "serials": serials}, "Compare with the recall notices.")


def _last(run: Run, tool: str) -> Exchange | None:
    return next((exchange for exchange in reversed(run.history) if exchange.call.tool == tool), None)


def _ask_for(run: Run, missing: Missing) -> Call:
    if missing.detail == "product":
        return Call(
            FINISH, {"clarify": "product", "options": list(missing.options)}, "The part depends on the product."
        )
    # Only a part that a result has shown can be offered.
    shown = {
        identifier_key(name)
        for exchange in run.history
        for passage in exchange.observation.citable
        for name in identifiers(passage.quote)
    }
    unseen = [option for option in missing.options if identifier_key(option) not in shown]
    call = Call("search", {"query": " ".join(unseen)[:500]}, "Look up the parts that it could be.")
    if unseen and len(run.history) < 3 and all(exchange.call.args != call.args for exchange in run.history):
        return call
    options = [option for option in missing.options if option not in unseen]
    return Call(FINISH, {"clarify": "part", "options": options}, "The serial could be from more than one part.")


def _after_check(run: Run, checked: Exchange) -> Call:
    checks = cast(Sequence[Check], checked.observation.data or ())
    notices = [f.notice for c in checks if c.judgement.result == "affected" for f in c.judgement.findings]
    amended = [n for n in run.view.notices if any(n.document in notice.amends for notice in notices)]
    reads = [exchange for exchange in run.history if exchange.call.tool == "read"]
    cited = {passage.label for fact in checked.observation.facts for passage in fact.evidence}
    wanted = {n.document: labels for n in (*amended, *notices) if (labels := _uncited(n, cited))}
    for document in list(wanted)[len(reads) : _MOST_READS]:
        return Call("read", {"document": document}, "It is affected: read what to do.")
    shown = {passage.label for exchange in reads for passage in exchange.observation.evidence}
    evidence = [label for labels in wanted.values() for label in labels if label in shown]
    return Call(FINISH, {"evidence": evidence}, "The check is made.")


def _uncited(notice: Notice, cited: set[str]) -> list[str]:
    """The notice's sections that list no serials and that the check did not cite."""
    listing = {rule.section for rule in notice.rules}
    labels = [f"{notice.document}#{number}" for number in notice.sections if number not in listing]
    return [label for label in labels if label not in cited]
