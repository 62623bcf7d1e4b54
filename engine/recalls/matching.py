"""Which notices are about a subject, and which only might be."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.documents.recalls.model import Notice
from engine.documents.recalls.serials import compact
from engine.recalls.parts import is_among, stems_of
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers

_NEARLY_AS_GOOD = 0.8


@dataclass(frozen=True)
class Subject:
    """The thing whose serial is checked."""

    name: str
    label: str = ""
    # The product that it is a part of.
    product: str = ""
    # The question's words about it, without serials.
    about: str = ""
    # Where the documents say that the product has this part.
    evidence: Evidence | None = None
    # Why the question may be about something else; then it is never cleared.
    doubt: str = ""
    # It has no identifier: the question calls it by the words of a notice.
    is_described: bool = False

    def __str__(self) -> str:
        return f"{self.label} {self.name}".strip()


def names(notice: Notice, name: str) -> bool:
    key = identifier_key(name)
    if any(identifier_key(subject) == key for subject in notice.subjects):
        return True
    return notice.has_model_prefixes and any(
        compact(name).startswith(compact(s)) for s in notice.subjects if len(s) > 3
    )


def is_about(notice: Notice, subject: Subject) -> bool:
    if names(notice, subject.name):
        return not _is_about_its_part(notice, subject)
    # "Recall: X-1 pumps" names the part by its product.
    return subject.product in notice.products and _is_of_kind(notice, subject) and not _codes(notice)


def notices_about(subject: Subject, notices: Sequence[Notice]) -> list[Notice]:
    found = [notice for notice in notices if is_about(notice, subject)]
    if subject.is_described:
        found = described(subject.about, notices)
    ids = {notice.document for notice in found}
    return [n for n in notices if n in found or (ids.intersection(n.amends) and not _codes(n))]


def may_concern(notice: Notice, subject: Subject) -> bool:
    """Whether a notice that is not plainly about the subject could be."""
    asked, stems = compact(subject.name), stems_of(subject.about)
    for name in (*notice.subjects, *notice.mentions):
        other = compact(name)
        is_family = len(other) >= 4 and _family(name) and asked.startswith(compact(_family(name)))
        is_glued = len(asked) >= 4 and asked in other and len(other) > len(asked) + 4
        is_series = (
            f"{identifier_key(subject.name)}-".startswith(f"{identifier_key(name)}-") and name != subject.product
        )
        if not subject.is_described and (other == asked or is_family or is_glued or (is_series and len(other) >= 4)):
            return True
    if subject.product in notice.products:
        return _is_of_kind(notice, subject) or not _codes(notice)
    is_alike = _is_of_kind(notice, subject) or _fit(notice, stems) > 0
    return is_alike and not _codes(notice) and not (notice.products and subject.product)


def described(text: str, notices: Sequence[Notice]) -> list[Notice]:
    """The notices that a text names best by a proper name and at least one more of their words."""
    stems = stems_of(text)
    spread = Counter(word for notice in notices for word in {*notice.names, *notice.kinds})
    scores = [
        sum(math.log(1 + len(notices) / spread[word]) for word in _said(notice, stems)) if _fit(notice, stems) else 0
        for notice in notices
    ]
    best = max(scores, default=0)
    return [notice for notice, score in zip(notices, scores, strict=True) if score and score >= best * _NEARLY_AS_GOOD]


def named_models(models: Sequence[str], text: str, by_prefix: bool) -> set[str]:
    """Those of the models that a text names. Of two that overlap there, the longer."""
    spans = [(match.span(), model) for model in set(models) for match in identifier_pattern(model).finditer(text)]
    found = {
        model
        for (start, end), model in spans
        if not any(low <= start and end <= high and (low, high) != (start, end) for (low, high), _ in spans)
    }
    codes = [compact(code) for code in identifiers(text)] if by_prefix else []
    return found or {model for model in models if any(code.startswith(compact(model)) for code in codes)}


def _codes(notice: Notice) -> list[str]:
    return [name for name in notice.subjects if any(map(str.isdigit, name)) and name not in notice.products]


def _family(name: str) -> str:
    """What AB-12-x and AB-12xx stand for the start of."""
    match = re.fullmatch(r"(.*\d.*?)[-.]?[xX]+", name)
    return match[1] if match else ""


def _said(notice: Notice, stems: set[str]) -> list[str]:
    return [*(name for name in notice.names if name in stems), *(k for k in notice.kinds if is_among(k, stems))]


def _fit(notice: Notice, stems: set[str]) -> int:
    said = _said(notice, stems)
    return len(said) if len(said) >= 2 and any(name in stems for name in notice.names) else 0


def _is_of_kind(notice: Notice, subject: Subject) -> bool:
    label = stems_of(subject.label)
    return any(is_among(word, label) for word in (*notice.kinds, *notice.names))


def _is_about_its_part(notice: Notice, subject: Subject) -> bool:
    """A notice titled with a part's number names the product only as where that part is fitted."""
    titled = [name for name in _codes(notice) if identifier_pattern(name).search(notice.title)]
    return subject.name in notice.products and any(name not in notice.products for name in titled)
