"""A check as one reader may see it: the judgement, held back by whatever could make a clear verdict false."""

import re
from dataclasses import dataclass, replace

from engine.answer.findings import Evidence, Verdict
from engine.documents.notice import Notice
from engine.recalls import phrases
from engine.recalls.judge import judge
from engine.recalls.judgement import CLEAR, Judgement, Unit
from engine.recalls.matching import Subject, is_about, may_concern, names, notices_about
from engine.recalls.owners import NOT_SETTLED
from engine.recalls.parts import parts_of
from engine.search.view import View
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import normalise

_NO_RECALL = phrases.phrase(r"no (?:\w+ ){0,2}recalls?|not (?:\w+ ){0,4}recall(?:ed)?|recall\w*:? (?:no|none)")


@dataclass(frozen=True)
class Check:
    unit: Unit
    judgement: Judgement
    # Words outside any notice that kept it from being cleared.
    evidence: tuple[Evidence, ...] = ()

    @property
    def verdict(self) -> Verdict:
        subject = self.unit.subject
        context = {
            "label": subject.label,
            "product": subject.product,
            "about": subject.about,
            "is_described": subject.is_described,
            "field": self.unit.field,
            "notices": [finding.notice.document for finding in self.judgement.findings],
        }
        return Verdict(part=subject.name, serial=self.unit.serial, result=self.judgement.result, context=context)


def unit_of(verdict: Verdict) -> Unit:
    """The unit that a verdict was about, to be judged again."""
    kept = {
        key: verdict.context[key] for key in ("label", "product", "about", "is_described") if key in verdict.context
    }
    return Unit(Subject(verdict.part, **kept), verdict.serial, verdict.context.get("field", ""))


def check(unit: Unit, view: View) -> Check:
    subject = unit.subject
    if not subject.name:
        return Check(unit, Judgement("unknown", subject.doubt or "no document you can read knows this product or part"))
    judgement = judge(unit, view.notices)
    if judgement.result not in CLEAR:
        return Check(unit, judgement)
    if subject.doubt:
        return Check(unit, replace(judgement, result="unknown", reason=subject.doubt))
    if judgement.result == "no_recall" and (evidence := _said_elsewhere(subject, view)):
        return Check(unit, Judgement("unknown", "a document that is not a notice speaks of its recall"), (evidence,))
    if has_hidden_notice(subject, view) or _has_hidden_part(subject, judgement, view):
        return Check(unit, Judgement("unknown", NOT_SETTLED))
    return Check(unit, judgement)


def has_hidden_notice(subject: Subject, view: View) -> bool:
    readable = {notice.document for notice in notices_about(subject, view.notices)}

    def concerns(notice: Notice) -> bool:
        return is_about(notice, subject) or may_concern(notice, subject) or not readable.isdisjoint(notice.amends)

    return any(map(concerns, view.hidden_notices)) or bool(notices_about(subject, view.hidden_notices))


def _has_hidden_part(subject: Subject, judgement: Judgement, view: View) -> bool:
    """A serial that is given for a whole product with no recall may be that of one of its parts."""
    is_whole = subject.name in view.products.names and judgement.result == "no_recall"
    parts = parts_of(subject.name, view) if is_whole else []
    return any(names(notice, part.name) for notice in view.hidden_notices for part in parts)


def _said_elsewhere(subject: Subject, view: View) -> Evidence | None:
    """A sentence or row that joins the subject to a recall, in case its notice was not recognised."""
    notices, pattern = {notice.document for notice in view.notices}, identifier_pattern(subject.name)
    for document, section in view.mentions(subject.name):
        lines = [] if document.id in notices else re.split(r"\n|(?<=[.!?]) ", normalise(section.text))
        for line in filter(pattern.search, lines):
            if phrases.NOTICE.search(line) and not (_NO_RECALL.search(line) or phrases.SPARES.search(line)):
                return Evidence(document, section, line)
    return None
