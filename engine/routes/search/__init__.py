"""The search route: the one passage that answers, or "Which product?", or not found."""

from collections.abc import Collection
from dataclasses import replace

from engine.answer.excerpt import excerpt
from engine.answer.findings import Evidence, Fact, Findings, Question
from engine.answer.lines import note
from engine.routes.search.disagreement import disagreement
from engine.routes.search.not_found import names_unknown_product, not_found
from engine.routes.search.several_products import for_each_choice, for_each_product
from engine.routes.search.support import Answer, best_answer
from engine.routes.search.which_product import answers_by_product, scope_of, which_product
from engine.search.ranking import Ranking
from engine.search.view import View

_UNSURE = "This is the closest passage, but it lacks some of your words. Check that it is what you meant."


def run(question: Question, view: View) -> Findings:
    ranking = view.rank(question.text, question.products)
    if not question.products and (mended := view.products.named_in(ranking.query.text)):
        # The product's name was mistyped.
        return run(Question(ranking.query.text, mended), view)
    if ranking.query.unknown or names_unknown_product(ranking, view):
        return not_found(ranking, view)
    if findings := for_each_product(question, view):
        return findings
    if (answer := best_answer(ranking)) is None:
        return not_found(ranking, view)
    rivals = {} if question.products else answers_by_product(answer.match, ranking)
    if asking := which_product(rivals, ranking.query):
        return for_each_choice(question, asking, view) or asking
    if findings := disagreement(answer.match, ranking):
        return findings
    findings = _answered(answer, ranking, scope_of(answer.match, rivals, ranking.query))
    return replace(findings, consulted=tuple(match.piece.document for match in rivals.values()))


def best_evidence(question: Question, view: View, documents: Collection[str] | None = None) -> tuple[Evidence, ...]:
    """The words that answer the question, from the documents with these ids if any are given. Empty if none do."""
    ranking = view.rank(question.text, question.products, documents)
    answer = best_answer(ranking)
    return _answered(answer, ranking).evidence if answer else ()


def _answered(answer: Answer, ranking: Ranking, scope: str = "") -> Findings:
    piece = answer.match.piece
    found = excerpt(piece, ranking.query)
    evidence = found.evidence
    if not answer.is_sure and piece.row is None:
        # A row's value comes with its label, which shows what it is. A bare number in bold would not.
        evidence = tuple(replace(passage, lead="") for passage in evidence)
    notes = tuple(note(text) for text in (found.omission, scope, "" if answer.is_sure else _UNSURE) if text)
    return Findings("answered", "search", evidence=evidence, caveats=(Fact(notes),) if notes else ())
