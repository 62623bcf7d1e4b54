"""Finds what a reader's documents say to do once a danger has begun."""

import re
from collections.abc import Iterator, Sequence

from engine.answer.findings import Evidence
from engine.desk.danger.alarm import Hazard
from engine.documents.model import Document, Section
from engine.search.view import View
from engine.text.normalise import words

_MAX_QUOTE = 1500
_BURNING = r"fire|flames?|smok(?:e|es|ing)|burning|sparks?|hiss\w*|thermal runaway|overheat\w*"
_NAMES: dict[Hazard, str] = {
    "fire": _BURNING,
    "smoke": _BURNING,
    "gas": r"gas|propane|fumes|carbon monoxide|fuel leak\w*|leak\w* fuel",
    "shock": r"shock(?:ed)?|electrocut\w+",
    "injury": r"injur\w+|hurt|first aid|bleeding|burn(?:s|ed|t)|unconscious|eyes|wound\w*",
    "other": r"emergency",
}
# "If it smokes" says what to do now. "Never do this, or it may smoke" does not.
_ONCE_BEGUN = (
    r"\b(?:if|when|in case of|in the (?:case|event) of|should(?= (?:you|an?|the|any)\b))\b"
    r"(?:(?!\b(?:may|can|could|will|risk|avoid|prevent|cause|result)\b)[^.!?\n])*?"
)
_RESCUE = re.compile(
    r"\b(?:(?:call|dial|phone|ring) (?:\d{3}\b|the fire|emergency|an ambulance)|emergency services|evacuate|"
    r"get (?:\w+ )?(?:out|away)|leave the|medical (?:help|attention|advice)|first aid|extinguisher)",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"\b(?:stop|unplug|disconnect|(?:turn|switch|shut|power) (?:\w+ )?(?:off|down)|isolate|ventilate|rinse|flush|"
    r"do not|don't|never|immediately|at once|tell|notify|call)\b",
    re.IGNORECASE,
)


def safety_step(
    text: str, hazard: Hazard, view: View, products: Sequence[str], phrases: Sequence[str]
) -> Evidence | None:
    """The passage that best says what to do. One that only warns of the hazard is no step, and is not offered."""
    said = set(words(text))
    named = [re.escape(phrase) for phrase in phrases if said.issuperset(words(phrase))]
    names = rf"\b(?:{'|'.join([_NAMES[hazard], *named])})\b"
    steps = (
        step
        for document in view.documents
        if not products or not (own := view.products.of(document)) or set(own) & set(products)
        for section in document.sections
        for step in _steps_in(document, section, names)
    )

    def merit(step: Evidence) -> tuple[bool, int]:
        shared = said.intersection(words(f"{step.document.title} {step.section.heading} {step.quote}"))
        return _RESCUE.search(step.quote) is not None, sum(len(word) > 3 for word in shared)

    return max(steps, key=merit, default=None)


def _steps_in(document: Document, section: Section, names: str) -> Iterator[Evidence]:
    if not re.search(names, f"{section.heading}\n{section.text}", re.IGNORECASE):
        return
    begun = re.compile(_ONCE_BEGUN + names, re.IGNORECASE)
    titled = re.search(names, section.heading, re.IGNORECASE) and _RESCUE.search(section.text)
    if (titled or begun.search(section.heading)) and len(section.text) <= _MAX_QUOTE:
        yield Evidence(document, section, section.text, page=section.page)
        return
    for block, following in zip(section.blocks, [*section.blocks[1:], None], strict=True):
        whole = block.full_text
        if following is not None and whole.endswith(":"):
            whole += f"\n{following.full_text}"
        for quote in [whole] if len(whole) <= _MAX_QUOTE else whole.splitlines():
            if len(quote) <= _MAX_QUOTE and begun.search(quote) and (_RESCUE.search(quote) or _ACTION.search(quote)):
                yield Evidence(document, section, quote, page=block.page)
