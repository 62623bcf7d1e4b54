"""Tells a report of danger happening now from a question that only mentions it.

A hazard's word is not enough: it must stand in the form of a report ("is smoking", "I smell gas"), and outside any
condition, denial, or account of the past.
"""

import re
from collections.abc import Sequence

from engine.desk.clauses import clauses
from engine.desk.hazards import REPORTS, Hazard

_PATTERNS = [(hazard, re.compile(rf"\b(?:{'|'.join(forms)})\b")) for hazard, forms in REPORTS.items()]

# Before a report, in its clause, these make it a case that someone is thinking about.
_SUPPOSED = re.compile(
    r"\b(?:if|unless|whether|in case|in the event|suppose|supposing|imagine|lets say|hypothetically|whenever|"
    r"when(?! (?:i|we|he|she|they) (?:\w+ed|put|took|was|were|went|got|hit|cut|came|ran|lit)\b)|"
    r"prevent\w*|avoid\w*|(?:risks?|chances?|signs?|reports?|cases?|history) of|without|why would|about|whose|"
    r"(?:procedure|policy|protocol|steps|rules?|form|training|first aid) (?:for|on)|"
    r"(?:how (?:do|would|can|should) (?:i|you|we)|how to) (?:tell|know|check|test|detect|report|log|handle|treat)|"
    r"(?:what|which) (?:causes|makes)|(?:manual|bulletin|label|page|section|notice) (?:says|mentions|warns))\b"
    r"|^(?:can|could|would|will|might|may|should|do|does|did|has|have|is|are) "
    r"(?!(?:you|someone|anyone) (?:help|come|please))"
    r"|\b(?:could|would|might|may|will)(?: \w+){0,2} $"
)
_DENIED = re.compile(
    r"\b(?:no|not|never|nobody|noone|nothing|none|isnt|arent|wasnt|hasnt|havent|didnt|dont|doesnt|cant|cannot|"
    r"stopped|quit|neither|nor)(?: (?!(?:and|its|now|why|stop)\b)\w+){0,3} $"
)
_WAS = re.compile(r"\b(?:was|had been|used to be)(?: \w+ly)? $")
_NOT_NOW = re.compile(
    r"\b(?:yesterday|last (?:night|week|month|year|time|\w+day|spring|summer|fall|autumn|winter)|"
    r"(?:days?|weeks?|months?|years?) ago|in (?:19|20)\d\d|previously|sometimes|occasionally|"
    r"every time|(?:on|at) (?:cold )?start ?up|under load)\b"
)
_NOW = re.compile(r"\b(?:now|still|again|at the moment|as we speak|currently)\b")
# Words before these have no hold on what follows: "asking about the fuse and now it is smoking".
_FRESH_START = re.compile(r"\b(?:and now|and then|and (?=its |theres |i (?:can )?(?:smell|see) ))")
# Anywhere else, the emoji is praise.
_FLAME = re.compile(r"\b(on|caught|catching) ?🔥", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:if|when|unless|in case|suppose)\b")


def reported_hazard(text: str, phrases: Sequence[str] = ()) -> Hazard | None:
    """The danger that the text reports as happening now. The admin's `phrases` count wherever they stand."""
    parts = clauses(_FLAME.sub(r"\1 fire ", text))
    for clause in parts:
        if _NOT_NOW.search(clause) and not _NOW.search(clause):
            continue
        for hazard, pattern in _PATTERNS:
            if any(_is_asserted(clause[: match.start()], match[0]) for match in pattern.finditer(clause)):
                return hazard
    whole = f" {' '.join(parts)} "
    return "other" if any(f" {' '.join(clauses(phrase))} " in whole for phrase in phrases) else None


def _is_asserted(before: str, report: str) -> bool:
    if not _CONDITION.search(before):
        before = _FRESH_START.split(before)[-1]
    # "Was smoking" is over. "Was electrocuted" is not.
    is_over = _WAS.search(before) and not report.endswith("ed")
    return not (is_over or _SUPPOSED.search(before) or _DENIED.search(before))
