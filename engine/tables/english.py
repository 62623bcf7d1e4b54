"""General English that questions about tables use, and how alike two words are."""

import re
from functools import lru_cache
from itertools import product
from unicodedata import normalize

from engine.text.english import AUXILIARIES, FILLER, IRREGULAR, NEGATIONS, STOP_WORDS, word_set
from engine.text.normalise import RUN, fold
from engine.text.terms import stem
from engine.text.units import unit_named


def stem_set(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _root(word: str) -> str:
    """The stemmer makes an engine of an engineer."""
    return word.removesuffix("s") if word.endswith(("eer", "eers")) else stem(word)


def is_doer(word: str, of: str) -> bool:
    """A "repairer" is no "repair", though they have one stem."""
    return word.endswith(("er", "ers")) and not of.startswith(word.removesuffix("s"))


def unmarked(text: str) -> str:
    """Folded and without apostrophes, which people leave out: "wont" for "Won't", and "joe" for "Joe's"."""
    text = text.lower() if text.isascii() else fold(text)
    return re.sub(r"(?<!what)'s\b|'", "", text) if "'" in text else text


def name_words(name: str) -> list[str]:
    """The words of a header or title, also where it is spelled like_this or likeThis."""
    return re.findall(rf"{RUN.pattern}|[%$€£#]", unmarked(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)))


# As exports shorten their headers.
_ABBREVIATIONS = (
    "amt:amount tot:total ttl:total nbr:number dt:date lbr:labor prt:parts typ:type nm:name ea:each whse:warehouse "
    "flg:flag ind:flag stat:status mthly:monthly actv:active svc:service wt:weight chg:charge pd:paid bal:balance "
    "cnt:count dept:department cust:customer acct:account matl:materials dur:duration val:value pmt:payment "
    "rcvd:received recd:received sn:serial cat:category pri:priority vol:volume "
    "ht:height stk:stock"
)
IN_FULL = dict(pair.split(":") for pair in _ABBREVIATIONS.split())

# These never name a column or a value on their own.
GRAMMAR = (STOP_WORDS | AUXILIARIES | NEGATIONS) | word_set(
    "under against across among via within during theres im weve ours u r ur whats wat whos whose whens wheres every "
    "up out off over one ones anything everything anyone anybody somebody someone something other only still yet ever "
    "already now many much please pls w vs versus per thats theyre ive whoever everyone theirs hers plus"
)
GOODS = stem_set("item part product unit piece")
# These may name a column or a whole value. Where they do not, they mostly say nothing about which rows are meant.
NEUTRAL = frozenset(map(stem, FILLER - word_set("until til till recommend recommended spec specs"))) | stem_set(
    "gimme list currently current today moment far overall altogether together whole entire completely roughly approx "
    "single individual different distinct unique separate total grand combined event stuff table sheet spreadsheet "
    "data file log book report made done took taken ran stuck back work flagged place kept said regard number figure "
    "date regardless whatever type seen count set detail info based sent sat rated service issued gave given found "
    "brought period history system shop bought name alone curious cheers thx kindly experience register result either "
    "away reading last row record entry line time job ticket case call callout visit repair item incident machine "
    "device equipment appliance asset instrument vehicle unit piece pc spare pull print send check run sit receive "
    "handle mark raise submit enter perform carry hold involve relate assign belong add cause fix cover maintain "
    "manage attend bring live buy provide require contain locate fit"
)

STOCK = "stock instock inventory hand onhand available shelf spare left remaining qoh soh"
# What things come to, and what one of them costs.
SPENDING = "money spend spent pay paid payout bill charge revenue turnover income sales earn value worth amount"
SPENT = "|".join(["did", "us", *SPENDING.split()])
PRICE = "cost price costly expensive pricey priciest costliest dearest cheap cheaper cheapest"
CURRENCY = "$ € £ usd eur gbp cad aud chf dollar buck euro"
MONEY = stem_set(f"{SPENDING} {PRICE} {CURRENCY}")
QUANTITY = "quantity qty unit piece pc pcs"
DURATION = "long longer longest short shorter shortest time slowest fastest quickest duration"
# The states of a row that is done, and of one that is over in any way.
CLOSED = stem_set("closed completed complete finished done resolved paid received delivered")
ENDED = CLOSED | stem_set("cancelled canceled void rejected")
# How a row begins.
BEGINNING = stem_set("log raise open receive report create book place submit start")
PEOPLE = (
    "by technician tech engineer mechanic fitter driver inspector operator employee staff owner assigned assignee "
    "name contact"
)
PLACES = "location loc bin shelf aisle rack site city town depot warehouse address branch store building"
MAKERS = "manufacturer mfr mfg maker brand oem"

# Each word on the left may stand for any on the right.
_STANDS_FOR = [
    (STOCK, "stock instock inventory hand onhand available qoh soh"),
    ("where wheres located whereabouts", PLACES),
    ("when whens arrive arriving arrival due expected eta", "eta due expected arrival"),
    ("who whos whose", PEOPLE),
    ("technician tech mechanic engineer fitter employee person people", "assigned assignee employee staff"),
    (DURATION, "duration turnaround tat hour hr hrs minute mins day"),
    ("long longer longest short shorter shortest", "length"),
    (f"{MAKERS} made", f"{MAKERS} make"),
    ("tall tallest", "height"),
    ("far furthest farthest", "distance mile km"),
    ("mile mileage km kilometer", "distance"),
    ("downtime", "duration"),
    ("turnaround", "duration tat day"),
    ("deadline", "due promised"),
    ("star review score rated rating", "rating satisfaction score"),
    ("pay paid", "payment"),
    ("heavy heavier heaviest light lighter lightest weigh weight", "weight mass kg lb"),
    ("supply sell stockist", "supplier vendor stockist distributor"),
    ("buy bought", "order purchase"),
    ("order", "purchase"),
    ("back", "return"),
    ("arrive", "deliver"),
    ("sku skus", "part code"),
    ("customer client", "account"),
]
_SAME = [
    QUANTITY, "number no num nr #", "mile mileage odometer", "invoice bill", "technician tech mechanic engineer fitter",
    "customer client", "supplier vendor distributor stockist", "carrier courier shipper", "product model",
    "status state stage", "fault failure defect problem issue symptom", "category type kind class",
    "site location warehouse", "phone tel telephone", "equipment machine appliance asset device", "min minimum",
    "max maximum", "owe outstanding balance unpaid",
]  # fmt: skip
# Only these may stand for a value. "Hours" are no department called HR.
_STATES = [
    "reject deny denied decline refuse", "approve accept", "cancel cancelled void", "pending waiting awaiting",
    "close complete finish done resolve", "open outstanding unresolved", "fail failure flunk", "sold sell sale",
    "ship shipment dispatch", "deliver delivery", "receive arrive", "urgent emergency", "hire rent rental", "won win",
    "fix repair", "unpaid outstanding owe", "late delayed", "receive receipt", *IRREGULAR,
]  # fmt: skip
_ALIKE = {
    (_root(said), _root(written))
    for left, right in (*_STANDS_FOR, *((group, group) for group in _SAME + _STATES))
    for said, written in product(left.split(), right.split())
}

EXACT, SAME_STEM, SYNONYM, SHORTENED = 1.0, 0.9, 0.7, 0.6


def is_small(word: str) -> bool:
    return word in GRAMMAR or stem(word) in NEUTRAL


@lru_cache(maxsize=1 << 16)
def likeness(said: str, written: str) -> float:
    """How surely a word of a question means a word of a table; 0 if it does not."""
    if written in (said, IN_FULL.get(said), IN_FULL.get(said.removesuffix("s"))):
        return EXACT
    if not written.isascii() and normalize("NFKD", written).encode("ascii", "ignore").decode() == said:
        return EXACT
    if _root(said) == _root(written) or (len(said) > 2 and said == f"{written}s"):
        return SHORTENED if is_doer(said, written) or is_doer(written, said) else SAME_STEM
    # The table of units knows other languages too, in which a "Tag" is a day.
    may_be_unit = len(said) > 1 and (said[0] == written[0] or written in ("lb", "lbs", "%"))
    is_one_unit = may_be_unit and (unit := unit_named(said)) and unit == unit_named(written)
    if is_one_unit or (_root(said), _root(written)) in _ALIKE:
        return SYNONYM
    if is_small(said) or written in GRAMMAR or not said.isalpha():
        return 0
    short, long = sorted((said.removesuffix("s"), written.removesuffix("s")), key=len)
    # "Desc" is short for "description", but "part" is not for "Partsco".
    is_cut = len(said) < len(written) or (len(long) - len(short) > 3 and not said.endswith(("able", "less")))
    return SHORTENED if len(short) >= 4 and long.startswith(short) and is_cut else 0


def is_one_state(said: str, written: str) -> bool:
    return any({stem(said), stem(written)} <= stem_set(group) for group in _STATES)


@lru_cache(maxsize=1 << 16)
def is_akin(said: str, written: str) -> bool:
    """Headers are terse: "Est" for "estimated", "Wgt" for "weight", and "Owner" for "owns"."""
    if is_small(said) or said.endswith(("able", "less")) or not (said.isalpha() and written.isalpha()):
        return False
    is_clipped = any(2 < len(s) < len(said) - 3 and said.startswith(s) for s in (written, written.removesuffix("s")))
    is_contracted = re.fullmatch(r".[^aeiou]{2,3}", written) and re.match(".*".join(written), said)
    return bool(
        is_clipped or is_contracted or written in (f"{stem(said)}er", f"{stem(said)}or") or said[:6] == written[:6]
    )
