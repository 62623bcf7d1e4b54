""" "Did that, still stalls": what the answer's entry says to do next, and then other passages on the same fault."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.answer.excerpt import CLOSEST, excerpt
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline
from engine.answer.request import Request
from engine.answer.spans import Span, whole
from engine.documents.model import Document, Section
from engine.search.features import OF_FAULTS
from engine.search.matching import weight_in
from engine.search.subject import Subject
from engine.search.topics import Topic
from engine.search.view import View
from engine.text.sentences import sentence_spans
from engine.text.terms import term_set

_MOST_TRIED = 12
_LEAST_COVER = 0.6
_SHORTEST = 40
_LISTS = ("list", "steps")
_OF_CAUSES = term_set("cause reason")
_FAILED = re.compile(
    r"\bif\b[^.,:\n]{0,80}"
    r"\b(?:still|persists?|continues|remains|all else fails|(?:not|\w+n['’]t) (?:help|fix|solve|resolve|work))",
    re.IGNORECASE,
)
_NO_MORE = Fact((headline("I found no further cause in the documents you can read."),))


def next_cause(request: Request, view: View) -> Findings:
    """What is left of a list of causes is shown again. Of other remedies, only the first passage may repeat any."""
    ranking = view.rank(request.text, request.products, subject=request.subject)
    outcome = view.understand(request.outcome).needed
    news = [topic for topic in outcome if not (topic.is_strange or topic.worth_in(ranking.query.terms))]
    within = _entry_shown(request, ranking.query.topics, view)
    if within and (onward := within.that_speaks_of(news) or within.if_that_fails(is_first=request.step == 1)):
        return Findings("answered", "search", evidence=(onward,), sure=not news)
    for found in _on_the_outcome(request, news, view):
        if unseen := _unseen(found, request.shown):
            return Findings("answered", "search", evidence=unseen, sure=False)
    is_a_symptom = not ranking.query.wants.steps
    if within and (onward := within.later_remedies(repeats=request.step == 1) or within.items_left(is_a_symptom)):
        return Findings("answered", "search", evidence=(onward,), sure=False)
    for match in sorted(ranking.matches[:_MOST_TRIED], key=lambda m: m.piece.document.id != request.shown[0].document):
        is_close = match.fit.cover >= _LEAST_COVER * ranking.matches[0].fit.cover and not match.piece.is_record
        if is_close and (unseen := _unseen(excerpt(match.piece, ranking.query, is_sure=False).evidence, request.shown)):
            return Findings("answered", "search", evidence=unseen, sure=False)
    return Findings("not_found", "search", (_NO_MORE,))


def _entry_shown(request: Request, asked: Sequence[Topic], view: View) -> "_Entry | None":
    """A list of causes from the first answer's document, or else the last passage."""
    first, last = request.shown[0], request.shown[-1]
    entries: dict[tuple[str, str], _Entry] = {}
    for span in (span for span in request.shown if span.document == first.document or span is last):
        place, document = (span.document, span.digest), view.document(span.document)
        if place not in entries and document and (section := span.section_in(document)):
            own = [other for other in request.shown if (other.document, other.digest) == place]
            entries[place] = _Entry(document, section, own, asked, request.step)
    return next((e for e in entries.values() if e.lists_causes), entries.get((last.document, last.digest)))


class _Entry:
    """The last answer's section, from the sentence that fitted the question to a little past what was shown."""

    def __init__(
        self, document: Document, section: Section, own: Sequence[Span], asked: Sequence[Topic], failed: int
    ) -> None:
        self._document, self._section, self._text = document, section, section.text
        self._seen = max(span.end or len(self._text) for span in own)
        # The next row of a table is about another fault.
        self._end = self._seen + CLOSEST * (not any(block.table for block in section.blocks))
        start = min(span.start for span in own)
        sentences = [(start + a, start + b) for a, b in sentence_spans(self._text[start : self._end])]
        self._end = sentences[-1][1] if sentences else self._end
        fits = [weight_in(term_set(self._text[a:b]), asked) * (a < self._seen) for a, b in sentences]
        # Under a heading that names the fault, the entry is the whole section.
        is_headed = weight_in(term_set(section.heading), asked) >= max(fits, default=0)
        self._sentences = sentences[0 if is_headed else fits.index(max(fits)) :]
        items, says_causes = _items_in(document, section, asked)
        start = items[failed] if failed < len(items) else len(self._text)
        self._left = [(start + a, start + b) for a, b in sentence_spans(self._text[start:][: 2 * CLOSEST])]
        self.lists_causes = says_causes and len(items) > 1
        self._sentences = self._left if self.lists_causes else self._sentences

    def items_left(self, is_a_symptom: bool) -> Evidence | None:
        """A list under a symptom is of things to try, though it may not say so."""
        return self._from(self._left[0][0], self._left) if is_a_symptom and self._left else None

    def that_speaks_of(self, news: Sequence[Topic]) -> Evidence | None:
        """From the sentence that has at least half of what the asker now reports."""
        weights = [weight_in(term_set(self._text[a:b]), news) for a, b in self._sentences]
        if not any(weights) or 2 * max(weights) < sum(topic.rarity for topic in news):
            return None
        return self._from(self._sentences[weights.index(max(weights))][0])

    def if_that_fails(self, *, is_first: bool) -> Evidence | None:
        """The causes that are left. Or else, once, from the sentence or the section under this one that says so."""
        if self.lists_causes and self._sentences:
            return self._from(self._sentences[0][0])
        if not is_first:
            return None
        for start, end in self._sentences:
            opens = start == self._sentences[0][0]
            if said := _FAILED.search(self._text, start + opens, end):
                return self._from(said.start() if opens else start)
        for other in self._document.sections[self._section.number :]:
            if other.path[: len(self._section.path)] != self._section.path:
                break
            if _FAILED.match(other.heading) or _FAILED.search(other.text[:CLOSEST]):
                return Evidence(self._document, other, other.text[:CLOSEST], page=other.page)
        return None

    def later_remedies(self, *, repeats: bool) -> Evidence | None:
        """The lines after the first, or only those that were not shown. A numbered remedy has no other."""
        if not self._sentences or _is_one_remedy(self._section):
            return None
        # The steps of a job are one remedy, though a list of things to try is numbered too.
        has_steps = self._section.has("steps")
        repeats &= not (has_steps and OF_FAULTS.isdisjoint(term_set(" ".join([*self._section.path, self._text]))))
        start = self._text.find("\n", self._sentences[0][0] if repeats else self._seen)
        return self._from(start + 1) if 0 <= start <= self._end - _SHORTEST else None

    def _from(self, start: int, sentences: Sequence[tuple[int, int]] = ()) -> Evidence:
        end = max(b for a, b in sentences or self._sentences if a <= start or b - start <= CLOSEST)
        return Evidence(self._document, self._section, self._text[start:end], page=self._section.page)


def _items_in(document: Document, section: Section, asked: Sequence[Topic]) -> tuple[list[int], bool]:
    """Where each item or row starts, if the section's headings name the fault; and whether it calls them causes."""
    about = headings = term_set(" ".join([document.title, *section.path]))
    starts: list[int] = []
    start = 0
    for block in section.blocks:
        about |= term_set(" ".join(block.table.headers) if block.table else "" if starts else block.text)
        for line, _ in block.lines():
            is_item = line != block.table.caption if block.table else block.kind in _LISTS and not line.startswith(" ")
            starts += [start] * is_item
            start += len(line) + 1
    text = section.text
    fits = (weight_in(term_set(text[a:b]), asked) for a, b in pairwise([*starts, start]))
    is_headed = weight_in(headings, asked) > max(fits, default=0)
    return starts if is_headed and not _is_one_remedy(section) else [], not about.isdisjoint(_OF_CAUSES)


def _on_the_outcome(request: Request, news: Sequence[Topic], view: View) -> Iterator[tuple[Evidence, ...]]:
    """The passages on the same fault that have all that the asker now reports."""
    if not news:
        return
    subject = (request.subject or Subject(words="")).model_copy(update={"words": request.in_full})
    ranking = view.rank(" ".join(topic.word for topic in news), request.products, subject=subject)
    for match in ranking.matches[:_MOST_TRIED]:
        if all(topic.is_earlier for topic in match.fit.missing) and match.fit.cover >= _LEAST_COVER:
            yield excerpt(match.piece, ranking.query, is_sure=False).evidence


def _is_one_remedy(section: Section) -> bool:
    return section.heading.partition(". ")[0].isdigit()


def _unseen(passages: Sequence[Evidence], shown: Sequence[Span]) -> tuple[Evidence, ...]:
    """Without the lines that the thread has seen. Nothing, if little is left."""
    unseen = []
    for passage in passages:
        place, text = whole(passage.document, passage.section), passage.section.text
        seen = [text[s.start : s.end] for s in shown if (s.document, s.digest) == (place.document, place.digest)]
        lines = [line for line in passage.quote.split("\n") if line.strip("… ") not in "\n".join(seen)]
        if lines not in ([], [passage.section.heading]) and not (seen and _is_one_remedy(passage.section)):
            unseen.append(replace(passage, quote="\n".join(lines)))
    return tuple(unseen) if sum(len(passage.quote) for passage in unseen if not passage.aside) >= _SHORTEST else ()
