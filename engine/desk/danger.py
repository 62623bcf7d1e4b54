"""Tells a report of danger happening now from a question that only mentions it.

A hazard's word is not enough: it must stand in the form of a report ("is smoking", "I smell gas"), and outside any
condition, denial, or account of the past.
"""

import re
from collections.abc import Sequence
from typing import Literal

from engine.desk.clauses import clauses

Hazard = Literal["fire", "smoke", "gas", "shock", "injury", "other"]

_ADVERBS = r"(?:(?:\w+ly|just|now|still|already|also|all|kind of|kinda|sort of|very|so|been) ){0,3}"
_IS = rf"(?:is|are|am|its|im|hes|shes|were(?= \w+ing)|theyre|thats|\w+s|keeps?|has|have) {_ADVERBS}"
_BEGAN = rf"(?:started|starting|began|begun|beginning) {_ADVERBS}(?:to )?"
_SOME = (
    r"(?:(?:an?|some|the|lots|loads|lot|bit|of|\w+ly|strong|bad|big|small|little|thick|heavy|black|white|gr[ae]y) )*"
)
_PERSON = (
    r"(?:i|im|ive|he|hes|she|shes|we|someones?|somebody|\w*worker|colleague|customer|client|tech|technician|mechanic|"
    r"apprentice|operator|driver|guy|man|woman|kid|child|boss|partner|helper|person|installer)"
)
_WHOSE = r"(?:my|his|her|their|\w+s)"
_BODY = r"(?:hands?|fingers?|fingertips?|thumbs?|arms?|wrists?|legs?|foot|feet|ankles?|toes?|eyes?|face|head|hair|skin|neck)"
_LIMB = rf"(?:my|his|her|their|{_PERSON}s) (?:\w+ )?{_BODY}"
_GAS = r"(?:gas|propane|lpg|butane|fuel|petrol|gasoline|ammonia|chlorine|acetylene|hydrogen|carbon monoxide)"
# "Smoke test", "gas valve": the hazard's word only names a kind of thing.
_NOT_A_THING = (
    r"(?! (?:test|detect|alarm|sensor|machine|damage|stain|extinguish|rat(?:ed|ing)|proof|retard|resist|safety|risk|"
    r"hazard|warning|valve|line|pipe|meter|tank|cap\b|filter|pump|pressure|absorb|mount|spring|pump|procedure|polic|"
    r"code|check|area|break|door|drill|rule|train|report|kit|part|repair|plug|grey|gray|colou?r|sale|blanket))"
)
_ALARM = r"(?:alarm|detector)s? (?:is |are |just |has |have )*(?:going off|went off|gone off|sounding|ringing|blaring)"

_REPORTS: dict[Hazard, tuple[str, ...]] = {
    "fire": (
        rf"(?:on fire|in flames|ablaze|(?:caught|catching) (?:on )?fire|(?:burst|went up) (?:in|into) flames?){_NOT_A_THING}",
        rf"(?:theres|there is|there are|we have|weve got|we got|i have|i see|can see|started) {_SOME}(?:\w+ )?"
        rf"(?:fire|flames){_NOT_A_THING}",
        r"(?:flames|fire|sparks) (?:is |are )?(?:coming|shooting|flying|spreading|pouring|everywhere|broke out)",
        r"^(?:help )?(?:\w+ )?fire (?:in|at) (?:the|our|my|bay|room)\b|^(?:help |fire )*fire(?: help)?$",
        rf"(?:{_IS}|{_BEGAN})(?:sparking|arcing|throwing sparks|shooting (?:sparks|flames)|in thermal runaway)",
        rf"{_IS}burning(?= and| now| right now|$)",
        r"(?:just|has|its) (?:exploded|blew up|blown up|ignited)|exploded(?! (?:view|diagram|drawing|part))",
        rf"(?:fire|smoke) {_ALARM}",
    ),
    "smoke": (
        r"(?<!^)(?<!the )(?<!\ba )(?<!for )(?<!of )(?<!about )(?<!on )(?:smoking|smokin|smou?ldering)"
        rf"{_NOT_A_THING}(?! (?:a |cig|weed|allowed|permitted|gun|hot deal|outside|meat))",
        rf"^smoking (?:right )?now|{_BEGAN}smoke",
        r"(?:smoke|fumes) (?:is |are |just |still |started |keeps )*"
        r"(?:coming|pouring|billowing|rising|filling|everywhere|all over)",
        rf"^(?:help )?{_SOME}smoke (?:from|out of|in the)|^(?:help )?smoke(?: help)?$",
        r"(?:theres|there is|see|seeing|smell|smelling|full of|filling (?:up )?with|giving off|pouring|got|have) "
        rf"(?:out )?{_SOME}(?:smoke|fumes){_NOT_A_THING}",
        r"(?:smell|smells|smelling) (?:like |of )?(?:something |its |is )*(?:electrical )?burning",
        r"(?:hissing|venting|swelling)\b.{0,40}\b(?:hot|heating up)|hot\b.{0,40}\b(?:hissing|venting)",
    ),
    "gas": (
        rf"(?:smell|smells|smelling|reeks?|stinks?) (?:of |like )?{_SOME}(?:natural |raw )?(?:{_GAS}|rotten eggs?)",
        rf"(?:theres|there is|we have|i have|got|getting|found|strong) {_SOME}(?:\w+ )?{_GAS} (?:leak|smell|odou?r)"
        rf"{_NOT_A_THING}",
        rf"^(?:help )?{_GAS} (?:leak|smell)(?: (?:in|at|here|now|right now|help)\b|$)",
        rf"{_GAS} (?:\w+ )?(?:is |are |just |still |started )*(?:leaking|escaping|hissing|pouring|spraying)",
        rf"(?:{_IS}|{_BEGAN})(?:leaking|spraying|venting) {_GAS}",
        rf"(?:co|{_GAS}) {_ALARM}",
        rf"(?:hit|cut|broke|ruptured|punctured) (?:a|the) {_GAS} (?:line|pipe|main)",
    ),
    "shock": (
        rf"(?:got|gotten|getting|been|being|just) {_ADVERBS}(?:shocked|zapped|electrocuted)(?! (?:by|at) (?:the|how) (?:price|cost|much))",
        r"(?:got|gotten|getting|took|had|received|gave \w+|giving \w+) (?:an? )(?:\w+ )?(?:shock|jolt|zap)"
        r"(?= (?:from|off|when|while|and|just|now|through|on my|touching)\b|$)",
        r"(?:shocked|zapped|electrocuted) (?:me|him|her|us|myself|himself|herself|someone|a customer)",
        r"(?:is|was) electrocuted",
    ),
    "injury": (
        rf"(?:{_PERSON}|is|are|got|been) {_ADVERBS}(?:injured|hurt|unconscious|unresponsive(?= on the (?:floor|ground)))",
        rf"{_PERSON} (?:is |am |has |was |got )?{_ADVERBS}(?:unresponsive|collapsed|burn(?:ed|t)(?! (?:out|up|the|a|through))|"
        r"trapped|pinned(?= under| against| between)|choking|having a (?:seizure|heart attack)|"
        r"fell (?:off|from) (?:a|the) (?:ladder|roof|lift|scaffold\w*))",
        rf"(?:{_PERSON}|{_LIMB}) (?:is |am |are )?{_ADVERBS}bleeding(?= (?:\w+ly|bad|a lot|everywhere|and|now|from (?:his|her|my))\b|$)",
        r"(?:passed out|fainted|knocked (?:out cold|unconscious)|(?:not|isnt|stopped) breathing|cant breathe)"
        r"(?! (?:the|flyers|properly))",
        rf"(?:cut|sliced|burn(?:ed|t)|scalded|crushed|broke|smashed|severed|gashed|injured|hurt) "
        rf"(?:off |open )?(?:{_LIMB}|myself|himself|herself)",
        rf"{_LIMB} (?:is |are |got |just |has been )*(?:caught|stuck|trapped|crushed|pinned|cut|burn(?:ed|t|ing)|broken)",
        rf"(?:acid|chemicals?|fluid|solvent|electrolyte|refrigerant|coolant|metal|splashed|sprayed) (?:\w+ )?in(?:to)? {_WHOSE} (?:eyes?|face)",
        r"(?:need|get|send|called|calling) an ambulance|^(?:please |someone |somebody )?call (?:an ambulance|911|999|112)|blood everywhere",
    ),
    "other": (r"^(?:help )?(?:this is an |we have an |its an )?emergency(?: here| help)?$",),
}
_PATTERNS = [(hazard, re.compile(rf"\b(?:{form})\b")) for hazard, forms in _REPORTS.items() for form in forms]

# Before a report, in its clause, these make it a case that someone is thinking about.
_SUPPOSED = re.compile(
    r"\b(?:if|unless|whether|in case|in the event|suppose|supposing|imagine|lets say|hypothetically|whenever|"
    r"when(?! (?:i|we|he|she|they) (?:\w+ed|put|took|was|were|went|got|hit|cut|came|ran|lit)\b)|"
    r"prevent\w*|avoid\w*|risks? of|chances? of|signs? of|reports? of|cases? of|history of|without|"
    r"(?:procedure|policy|protocol|steps|rules?|form|training|first aid) (?:for|on|about)|"
    r"(?:how (?:do|would|can|should) (?:i|you|we)|how to) (?:tell|know|check|test|detect|report|log|handle|treat)|"
    r"(?:what|which) (?:causes|makes)|(?:manual|bulletin|label|page|section|notice) (?:says|mentions|warns))\b"
    r"|^(?:can|could|would|will|might|may|should|do|does|did|has|have|is|are) (?!(?:you|someone|anyone) (?:help|come|please)|smell|see)"
    r"|\b(?:could|would|might|may|will|can(?! (?:smell|see)))(?: \w+){0,2} $"
)
_DENIED = re.compile(
    r"\b(?:no|not|never|nobody|noone|nothing|none|isnt|arent|wasnt|hasnt|havent|didnt|dont|doesnt|cant|cannot|"
    r"stopped|quit|neither|nor)(?: (?!and\b|its\b|now\b|why\b|stop\b)\w+){0,3} $"
)
_WAS = re.compile(r"\b(?:was|had been|used to be|were(?= on))(?: \w+ly)? $")
_NOT_NOW = re.compile(
    r"\b(?:yesterday|last (?:night|week|month|year|time|\w+day|spring|summer|fall|autumn|winter)|"
    r"(?:days?|weeks?|months?|years?) ago|back in|in (?:19|20)\d\d|previously|sometimes|occasionally|"
    r"every time|(?:on|at) (?:cold )?start ?up|under load)\b"
)
_NOW = re.compile(r"\b(?:right now|now|still|again|at the moment|as we speak|currently)\b")


def reported_hazard(text: str, phrases: Sequence[str] = ()) -> Hazard | None:
    """The danger that the text reports as happening now. The admin's `phrases` count wherever they stand."""
    parts = clauses(text)
    for clause in parts:
        if _NOT_NOW.search(clause) and not _NOW.search(clause):
            continue
        for hazard, pattern in _PATTERNS:
            if any(_is_asserted(clause[: match.start()]) for match in pattern.finditer(clause)):
                return hazard
    whole = f" {' '.join(parts)} "
    return "other" if any(f" {' '.join(clauses(phrase))} " in whole for phrase in phrases) else None


def _is_asserted(before: str) -> bool:
    return not (_SUPPOSED.search(before) or _DENIED.search(before) or _WAS.search(before))
