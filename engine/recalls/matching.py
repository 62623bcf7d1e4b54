"""Which notices are about a subject, and which only might be."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.documents.notice import Notice, Span
from engine.recalls.parts import Stems, is_among, stems_of
from engine.recalls.serials import compact, holds
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers

_NEARLY_AS_GOOD = 0.8
_GLUED_LIST = 24
_SHORTEST_STEM = 6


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
    # The question's own words for it, where no document gives a label.
    called: str = ""

    def __str__(self) -> str:
        return f"{self.label or self.called} {self.name}".strip()


def codes_in(text: str) -> list[str]:
    """Its identifiers, and the long numbers with a point that some models have."""
    return [*identifiers(text), *re.findall(r"(?<![\w.-])\d{3,}\.\d{4,}(?![\w-])", text)]


def names(notice: Notice, name: str) -> bool:
    return any(is_named_by(subject, name, notice) for subject in notice.subjects)


def is_named_by(written: str, name: str, notice: Notice) -> bool:
    """Whether a model as the notice writes it is this one: itself, its start, or a list of models run together."""
    own, asked = compact(written), compact(name)
    if own == asked or not (own and asked):
        return identifier_key(written) == identifier_key(name)
    if len(own) >= _GLUED_LIST and any(map(str.isdigit, asked)):
        return len(asked) >= _SHORTEST_STEM and asked[: max(_SHORTEST_STEM, len(asked) - 2)] in own
    return notice.has_model_prefixes and len(own) >= 3 and asked.startswith(own) and any(map(str.isdigit, asked))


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
    written = [*notice.subjects, *notice.mentions, *(str(rule) for rule in notice.doubts if rule.spans)]
    if not subject.is_described and any(_may_mean(name, subject, notice) for name in written):
        return True
    if subject.product in notice.products:
        return _is_of_kind(notice, subject) or not _codes(notice)
    if notice.products and subject.product:
        return False
    stems = stems_of(subject.about)
    if _codes(notice) or (notice.lists_models and identifiers(subject.name)):
        # The question calls a part by the notice's word for it, and no document gave that part's number.
        is_bare = not (subject.label or subject.is_described or notice.names or notice.products)
        return is_bare and any(is_among(kind, stems) for kind in notice.kinds)
    return _is_of_kind(notice, subject) or _fit(notice, stems) > 1


def _may_mean(written: str, subject: Subject, notice: Notice) -> bool:
    """Whether a code in a notice is the subject's own, its family's, or hides it in cells that ran together."""
    asked, other = compact(subject.name), compact(written)
    first, _, last = written.partition(" to ")
    if last and holds(Span(first=first, last=last), subject.name):
        return True
    family = re.fullmatch(r"(.*\d.*?)[-.]?[xX]+", written)
    is_series = asked.startswith(other) and f"{identifier_key(subject.name)}-".startswith(f"{identifier_key(written)}-")
    is_kin = is_series or (family is not None and asked.startswith(compact(family[1])))
    is_named = _fit(notice, stems_of(subject.about)) > 0
    stem = asked[:3] if notice.has_model_prefixes and is_named else asked
    is_glued = len(asked) >= 4 and (is_named or not asked.isdigit()) and stem in other and len(other) > len(asked) + 4
    return (
        asked in (other, compact(written.removesuffix("s")))
        or is_glued
        or (is_kin and len(other) >= 4 and written != subject.product)
    )


def described(text: str, notices: Sequence[Notice], fewest_words: int = 1) -> list[Notice]:
    """The notices that a text names best by a proper name and their other words."""
    stems = stems_of(text)
    spread = Counter(word for notice in notices for word in {*notice.names, *notice.kinds})
    scores = [
        sum(math.log(1 + len(notices) / spread[word]) for word in _said(notice, stems))
        if _fit(notice, stems) >= fewest_words
        else 0
        for notice in notices
    ]
    best = max(scores, default=0)
    return [notice for notice, score in zip(notices, scores, strict=True) if score and score >= best * _NEARLY_AS_GOOD]


def named_models(models: Sequence[str], text: str, notice: Notice) -> set[str]:
    """Those of the models that a text names. Of two that overlap there, the longer."""
    spans = [(match.span(), model) for model in set(models) for match in identifier_pattern(model).finditer(text)]
    found = {
        model
        for (start, end), model in spans
        if not any(low <= start and end <= high and (low, high) != (start, end) for (low, high), _ in spans)
    }
    return found or {model for model in set(models) for code in codes_in(text) if is_named_by(model, code, notice)}


def _codes(notice: Notice) -> list[str]:
    return [name for name in notice.subjects if any(map(str.isdigit, name)) and name not in notice.products]


def _said(notice: Notice, stems: Stems) -> list[str]:
    return [*(name for name in notice.names if name in stems), *(k for k in notice.kinds if is_among(k, stems))]


def _fit(notice: Notice, stems: Stems) -> int:
    said = _said(notice, stems)
    return len(said) if any(name in stems for name in notice.names) else 0


def _is_of_kind(notice: Notice, subject: Subject) -> bool:
    label = stems_of(subject.label)
    return any(is_among(word, label) for word in (*notice.kinds, *notice.names))


def _is_about_its_part(notice: Notice, subject: Subject) -> bool:
    """A notice titled with a part's number names the product only as where that part is fitted."""
    titled = [name for name in _codes(notice) if identifier_pattern(name).search(notice.title)]
    return subject.name in notice.products and any(name not in notice.products for name in titled)
