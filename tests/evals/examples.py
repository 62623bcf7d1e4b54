"""Turns a set's cases into what the weights are fitted on: each question's candidates, and which of them would pass."""

from dataclasses import dataclass

from bot.evaluation.cases import Turn
from bot.evaluation.checks import says
from engine.answer.excerpt import excerpt, glimpse
from engine.documents.access import EVERYONE, group_set
from engine.search.ranking import Ranking
from engine.text.normalise import words
from engine.text.terms import runs
from tests.evals.sets import conversation

# Other routes answer these.
NOT_SEARCH = {"calculate", "chain", "compare", "follow", "list", "recall", "smalltalk"}


@dataclass
class Example:
    set_name: str
    case: str
    turn: Turn
    ranking: Ranking
    # The id() of each piece whose quote would pass: as the closest passage, as a sure answer, and as one of the others.
    closest: set[int]
    sure: set[int]
    other: set[int]
    # Those of the closest that hold some of the expected words themselves.
    exact: set[int]

    @property
    def expects(self):
        return (self.turn.status or ["answered"])[0]


async def examples_of(question_set, talk):
    """The conversation is really held, so that a follow-up is searched as the product reads it."""
    found = []
    for case in (case for case in question_set.cases if case.kind not in NOT_SEARCH):
        view = await talk.assistant.view_cache.view(group_set([EVERYONE, *case.groups]))
        async for turn, question, reply in conversation(talk, case):
            if reply.route != "agent":
                found.append(example(question_set.name, case.id, turn, ranked(question, view)))
    return found


def ranked(question, view):
    return view.rank(question.text, question.products, subject=question.subject, reaches=True)


def example(set_name, case, turn, ranking):
    query = ranking.query
    is_labelled = (turn.says or turn.cites or turn.cites_first) and "answered" in (turn.status or ["answered"])
    pieces = [m.piece for m in ranking.matches if is_labelled and is_in_place(turn, m.piece.document, m.piece.section)]
    pieces = [piece for piece in pieces if _may_hold(turn, piece)]
    closest = [piece for piece in pieces if holds(turn, excerpt(piece, query, is_sure=False).evidence, never=False)]
    return Example(
        set_name,
        case,
        turn,
        ranking,
        closest=set(map(id, closest)),
        sure={id(piece) for piece in closest if holds(turn, excerpt(piece, query).evidence)},
        other={id(piece) for piece in closest if holds(turn, [glimpse(piece)], never=False)},
        exact={id(piece) for piece in closest if not turn.says or any(says_any(piece.text, one) for one in turn.says)},
    )


def is_in_place(turn, document, section):
    def is_at(place):
        heading = words(place.section or "")
        return document.file == place.file and (not heading or words(section.heading)[-len(heading) :] == heading)

    places = turn.cites_first or turn.cites
    return (not places or any(map(is_at, places))) and document.file not in turn.never_cites


def holds(turn, evidence, never=True):
    text = "\n".join(f"{e.lead}\n{e.quote}\n{e.document.title}: {e.section.heading}" for e in evidence)
    is_clean = not (never and any(says(text, phrase) for phrase in turn.never_says))
    return is_clean and all(says_any(text, choices) for choices in turn.says)


def says_any(text, choices):
    return any(says(text, choice) for choice in choices)


def _may_hold(turn, piece):
    """A quick test that spares most candidates the making of their quotes."""
    near = piece.document.sections[max(piece.section.number - 3, 0) : piece.section.number + 8]
    text = " ".join([piece.document.title, *(f"{section.heading} {section.text}" for section in near)]).casefold()
    return all(any(max(runs(one), key=len, default="") in text for one in choices) for choices in turn.says)
