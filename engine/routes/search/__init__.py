"""The search route: a sure answer, the closest passage, "Which product?", or not found."""

from collections.abc import Collection
from dataclasses import replace

from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import note
from engine.answer.request import Request
from engine.routes.search.answer import Answer, best_answer
from engine.routes.search.disagreement import disagreement
from engine.routes.search.not_found import not_found
from engine.routes.search.others import others
from engine.routes.search.several_products import for_each_choice, for_each_product
from engine.routes.search.two_parts import first_part, second_part
from engine.routes.search.which_product import ASK, answers_by_product, chance_of_another, scope_of, which_product
from engine.search.view import View

# Up to this chance that nothing answers, a thread goes on with the closest passage.
_FAINT = 0.65


def run(question: Request, view: View, *, reaches: bool = False) -> Findings:
    """With `reaches`, the answer may be from another product's page, and a caveat says so."""
    query = view.understand(question.text, question.products)
    if not question.products and (mended := view.products.named_in(query.text)):
        # The product's name was mistyped.
        return run(Request(query.text, mended), view, reaches=reaches)
    if question.unknown and not any(map(view.knows_word, question.unknown)):
        # No other product's passage may answer for it, however well that fits.
        return not_found(view.rank(question.text, subject=question.subject))
    if not query.unknown_models and (findings := for_each_product(question, view)):
        return findings
    ranking = view.rank(question.text, question.products, subject=question.subject, reaches=reaches)
    answer = best_answer(ranking) or (None if query.unknown_models else first_part(question, view))
    if answer is None and (question.edit or question.assumes_product):
        answer = best_answer(ranking, refusal=_FAINT)
    if answer is None:
        return not_found(ranking)
    is_whole, ranking = answer.ranking is ranking, answer.ranking
    rivals = answers_by_product(ranking)
    if (chance := chance_of_another(rivals, ranking)) >= ASK:
        asking = which_product(rivals)
        return for_each_choice(question, asking, view) or asking
    answer = answer.doubted(chance if is_whole else 1)
    findings = disagreement(answer) or _answered(
        answer, second_part(question, answer, view), scope_of(answer.match, rivals, ranking.query)
    )
    consulted = tuple(match.piece.document for match in rivals.values())
    return replace(findings, consulted=consulted, others=others(ranking, findings.evidence))


def best_evidence(question: Request, view: View, documents: Collection[str] | None = None) -> tuple[Evidence, ...]:
    """The words that surely answer the question, from the documents with these ids if any are given."""
    answer = best_answer(view.rank(question.text, question.products, documents))
    # Among few passages one always stands out, so it must also hold a word that was asked.
    is_about_it = answer is not None and any(not topic.is_filler for topic in answer.match.fit.held)
    return answer.excerpt.evidence if answer and answer.is_sure and is_about_it else ()


def closest_evidence(question: Request, view: View, documents: Collection[str]) -> tuple[Evidence, ...]:
    answer = best_answer(view.rank(question.text, question.products, documents))
    return answer.excerpt.evidence if answer else ()


def _answered(answer: Answer, second: Answer | None, scope: str) -> Findings:
    found = answer.excerpt
    evidence = (*found.evidence, *second.excerpt.evidence) if second else found.evidence
    is_sure = answer.is_sure and (second is None or second.is_sure)
    notes = tuple(note(text) for text in (found.omission, scope) if text)
    return Findings(
        "answered",
        "search",
        evidence=evidence if is_sure else tuple(replace(passage, lead="") for passage in evidence),
        caveats=(Fact(notes),) if notes else (),
        rest=found.rest,
        sure=is_sure,
    )
