"""General English that questions about tables use, and how alike two words are."""

import re
from functools import lru_cache

from engine.search import terms
from engine.text.normalise import fold

stem = lru_cache(maxsize=1 << 16)(terms.stem)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def stem_set(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def name_words(name: str) -> list[str]:
    """The words of a header or title, also where it is spelled like_this or likeThis."""
    return re.findall(r"[^\W\d_]+|\d+|[%$€£#]", fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)))


PREPOSITIONS = word_set("at by for from in into of on to under with against across among about via within during")
VERBS_TO_BE = word_set("is are was were be been being got get gets have has had came come ended end went")
NEGATIONS = word_set(
    "no not non never without except excluding exclude besides isnt arent wasnt werent hasnt havent hadnt dont "
    "doesnt didnt cant cannot wont shouldnt aint missing lacking neither nor ignoring ignore minus"
)
# These never name a column or a value on their own.
GRAMMAR = (PREPOSITIONS | VERBS_TO_BE | NEGATIONS) | word_set(
    "a an the and or but if so as than then that this these those there theres here it its i im me my we weve us our "
    "ours you u ur your they them their he she him his her do does did doing can could would should shud will shall "
    "what whats wat which who whos whose whom when whens where wheres how hows why all any every each both some up "
    "out off over one ones anything everything anyone anybody somebody someone something other too also just only "
    "still yet ever already now many much please pls plz w s vs versus per thats theyre ive"
)
# These may name a column or a whole value. Where they do not, they say nothing about which rows are meant.
NEUTRAL = stem_set(
    "hey hi ok okay thanks thx quick question q tell show give gimme list pull print send find look check see know "
    "need want wanna like let lemme currently current right today moment far overall altogether together whole entire "
    "totally completely really actually exactly roughly approx again single individual different distinct unique "
    "separate total grand combined record row entry line item case job ticket call event thing stuff table sheet "
    "spreadsheet data file filed log logged book booked report put made make done take took taken run ran use "
    "go going gone sit sitting stuck come coming back receive handle work worked mark marked flagged listed raise "
    "submit enter place perform carry carried keep kept hold mean say said involve relate regard assign belong "
    "time number amount figure worth ytd date regardless whatever kind type happen occur saw seen add count "
    "set spare piece unit pc detail info full waiting rack clock burn eat ate lose lost cause due based "
    "sent sat rated callout visit repair fix fixed service serviced attend issued gave given found brought bring "
    "accumulate incur generate average period history book system shop stand"
)

STOCK = "stock instock inventory hand onhand available shelf spare left remaining balance qoh soh"
MONEY = "$ € £ usd eur gbp cad aud chf dollar buck euro money spend spent pay paid payout bill charge cost expensive"
QUANTITY = "quantity qty unit piece pc pcs"
PLACE = "location loc bin shelf aisle rack site city depot warehouse position place address bay room"

# Each word on the left may stand for any on the right.
_STANDS_FOR = [
    (STOCK, "stock instock inventory hand onhand available qoh soh"),
    (QUANTITY, QUANTITY),
    ("cost costly pricey priciest dearest cheap cheaper cheapest expensive", "cost price"),
    ("where wheres located location city town whereabouts", PLACE),
    ("when whens arrive arriving arrival due expected eta", "eta due expected arrival"),
    ("who whos", "by technician tech engineer owner assignee name contact"),
    (
        "long longer longest short shorter shortest time slowest fastest quickest",
        "duration hour minute day length",
    ),
    ("heavy heavier heaviest light lighter lightest weigh", "weight mass kg lb"),
]
_SAME = [
    "hour hr hrs h", "minute min mins", "number no num nr #", "amount amt", "percent pct %", "kilometer km",
    "mile mi", "kilogram kg kilo", "pound lb lbs", "year yr yrs", "week wk wks", "technician tech mechanic engineer",
    "customer client cust", "supplier vendor", "carrier courier shipper", "product model", "status state",
    "fault failure defect problem issue symptom", "category type kind class", "department dept", "site location",
    "reject deny denied decline refuse", "approve accept", "cancel cancelled void", "pending waiting awaiting",
    "close complete finish done resolve", "open outstanding unresolved", "held hold", "fail failure flunk",
    "sold sell sale", "paid pay", "sent send", "built build", "broken broke break", "bought buy purchase",
    "ship shipment dispatch", "deliver delivery", "inspect inspection", "phone tel telephone", "urgent emergency",
]  # fmt: skip
_ALIKE = [(stem_set(left), stem_set(right)) for left, right in [*_STANDS_FOR, *((group, group) for group in _SAME)]]

EXACT, SAME_STEM, SYNONYM, SHORTENED = 1.0, 0.9, 0.7, 0.6


@lru_cache(maxsize=1 << 16)
def likeness(said: str, written: str) -> float:
    """How surely a word of a question means a word of a table; 0 if it does not."""
    if said == written:
        return EXACT
    if stem(said) == stem(written):
        return SAME_STEM
    if any(stem(said) in left and stem(written) in right for left, right in _ALIKE):
        return SYNONYM
    if said in GRAMMAR or written in GRAMMAR or stem(said) in NEUTRAL or not said.isalpha():
        return 0
    short, long = sorted((said.removesuffix("s"), written.removesuffix("s")), key=len)
    return SHORTENED if len(short) >= 4 and long.startswith(short) else 0
