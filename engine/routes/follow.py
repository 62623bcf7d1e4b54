"""The `follow` route: the best evidence, plus one hop along a link, document id or part number."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import note, quoted
from engine.answer.request import Request
from engine.answer.titles import title_of
from engine.documents.model import Document, Section
from engine.routes.references import Reference, part_references, passages, references
from engine.routes.search import best_evidence, closest_evidence
from engine.search.view import View
from engine.text.english import FILLER, STOP_WORDS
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
_REPORTS = re.compile(r"\b(?:says?|said|calls? for|tells? (?:me|you|us)|mentions?)\b", re.IGNORECASE)
_MOST_ORIGINS = 3
_LONGEST_PROCEDURE = 2000
_MOST_SECTIONS = 4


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
    found = _from_where_it_says(question, view, searched) or _one_hop_on(question, view, searched)
    return _with_target(question, view, searched) if found is searched and found.status == "answered" else found


def _from_where_it_says(question: Request, view: View, searched: Findings) -> Findings | None:
    """The question starts at a document, and search found nothing there, or only a pointer."""
    leads = _from_named_documents(question, view)
    if searched.status == "answered":
        quotes = " ".join(passage.quote for passage in searched.evidence)
        most = max((_shared(question, s, view) for e in searched.evidence for s in _sentences(e)), default=0)
        leads = [ref for ref in leads if ref.origin.quote in quotes and _shared(question, ref.origin, view) == most > 0]
        asks_more = bool(_asked(question, view) - set(terms(quotes)))
        leads = [reference for reference in leads if asks_more or _section_meant(reference, question, view)]
        found = _first_answer(leads, question, view)
        # Search's passage holds the pointer, so the note on where this came from is left out.
        return found and replace(found, evidence=(*searched.evidence, *found.evidence), caveats=found.caveats[1:])
    return _first_answer(leads, question, view) if searched.status == "not_found" else None


def _first_answer(leads: list[Reference], question: Request, view: View) -> Findings | None:
    for reference in leads[:_MOST_ORIGINS]:
        if evidence := _answer_in(reference, question, view):
            return _findings(reference, evidence)
    nearest = [_findings(ref, found) for ref in leads[:_MOST_ORIGINS] if (found := _nearest(ref, question, view))]
    asked = _asked(question, view)

    def words_held(findings: Findings) -> int:
        section = findings.evidence[0].section
        return len(asked.intersection(terms(f"{section.heading} {section.text}")))

    return replace(max(nearest, key=words_held), sure=False) if nearest else None


def _nearest(reference: Reference, question: Request, view: View) -> tuple[Evidence, ...]:
    """The pointer vouches for its target, so the closest section there needs less proof than search would ask."""
    origin, asked = reference.origin, _asked(question, view)
    beyond = asked - set(terms(f"{origin.document.title} {origin.quote}"))
    # The words of the origin's title only say where to start.
    titled = set(terms(origin.document.title))
    own = " ".join(word for word in _own_words(question, view) if word.isalpha() and titled.isdisjoint(terms(word)))
    # The pointer, or a row's last cell, says what to look for in the documents' own terms.
    errand = " ".join(word for word in TOKEN.findall(origin.quote.rpartition(": ")[2]) if word.isalpha())
    for words in (own, f"{own} {errand}"):
        ranking = view.rank(words, question.products, [reference.target.id])
        able = (
            m.piece.section for m in ranking.matches[:_MOST_ORIGINS] if m.fit.has_value or not ranking.query.wants.kinds
        )
        if (section := next(able, None)) is None or len(section.text) > _LONGEST_PROCEDURE:
            continue
        there = set(terms(f"{section.heading} {section.text}"))
        holds_the_rest = 2 * len(beyond & there) >= len(beyond) > 0
        gives_the_figure = ranking.query.wants.is_a_measure and not asked.isdisjoint(terms(errand))
        was_sent = _REFERS.search(question.text) is not None
        if holds_the_rest or ((gives_the_figure or was_sent) and not there.isdisjoint(terms(words))):
            return (Evidence(reference.target, section, section.text),)
    return ()


def _with_target(question: Request, view: View, searched: Findings) -> Findings:
    """Adds the one short document that the answer points to, if the question asks for more than the answer holds."""
    if len(searched.evidence) != 1:
        return searched
    (passage,) = searched.evidence
    leads = _references(_sentences(passage), question, view)
    if len({reference.target.id for reference in leads}) != 1 or (passage.lead and not view.document(passage.lead)):
        return searched
    read = replace(passage, quote=" ".join([*passage.section.path, passage.quote]))
    rest = [word for word in _rest(question, read, view).casefold().split() if word not in FILLER | STOP_WORDS]
    target = leads[0].target
    sections = [leads[0].section] if leads[0].section else target.sections
    length = len(passage.quote) + sum(len(section.text) for section in sections)
    if (
        not (rest or _WANTS_STEPS.search(question.text))
        or length > _LONGEST_PROCEDURE
        or len(sections) > _MOST_SECTIONS
    ):
        return searched
    whole = (Evidence(target, section, section.text) for section in sections)
    return replace(searched, route="follow", evidence=(replace(passage, lead=""), *whole))


def _one_hop_on(question: Request, view: View, searched: Findings) -> Findings:
    if searched.status == "answered" and not searched.sure:
        # Search has doubts, so a sure answer one hop away is better.
        hops = [ref for ref in _from_search(question, view)[:_MOST_ORIGINS] if _shared(question, ref.origin, view) > 1]
        for reference in hops:
            if evidence := _answer_in(reference, question, view):
                return _findings(reference, evidence)
    if searched.status == "answered" and all(
        e.lead in ("", title_of(e.document, e.section)) for e in searched.evidence
    ):
        sentences = [sentence for passage in searched.evidence[:1] for sentence in _sentences(passage)]
        leads = (_references if len(sentences) == 1 else _pointing)(sentences, question, view)
    elif searched.status == "not_found":
        leads = _from_search(question, view, parts_too=True)
    else:
        return searched
    for reference in leads[:_MOST_ORIGINS]:
        only_points = [passage.quote for passage in searched.evidence] == [reference.origin.quote]
        evidence = _answer_in(reference, question, view) if _rest(question, reference.origin, view) else ()
        if only_points and not evidence:
            evidence = closest_evidence(question, view, [reference.target.id])
        if not (evidence or searched.sure):
            nearest = _nearest(reference, question, view)
            evidence = nearest if _length((*searched.evidence, *nearest)) <= _LONGEST_PROCEDURE else ()
        if evidence and searched.evidence and not only_points:
            return replace(searched, route="follow", evidence=(*searched.evidence, *evidence))
        if evidence:
            return replace(_findings(reference, evidence), sure=searched.sure or searched.status == "not_found")
    return searched


def _length(evidence: Iterable[Evidence]) -> int:
    return sum(len(passage.quote) for passage in evidence)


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
    text = _REPORTS.sub(" ", _REFERS.sub(" ", _own_text(question, view)))
    return [word for word in TOKEN.findall(text) if word.isalpha() or not view.document(word)]


def _own_text(question: Request, view: View) -> str:
    return view.products.without(view.products.names, question.text)


def _asked(question: Request, view: View) -> set[str]:
    """The terms that say what the question is about."""
    words = (word.casefold() for word in _own_words(question, view) if word.isalpha())
    said = set(terms(" ".join(word for word in words if word not in FILLER | STOP_WORDS)))
    return said - view.products.kinds(question.products or view.products.names)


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
    found = best_evidence(Request(rest, question.products), view, [reference.target.id]) if rest else ()
    if (meant := _section_meant(reference, question, view)) and all(e.section is not meant for e in found):
        # Other sections may mention the job in passing. The one named after it loses only to a fuller answer.
        wanted = _asked(question, view) - set(terms(reference.origin.quote))
        elsewhere = wanted.intersection(terms(" ".join(passage.quote for passage in found)))
        if (found or not wanted) and len(wanted.intersection(terms(meant.text))) >= len(elsewhere):
            return (Evidence(reference.target, meant, meant.text),)
    return found


def _section_meant(reference: Reference, question: Request, view: View) -> Section | None:
    """The target's one section whose heading names the job that both the pointer and the asker speak of."""
    job = _asked(question, view).intersection(terms(reference.origin.quote))
    named = [section for section in reference.target.sections if len(job.intersection(terms(section.heading))) > 1]
    return named[0] if len(named) == 1 and len(named[0].text) <= _LONGEST_PROCEDURE else None


def _procedure(reference: Reference) -> tuple[Evidence, ...]:
    """The target's one list of steps, whole, after the warnings that come before it."""
    document = reference.target
    sections = [reference.section] if reference.section else document.sections
    with_steps = [section for section in sections if any(block.kind == "steps" for block in section.blocks)]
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
    return evidence if _length(evidence) <= _LONGEST_PROCEDURE else ()
