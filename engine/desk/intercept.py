"""The replies to messages that go to a person before anything else is tried."""

from collections.abc import Sequence

from engine.answer.findings import Fact, Findings
from engine.answer.lines import headline, plain, quoted
from engine.desk.danger.alarm import Alarm, Hazard
from engine.desk.safety import safety_step
from engine.desk.settings import DeskSettings
from engine.search.view import View
from engine.text.normalise import words

ASKED_FOR_PERSON = "They asked for a person."
# They come from no document, so anyone may read them.
GET_CLEAR = (
    headline("Get everyone clear of the danger. I am calling the supervisors now."),
    plain("If anyone is hurt or at risk, call the emergency services. Do not wait for a reply here."),
)

# About as much of a message as a card shows.
_SHOWN_CHARACTERS, _SHOWN_ROWS = 400, 5
_NO_STEP = plain("I found no safety step for this in the documents you can read.")
_PASSED_ON = plain("I have passed this to the supervisors. You will see here who takes it.")

HANDED_OVER = Findings("gave_up", facts=(Fact((_PASSED_ON,)),), stop_reason=ASKED_FOR_PERSON)


def emergency(text: str, hazard: Hazard, view: View, settings: DeskSettings, products: Sequence[str] = ()) -> Findings:
    """`products` are those that the thread has settled. Blocks."""
    step = safety_step(text, hazard, view, view.products.named_in(text) or products, settings.danger_phrases)
    # As a fact, the step is shown in the document's own words, and no model's delay or wording comes between.
    advice = Fact(tuple(quoted(step.quote)), (step,)) if step else Fact((_NO_STEP,))
    return Findings(
        "answered" if step else "gave_up",
        facts=(Fact(GET_CLEAR), advice),
        # The hazard is a guess, so the supervisors get the asker's own words and no name for it.
        stop_reason="They report an emergency.",
        urgent=True,
    )


def report_first(text: str, alarm: Alarm | None) -> str:
    """The message, led by the words that raised the alarm if they lie too deep in it for a card to show."""
    shown = " ".join(text[:_SHOWN_CHARACTERS].splitlines()[:_SHOWN_ROWS])
    if alarm is None or "".join(words(alarm.words[: _SHOWN_CHARACTERS // 2])) in "".join(words(shown)):
        return text
    return f"{alarm.words}\n…\n{text}"
