"""The `follow` route: the best evidence, plus one hop along a link, document id or part number."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import note, quoted
from engine.answer.request import Request
from engine.answer.titles import title_of
from engine.documents.model import Document
from engine.routes.references import Reference, part_references, passages, references
from engine.routes.search import best_evidence, closest_evidence
from engine.search.view import View
from engine.text.identifiers import identifier_pattern, identifiers
from engine.text.normalise import normalise
from engine.text.terms import TOKEN, terms

_REFERS = re.compile(
    r"\b(?:(?:points?|refers?|sends?|links?|directs?) (?:me |you |us )?to|referenced|referred to|linked"
    r"|says to (?:see|follow)|(?:another|other|some|separate) (?:doc|document|procedure|page|manual|guide))\b",
    re.IGNORECASE,
)
_WANTS_STEPS = re.compile(
    r"\b(?:steps|step by step|walk me|talk me|procedure|instructions|what (?:do|should) (?:i|we) do|what now"
    r"|how (?:do (?:i|we) |to )(?:fix|repair|clear|solve|deal)|(?<!for )the fix|to fix)\b",
    re.IGNORECASE,
)
_MOST_ORIGINS = 3
_LONGEST_PROCEDURE = 2000


def applies(question: Request, view: View) -> bool:
    if _REFERS.search(question.text):
        return True
    wants_steps = _WANTS_STEPS.search(question.text) is not None
    return any(wants_steps or _rest(question, ref.origin, view) for ref in _from_identifiers(question, view))


def run(question: Request, view: View) -> Findings | None:
    leads = _from_identifiers(question, view) or _from_named_documents(question, view) or _from_search(question, view)
    return _first_answer(leads, question, view)


def onward(question: Request, view: View, searched: Findings) -> Findings:
    """Search's findings, or better ones if its best passage only says where the answer is."""
    if any(not (view.mentions(name) or view.document(name)) for name in identifiers(_own_text(question, view))):
        # No pointer is about a code that no document holds.
        return searched
    if searched.status == "not_found":
        leads = [*_from_named_documents(question, view), *_from_search(question, view, parts_too=True)]
        return _first_answer(leads, question, view) or searched
    if searched.status != "answered" or any(
        e.lead not in ("", title_of(e.document, e.section)) for e in searched.evidence
    ):
        return searched
    sentences = [sentence for passage in searched.evidence[:1] for sentence in _sentences(passage)]
    for reference in (_references if len(sentences) == 1 else _pointing)(sentences, question, view)[:_MOST_ORIGINS]:
        evidence = _answer_in(reference, question, view) if _rest(question, reference.origin, view) else ()
        if [passage.quote for passage in searched.evidence] == [reference.origin.quote]:
            if evidence := evidence or closest_evidence(question, view, [reference.target.id]):
                return replace(_findings(reference, evidence), sure=searched.sure)
        elif evidence := evidence or _sent_to(reference, question, view, is_sure=searched.sure):
            return replace(searched, route="follow", evidence=(*searched.evidence, *evidence))
    return searched


def _sent_to(reference: Reference, question: Request, view: View, *, is_sure: bool) -> tuple[Evidence, ...]:
    """The asker starts at this document, and it leaves the question open or names a section of the next."""
    if reference.origin.document not in map(view.document, TOKEN.findall(question.text)):
        return ()
    job, target = set(terms(question.text)).intersection(terms(reference.origin.quote)), reference.target
    named = [s for s in target.sections if len(job.intersection(terms(s.heading))) > 1]
    if len(named) == 1 and len(named[0].text) <= _LONGEST_PROCEDURE:
        return (Evidence(target, named[0], named[0].text),)
    return () if is_sure else closest_evidence(Request(" ".join(_own_words(question, view))), view, [target.id])


def _first_answer(leads: list[Reference], question: Request, view: View) -> Findings | None:
    for reference in leads[:_MOST_ORIGINS]:
        if evidence := _answer_in(reference, question, view):
            return _findings(reference, evidence)
    return None


def _findings(reference: Reference, evidence: tuple[Evidence, ...]) -> Findings:
    origin = Fact((note("I got there from:"), *quoted(reference.origin.quote)), (reference.origin,))
    return Findings("answered", "follow", evidence=evidence, caveats=(origin,))


def _for_product(document: Document, question: Request, view: View) -> bool:
    about = view.products.of(document)
    return not (about and question.products) or not set(about).isdisjoint(question.products)


def _references(origins: Iterable[Evidence], question: Request, view: View) -> list[Reference]:
    found = (reference for origin in origins for reference in references(origin, view))
    return [reference for reference in found if _for_product(reference.target, question, view)]


def _from_identifiers(question: Request, view: View) -> list[Reference]:
    """From the rows and sentences about a code in the question, if there are few enough to be about it alone."""
    for name in identifiers(question.text):
        if view.products.named_in(name) or view.document(name):
            continue
        places = [(d, s) for d, s in view.mentions(name) if _for_product(d, question, view)]
        if len(places) > _MOST_ORIGINS:
            continue
        pattern = identifier_pattern(name)
        origins = [p for place in places for p in passages(*place) if pattern.search(normalise(p.quote))]
        found = _references(origins, question, view) if len(origins) <= _MOST_ORIGINS else []
        if len({reference.target.id for reference in found}) == 1:
            return found
    return []


def _from_named_documents(question: Request, view: View) -> list[Reference]:
    named = filter(None, map(view.document, TOKEN.findall(question.text)))
    origins = (passage for d in named for section in d.sections for passage in passages(d, section))
    return sorted(_references(origins, question, view), key=lambda ref: -_shared(question, ref.origin, view))


def _from_search(question: Request, view: View, *, parts_too: bool = False) -> list[Reference]:
    hits = view.search(question.text, question.products, _MOST_ORIGINS + 2)
    # With no product named, one product's document is no ground to start from, unless the asker is reading it.
    general = [
        hit for hit in hits if question.products or _REFERS.search(question.text) or not view.products.of(hit.document)
    ]
    origins = [passage for hit in general for passage in passages(hit.document, hit.section)]
    found = _pointing(origins, question, view)
    if parts_too:
        about = [origin for origin in origins[:100] if _shared(question, origin, view)]
        found += [reference for origin in about for reference in part_references(origin, view)]
    return [reference for reference in found if _for_product(reference.target, question, view)]


def _pointing(origins: Iterable[Evidence], question: Request, view: View) -> list[Reference]:
    """The references of those passages that are about the question, the closest first."""
    found = [ref for ref in _references(origins, question, view) if _shared(question, ref.origin, view)]
    return sorted(found, key=lambda reference: -_shared(question, reference.origin, view))


def _sentences(evidence: Evidence) -> Iterator[Evidence]:
    return (passage for passage in passages(evidence.document, evidence.section) if passage.quote in evidence.quote)


def _own_words(question: Request, view: View) -> list[str]:
    """Without the products, documents and pointing words, which only say where to start."""
    text = _REFERS.sub(" ", _own_text(question, view))
    return [word for word in TOKEN.findall(text) if word.isalpha() or not view.document(word)]


def _own_text(question: Request, view: View) -> str:
    return view.products.without(view.products.names, question.text)


def _shared(question: Request, origin: Evidence, view: View) -> int:
    return len(set(terms(" ".join(_own_words(question, view)))) & set(terms(origin.quote)))


def _rest(question: Request, origin: Evidence, view: View) -> str:
    """The question without the words that the pointing passage accounts for; empty if nothing is left to ask."""
    accounted = set(terms(origin.quote))
    rest = " ".join(word for word in _own_words(question, view) if accounted.isdisjoint(terms(word)))
    return rest if terms(rest) else ""


def _answer_in(reference: Reference, question: Request, view: View) -> tuple[Evidence, ...]:
    rest = _rest(question, reference.origin, view)
    if _WANTS_STEPS.search(_REFERS.sub(" ", question.text)) and (steps := _procedure(reference)):
        return steps
    return best_evidence(Request(rest, question.products), view, [reference.target.id]) if rest else ()


def _procedure(reference: Reference) -> tuple[Evidence, ...]:
    """The target's one list of steps, whole, after the warnings that come before it."""
    document = reference.target
    sections = [reference.section] if reference.section else document.sections
    with_steps = [section for section in sections if section.has("steps")]
    if len(with_steps) != 1:
        return ()
    steps = with_steps[0]
    warnings = [
        Evidence(document, section, block.text, page=block.page)
        for section in document.sections[: steps.number - 1]
        for block in section.blocks
        if block.kind == "warning"
    ]
    evidence = (*warnings, Evidence(document, steps, steps.text))
    return evidence if sum(len(passage.quote) for passage in evidence) <= _LONGEST_PROCEDURE else ()
