"""Greetings, thanks and "help": answered without the documents, and never at the cost of a real question."""

from engine.answer.findings import Fact, Findings
from engine.answer.lines import plain
from engine.conversation.phrasing import content_words, has_question_word
from engine.search.view import View
from engine.text.normalise import words

_GREETINGS = frozenset(
    words("afternoon alright evening gday greetings hello hey heya hi hiya howdy morning mornin sup yo")
)
_THANKS = frozenset(
    words("""appreciate appreciated awesome brilliant bye cheers cool goodbye goodnight gotcha great k kk legend
    lifesaver lol nice noted ok okay perfect sweet ta thank thanks thankyou thx tnx ty understood""")
)
_PLEASANTRIES = frozenset(
    words("""bot boss buddy bunch day dude everyone exactly folks friend going good guys heaps help helped helpful helps
    job later lot makes man many mate million needed night really saved see sense shoptalk sorted star stuff team today
    ur very work worked works ya youre""")
)
_ASKS_FOR_HELP = {"", "help", "what can you do", "what do you do", "who are you", "what are you", "how do you work"}
_ASKS_HOW_I_AM = ("how are you", "hows it going", "how s it going")

_HELP = (
    "Ask me about a product, a part, a procedure or a recall. I answer from the documents that you may read and say "
    "where the answer is from. If I can't, I can pass your question to a supervisor."
)


def smalltalk(text: str, view: View) -> Findings | None:
    said = words(text)
    rest = " ".join(word for word in said if word not in _GREETINGS)
    if not said:
        return _say("Noted." if text.strip("?") else _HELP)
    if rest in _ASKS_FOR_HELP or rest in _ASKS_HOW_I_AM:
        return _say(f"Hello! {_HELP}")
    if has_question_word(text) or (_GREETINGS.isdisjoint(said) and _THANKS.isdisjoint(said)):
        return None
    others = [word for word in content_words(text) if word not in _GREETINGS | _THANKS | _PLEASANTRIES]
    # One strange word may be a name or slang. A word of the documents, or a number, makes it a question.
    if len(others) > 1 or any("?" in text or not word.isalpha() or view.knows_word(word) for word in others):
        return None
    return _say("Glad to help." if _GREETINGS.isdisjoint(said) else f"Hello! {_HELP}")


def _say(text: str) -> Findings:
    return Findings("smalltalk", facts=(Fact((plain(text),)),))
