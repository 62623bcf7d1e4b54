"""Greetings, thanks and "help": answered without the documents, and never at the cost of a real question."""

from engine.answer.findings import Fact, Findings
from engine.answer.lines import plain
from engine.request.classifier import Act
from engine.request.utterance import Utterance
from engine.search.view import View

_ACTS: tuple[Act, ...] = ("greeting", "thanks", "agreement")
_HELP = (
    "Ask me about a product, a part, a procedure or a recall. I answer from the documents that you may read and say "
    "where the answer is from. If I can't, I can pass your question to a supervisor."
)


def smalltalk(said: Utterance, view: View) -> Findings | None:
    if not any(map(str.isalnum, said.text)):
        return _say("Noted." if said.text.strip("?") else _HELP)
    if said.act not in _ACTS or said.products or any(map(str.isdigit, said.text)):
        return None
    others = said.words_beyond(*_ACTS)
    # One strange word may be a name or slang. A word of the documents makes it a question.
    if (
        len(others) > 1
        or any(map(view.knows_word, others))
        or ("?" in said.text and (others or said.act != "greeting"))
    ):
        return None
    return _say({"thanks": "Glad to help.", "agreement": "Noted."}.get(said.act, f"Hello! {_HELP}"))


def _say(text: str) -> Findings:
    return Findings("smalltalk", facts=(Fact((plain(text),)),))
