"""The messages that go to a person before anything else is tried."""

from collections.abc import Sequence

from engine.answer.findings import Fact, Findings
from engine.answer.lines import headline, plain, quoted
from engine.desk.danger import reported_hazard
from engine.desk.handover import asks_for_person
from engine.desk.hazards import Hazard
from engine.desk.safety import safety_step
from engine.desk.settings import DeskSettings
from engine.search.view import View

ASKED_FOR_PERSON = "They asked for a person."

_CALLING = headline("Get everyone clear of the danger. I am calling the supervisors now.")
_EMERGENCY = plain("If anyone is hurt or at risk, call the emergency services. Do not wait for a reply here.")
_NO_STEP = plain("I found no safety step for this in the documents you can read.")
_PASSED_ON = plain("I have passed this to the supervisors. You will see here who takes it.")


def needs_person(text: str, settings: DeskSettings) -> bool:
    """Whether `intercept` would take this message. It reads no document, so it is cheap."""
    return reported_hazard(text, settings.danger_phrases) is not None or asks_for_person(text)


def intercept(text: str, view: View, settings: DeskSettings, products: Sequence[str] = ()) -> Findings | None:
    """The reply to a report of danger or a request for a person. `products` are those the thread has settled."""
    if hazard := reported_hazard(text, settings.danger_phrases):
        return _danger(text, hazard, view, settings, view.products.named_in(text) or products)
    if asks_for_person(text):
        return Findings("gave_up", facts=(Fact((_PASSED_ON,)),), stop_reason=ASKED_FOR_PERSON)
    return None


def _danger(text: str, hazard: Hazard, view: View, settings: DeskSettings, products: Sequence[str]) -> Findings:
    step = safety_step(text, hazard, view, products, settings.danger_phrases)
    # As a fact, the step is shown in the document's own words, and no model's delay or wording comes between.
    advice = Fact(tuple(quoted(step.quote)), (step,)) if step else Fact((_NO_STEP,))
    return Findings(
        "answered" if step else "gave_up",
        facts=(Fact((_CALLING,)), advice, Fact((_EMERGENCY,))),
        stop_reason=f"They report {'danger' if hazard == 'other' else hazard}, happening now.",
        urgent=True,
    )
