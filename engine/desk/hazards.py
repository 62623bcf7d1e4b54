"""The forms in which English reports each hazard. They match a clause as `clauses` spells it."""

from typing import Literal

Hazard = Literal["fire", "smoke", "gas", "shock", "injury", "other"]

_ADVERBS = r"(?:(?:\w+ly|just|now|still|already|also|all|kind of|kinda|sort of|very|so|been) ){0,3}"
_IS = rf"(?:is|are|am|im|theyre|\w+s|keep|have) {_ADVERBS}"
_BEGAN = rf"(?:started|starting|began|begun|beginning) {_ADVERBS}(?:to )?"
_AUXILIARIES = r"(?:(?:is|are|has|have|just|still|now|keeps?|started|starting|began|to|\w+ly) ){0,4}"
_SPREADS = (
    r"(?:com(?:e|ing)|came|pour(?:ing)?|billowing|rising|shooting|flying|filling|spreading|everywhere|all over|"
    r"broken? out)"
)
_KINDS = r"strong|bad|big|huge|small|little|faint|thick|heavy|black|white|gr[ae]y"
_SOME = rf"(?:(?:an?|some|the|lots?|loads|bit|of|\w+ly|{_KINDS}) ){{0,5}}"
_THERE_IS = rf"(?:theres|there is|there are|(?:i|we) have|got|getting|see|seeing|found|started) {_SOME}"
_PERSON = (
    r"(?:i|im|ive|he|hes|she|shes|we|someones?|somebody|(?:\w*worker|colleague|customer|client|tech|technician|"
    r"mechanic|apprentice|operator|guy|man|woman|kid|child|boss|partner|helper|person|installer)s?)"
)
_LIMB = (
    rf"(?:my|his|her|their|{_PERSON}s|(?<!the )(?<!its )\w+s(?= (?:hand|finger|thumb))) (?:\w+ )?"
    r"(?:hands?|finger(?:tip)?s?|thumbs?|arms?|wrists?|legs?|foot|feet|ankles?|toes?|eyes?|face|head|hair|skin|neck)"
)
_GAS = r"(?:gas|propane|lpg|butane|ammonia|chlorine|acetylene|hydrogen|carbon monoxide)"
# In "smoke test" and "gas valve", the hazard's word only names a kind of thing.
_NOT_A_THING = (
    r"(?! (?:test|detect|alarm|sensor|machine|damage|stain|extinguish|rat(?:ed|ing)|proof|retard|resist|safety|risk|"
    r"hazard|warning|valve|line|pipe|meter|tank|cap\b|filter|pump|pressure|procedure|polic|code|check|area|break|door|"
    r"drill|rule|train|report|kit|part|repair|plug|gr[ae]y|colou?r|blanket|suppress|inspect|marshal|cert|damper))"
)
_ALARM = rf"(?:alarm|detector)s? {_AUXILIARIES}(?:going off|went off|gone off|sounding|ringing|blaring|screaming)"
# Some parts spark and burn by design.
_BY_DESIGN = r"(?<!plug )(?<!igniter )(?<!ignitor )(?<!electrode )(?<!pilot )(?<!burner )(?<!flame )(?<!light )"
_HOT = r"(?:hot(?! (?:water|air|side|gas))|heating up)"
_SWELLING = r"(?:hissing|venting|swelling|puffing up|bulging)"

_FIRE = (
    rf"(?:on fire|in flames|ablaze|(?:caught|catching) (?:on )?fire|(?:burst|went up) in(?:to)? flames?){_NOT_A_THING}",
    rf"{_THERE_IS}(?:\w+ )?(?:fire|flames(?! (?:on|at) the (?:\w+ )?burner)){_NOT_A_THING}",
    rf"(?:flames|fires?|sparks) {_AUXILIARIES}{_SPREADS}",
    r"^(?:help )?(?:\w+ )?fire (?:in|at|inside|under|behind) (?:the|our|my|bay|room)",
    r"^(?:help |fire )*(?:fire|flames)(?: help)?$",
    rf"{_BY_DESIGN}(?:{_IS}|{_BEGAN})(?:sparking|arcing|(?:throwing|shooting|spitting) (?:sparks|flames))",
    rf"{_BY_DESIGN}(?:{_IS}|{_BEGAN})(?:burning|melting)(?= (?:and|now|right now|in|inside|behind|under|up)\b|$)",
    r"(?:in|into) thermal runaway|just (?:arced|flashed over)|(?:an|got|had) arc flash(?! (?:label|suit|rating|ppe))",
    r"just ignited|(?:exploded|blew up|blown up)(?! (?:view|diagram|drawing|parts?|the|a|my|to)\b)",
    rf"(?:fire|smoke) {_ALARM}",
)
_SMOKE = (
    r"(?<!^)(?<!\bthe )(?<!\ba )(?<!\bfor )(?<!\bof )(?<!\babout )(?<!\bon )(?:smoking|smokin|smou?ldering)"
    rf"{_NOT_A_THING}(?! (?:a (?:cig|pipe)|cig|weed|allowed|permitted|gun|hot deal|outside|meat))",
    rf"^smoking (?:right )?now|{_BEGAN}smoke",
    rf"(?:smokes?|fumes) {_AUXILIARIES}{_SPREADS}",
    rf"^(?:help )?{_SOME}smoke (?:from|out of|in the)|^(?:help )?smoke(?: help)?$",
    rf"(?:{_THERE_IS}|(?:smell|smelling|full of|fill(?:ing|ed) (?:up )?with|(?:giving|putting|pouring) \w+|making) "
    rf"{_SOME})"
    rf"(?:smoke|fumes){_NOT_A_THING}",
    r"(?:smell|smells|smelling) (?:like |of )?(?:somethings? |its |is |electrical )*burning",
    rf"{_SWELLING}\b.{{0,40}}\b{_HOT}|{_HOT}\b.{{0,40}}\b{_SWELLING}|{_SWELLING} and {_SWELLING}",
    rf"(?:batter(?:y|ies)|cells?|packs?|capacitors?) {_AUXILIARIES}(?:hissing|venting|popping|crackling)",
)
_GAS_LEAK = (
    rf"(?:smell|smells|smelling|reeks?|stinks?) (?:of |like )?{_SOME}(?:natural |raw )?(?:{_GAS}|rotten eggs?)",
    rf"(?:{_THERE_IS}|strong )(?:\w+ )?{_GAS} (?:leak|smell|odou?r){_NOT_A_THING}",
    rf"^(?:help )?{_SOME}{_GAS} (?:leak|smell)(?: (?:in|at|here|now|right now|help)\b|$)",
    rf"{_GAS} (?:(?:line|pipe|valve|tank|bottle|cylinder|hose|meter) )?(?:is |just |still |started )*"
    r"(?:leaking|escaping|hissing|pouring|spraying)",
    rf"(?:{_IS}|{_BEGAN})(?:leaking|spraying|venting) {_GAS}",
    r"(?:fuel|petrol|gasoline) (?:is )?(?:pouring|spraying|gushing|all over)",
    rf"(?:co|{_GAS}) {_ALARM}",
    rf"(?:hit|cut|broke|ruptured|punctured|drilled into|nicked) (?:a|the) {_GAS} (?:line|pipe|main)",
)
_SHOCK = (
    rf"(?:got|gotten|getting|been|being|just) {_ADVERBS}(?:shocked|zapped)(?! (?:by|at) (?:how|the (?:price|cost)))",
    # A "shock" is also a part, which people get from suppliers.
    r"(?:got|gotten|getting|took|had|received|g[ai]v(?:e|ing) \w+) an? (?:(?:electric|electrical|nasty|\d+ ?v) shock|"
    r"(?:bad |big |small |little )?(?:shock|jolt|zap)"
    r"(?= (?:from|off|when|while|and|just|now|through|touching)\b|$)(?! from \w+ (?:supplier|warehouse|dealer)))",
    r"(?:shocked|zapped) (?:me|him|her|us|myself|himself|herself|someone|a customer)",
    r"electrocuted|after (?:a|the|that) (?:electric )?shock(?= from| off|$)|(?:shocking|zapping) (?:me|him|her|people)",
)
_INJURY = (
    rf"(?:{_PERSON}|is|are|got|been) {_ADVERBS}(?:injured|hurt(?! (?:the|it|anything)\b)|unconscious)",
    rf"{_PERSON} (?:is |am |has |was |got )?{_ADVERBS}(?:unresponsive|collapsed|trapped|choking|passed out(?! the)|"
    r"burn(?:ed|t)(?! (?:out|up|the|a|through)\b)|pinned(?= under| against| between)|(?:not|isnt|stopped) breathing|"
    r"having a (?:seizure|heart attack)|fell (?:off|from) (?:a|the) (?:ladder|roof|lift|scaffold\w*))",
    rf"(?:{_PERSON}|{_LIMB}) (?:is |am |are )?{_ADVERBS}bleeding"
    r"(?= (?:\w+ly|bad|a lot|everywhere|and|now|from (?:his|her|my))\b|$)",
    r"(?:fainted|knocked (?:out cold|unconscious)|cant breathe|blood everywhere|(?:cant|wont) stop (?:the )?bleeding)",
    rf"(?:{_PERSON} (?:\w+ ){{0,5}}and (?:is |hes |shes |im )?|(?:hes|shes) )"
    r"(?:bleeding$|(?:not|isnt) (?:responding|moving))",
    rf"{_PERSON} (?:just )?(?:got|was|been) (?:hit|struck|run over|crushed) by|(?:man|person|worker) down",
    rf"{_PERSON} (?:\w+ ){{0,2}}(?:dizzy|lightheaded|light headed)|losing (?:\w+ ){{0,3}}blood|having chest pains?",
    rf"(?:(?:fell|dropped|landed) (?:\w+ ){{0,2}}on|(?:ran|rolled|drove) over|(?:went|shot) (?:through|into)) "
    rf"{_LIMB}",
    r"(?:cut|sliced|burn(?:ed|t)|scalded|crushed|broke|smashed|severed|gashed|hit(?= \w+ head)|injured|hurt) "
    rf"(?:off |open )?(?:{_LIMB}|myself|himself|herself)",
    rf"{_LIMB} (?:is |are |got |just |has been )*(?:caught|stuck|trapped|crushed|pinned|cut|burn(?:ed|t|ing)|broken)",
    r"(?:acid|chemicals?|fluid|solvent|electrolyte|refrigerant|coolant|metal|splashed|sprayed) (?:\w+ )?in(?:to)? "
    r"(?:my|his|her|their|\w+s) (?:eyes?|face)",
    r"(?:need|get|send|called|calling) an ambulance|^(?:please |some\w+ )?call (?:an ambulance|911|999|112)",
)

REPORTS: dict[Hazard, tuple[str, ...]] = {
    "fire": _FIRE,
    "smoke": _SMOKE,
    "gas": _GAS_LEAK,
    "shock": _SHOCK,
    "injury": _INJURY,
    "other": (r"^(?:help )?(?:(?:this is|we have|its) an )?(?:medical )?emergency(?: here| help)?$",),
}
