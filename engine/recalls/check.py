"""A check as one reader may see it: the judgement, held back by whatever could make a clear verdict false."""

import re
from dataclasses import dataclass, replace

from engine.answer.findings import Evidence, Verdict
from engine.documents.doubt import doubt_key
from engine.documents.notice import Notice, Rule
from engine.recalls.audit.holds import NOT_SETTLED, Hold, holds_on
from engine.recalls.audit.text import text_of
from engine.recalls.judge import judge
from engine.recalls.judgement import CLEAR, Finding, Judgement, Unit
from engine.recalls.matching import Subject, is_about, may_concern, names, notices_about
from engine.recalls.parts import parts_of
from engine.recalls.products import known_products
from engine.recalls.serials import compact
from engine.search.view import View

_MOST_KEYS = 20
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Check:
    unit: Unit
    judgement: Judgement
    # What kept it from being cleared, though no notice covers it, and the keys of those files.
    holds: tuple[Hold, ...] = ()
    held_by: tuple[str, ...] = ()

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.holds[0].evidence if self.holds else ()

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
            "held_by": list(self.held_by),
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
        findings = tuple(_with_own_line(finding, unit.serial, view) for finding in judgement.findings)
        return Check(unit, replace(judgement, findings=findings))
    if subject.doubt:
        return Check(unit, replace(judgement, result="unknown", reason=subject.doubt))
    if holds := tuple(holds_on(subject, unit.serial, view)):
        keys = tuple(doubt_key(hold.file, view.fingerprints.get(hold.file, "")) for hold in holds[:_MOST_KEYS])
        return Check(unit, Judgement("unknown", holds[0].reason), holds, keys)
    if has_hidden_notice(subject, view) or _has_hidden_part(subject, judgement, view):
        return Check(unit, Judgement("unknown", NOT_SETTLED))
    return Check(unit, judgement)


def _with_own_line(finding: Finding, serial: str, view: View) -> Finding:
    """One rule stands for a long list, and quotes how it opens. The technician wants to see their own serial."""
    rule, document = next(iter(finding.passages), None), view.document(finding.notice.document)
    if not (isinstance(rule, Rule) and document and compact(serial) in rule.other_set):
        return finding
    text = text_of(document).whole
    if not (match := re.search("[-./ ]?".join(compact(serial)), text, re.IGNORECASE)):
        return finding
    line = text[text.rfind("\n", 0, match.start()) + 1 :].partition("\n")[0]
    own = rule.model_copy(update={"quote": line if len(line) < _LONGEST_LINE else match[0]})
    return replace(finding, passages=(own, *finding.passages[1:]))


def has_hidden_notice(subject: Subject, view: View) -> bool:
    readable = {notice.document for notice in notices_about(subject, view.notices)}

    def concerns(notice: Notice) -> bool:
        return is_about(notice, subject) or may_concern(notice, subject) or not readable.isdisjoint(notice.amends)

    return any(map(concerns, view.hidden_notices)) or bool(notices_about(subject, view.hidden_notices))


def _has_hidden_part(subject: Subject, judgement: Judgement, view: View) -> bool:
    """A serial that is given for a whole product with no recall may be that of one of its parts."""
    is_whole = subject.name in known_products(view).names and judgement.result == "no_recall"
    parts = parts_of(subject.name, view) if is_whole else []
    return any(names(notice, part.name) for notice in view.hidden_notices for part in parts)
