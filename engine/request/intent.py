"""The intent of words that stand alone. A classifier says what is wanted, and its route must be able to read it."""

from dataclasses import replace

from engine.answer.request import Intent, Request
from engine.recalls.phrases import NOTICE
from engine.recalls.question import MOST_SERIALS, is_recall_check, serials_in, units_in
from engine.request.classifier import READ, features, load_classifier
from engine.request.utterance import replaced
from engine.routes import compare, follow, listing
from engine.routes.processes import a_document_answers, matching_skill
from engine.routes.revisions import may_be_of_revisions
from engine.search.models import load_encoders
from engine.search.view import View
from engine.tables.chains import is_chain
from engine.tables.interpret import interpret
from engine.text.identifiers import identifiers


def with_intent(request: Request, view: View, *, asks_if_recalled: bool = False) -> Request:
    """`asks_if_recalled` is the classifier's opinion. It can add a recall check, and never take one away."""
    request = _by_route(replace(request, query=None), view)
    names_an_item = bool(request.products) or any(map(str.isdigit, request.text))
    if asks_if_recalled and request.intent in ("search", "follow") and names_an_item and NOTICE.search(request.text):
        request = replace(request, intent="recall")
    is_worked_out = names_an_item and request.intent in ("recall", "chain")
    if not is_worked_out and (skill := matching_skill(request, view)) and not a_document_answers(request, skill, view):
        request = replace(request, intent="process")
    return with_numbers(request, view)


def with_numbers(request: Request, view: View) -> Request:
    """Reads the serials and identifiers of words that have changed."""
    serials = tuple(serials_in(request, view)) if request.intent == "recall" else ()
    units = units_in(request, view) if request.intent == "recall" and len(serials) <= MOST_SERIALS else ()
    rest = replaced(view.products.without(view.products.names, request.text), serials, "")
    return replace(request, serials=serials, units=units, identifiers=tuple(identifiers(rest)))


def _by_route(request: Request, view: View) -> Request:
    vector = encoders.embed_query(request.text[:READ]) if (encoders := load_encoders()) else None
    chances = load_classifier("intent", with_encoders=vector is not None).chances(features(request.text[:READ]), vector)
    likeliest = max(chances, key=chances.__getitem__)
    request = replace(request, table_chance=round(chances["table"], 2))
    plain = Request(request.text, request.products, table_chance=request.table_chance)
    intent: Intent
    # A recall check leads, since no other route can give a verdict.
    if is_recall_check(plain, view):
        intent = "recall"
    elif compare.can_read(plain, view, is_asked=likeliest in ("compare", "revisions")) or (
        likeliest == "revisions" and may_be_of_revisions(plain, view)
    ):
        intent = "compare"
    elif is_chain(plain, view):
        intent = "chain"
    elif listing.spans_documents(plain, view):
        intent = "list"
    elif table := interpret(plain, view):
        return replace(request, intent="list" if table.is_list else "calculate", query=table.query)
    else:
        intent = "follow" if follow.applies(plain, view) else "search"
    return replace(request, intent=intent)
