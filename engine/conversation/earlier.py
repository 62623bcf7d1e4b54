"""A thread's earlier turns, and going back to one: "back to those claims, how many were rejected?"."""

from dataclasses import replace
from itertools import takewhile

from engine.conversation.state import Conversation
from engine.request.classifier import own_words
from engine.request.tidying import GOING_BACK, first_clause
from engine.request.utterance import Utterance, read_utterance
from engine.search.view import View
from engine.text.terms import stem, term_set

_MOST_KEPT = 4


def with_earlier(state: Conversation, last: Conversation) -> Conversation:
    """A check is kept only if all was Affected and none came after. An all-clear may have been withdrawn since."""
    turns = (last.model_copy(update={"earlier": ()}), *last.earlier)
    newest_check = next((turn for turn in (state, *turns) if _is_of_a_check(turn)), None)
    kept = (
        turn
        for turn in turns
        if turn.request.text and not turn.unconfirmed
        if not _is_of_a_check(turn) or (turn is newest_check and _was_all_affected(turn))
    )
    return state.model_copy(update={"earlier": tuple(kept)[:_MOST_KEPT]})


def gone_back(said: Utterance, state: Conversation, view: View) -> tuple[Utterance, Conversation]:
    """What the message asks of the turn that it goes back to. Where that is not clear, it is a new one."""
    if not said.goes_back:
        return said, state
    opening, rest = first_clause(said.text)
    if (turn := _turn_meant(replace(said, act=read_utterance(rest, view).act), state, view)) is None:
        return said, state
    others = {stem(word) for word in own_words(opening) if view.knows_word(word)} - _terms(turn, view)
    # "Back to the rejected claims" says more than which turn is meant.
    says_more = others - term_set("back again earlier before") or view.products.named_in(opening)
    text = GOING_BACK.sub("", said.text if says_more else rest)
    return replace(read_utterance(text, view, turn.request.products), tie="follows"), turn


def _turn_meant(said: Utterance, state: Conversation, view: View) -> Conversation | None:
    """The one that has most of the message's words, or else the last on the thread's only other subject."""
    turns = (state, *state.earlier)
    on_this_subject = sum(1 for _ in takewhile(lambda turn: turn.request.edit, turns)) + 1
    others = turns[on_this_subject:]
    turns = (*others, *turns[1:on_this_subject], state)
    if said.act == "usable":
        return next(filter(_was_all_affected, turns), None)
    if said.act in ("price", "stock") and (with_a_part := tuple(turn for turn in turns if turn.request.part)):
        turns = others = with_a_part
    best = max(turns, key=lambda turn: len(term_set(said.text) & _terms(turn, view)))
    is_clear = term_set(said.text) & _terms(best, view) or (others and all(turn.request.edit for turn in others[:-1]))
    return best if is_clear else None


def _terms(turn: Conversation, view: View) -> set[str]:
    return {*term_set(turn.request.in_full), *view.products.kinds(turn.request.products)}


def _is_of_a_check(turn: Conversation) -> bool:
    return turn.request.intent == "recall" or turn.request.check is not None


def _was_all_affected(turn: Conversation) -> bool:
    check = turn.request.check or turn.request
    return 0 < len(check.serials) <= len(check.affected)
