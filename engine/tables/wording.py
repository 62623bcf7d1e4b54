"""What a question says before any table is looked at: its words, what it asks for, its limits and its dates."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from engine.answer.query import Test
from engine.answer.request import Request
from engine.search.view import View
from engine.tables.cells import measure
from engine.tables.english import GRAMMAR, unmarked
from engine.tables.periods import Stretch, stretches
from engine.text.english import COUNTS, MONTH, NEGATIONS, number_of
from engine.text.terms import TOKEN

_TOKEN = re.compile(rf"\d+(?:,\d{{3}})+(?:\.\d+)?|{TOKEN.pattern}|[$€£%#×&]|(?<= )[+*](?= )")
_CLAUSE_END = re.compile(r"[,;:?!]\s|\.\s|\s-\s")
MILLION = 1e6
_AMOUNT = r"[$€£]? ?(?:-?\d+(?:,\d{3})*(?:\.\d+)?(?:[km]\b)?|(?:zero|one|an?(?= (?:hour|day|week|month|year)))\b)"
_AMOUNT += r"(?![\d-]|\.\d)"
_MORE = "more|(?:great|high|bigg|larg|long|heavi|f[au]rth|slow|dear)er"
_LESS = "less|(?:few|low|small|short|light|cheap|fast|quick)er"
_UNIT = r"(?: ?[a-z%]+(?:[ -][a-z]+)?)?"
_TESTS: dict[Test, str] = {
    ">=": r"at least|no less than|not less than|>=|≥",
    "<=": r"at most|no more than|not more than|not over|up to|within|inside|max|<=|≤",
    ">": rf"over|above|exceed(?:s|ed|ing)?|(?:{_MORE}) than|>",
    "<": rf"under|below|(?:{_LESS}) than|<",
    "is": r"exactly|equal to|=",
}
_LIMITS: list[tuple[re.Pattern[str], tuple[Test, ...]]] = [
    (re.compile(rf"\b(?:between|from) ({_AMOUNT}) ?(?:and|to) ({_AMOUNT})"), (">=", "<=")),
    (re.compile(r"(?<= )([$€£]?\d{1,3}) to ([$€£]?\d{1,3})\b"), (">=", "<=")),
    *((re.compile(rf"(?<![a-z])(?:{words}) ?({_AMOUNT})"), (test,)) for test, words in _TESTS.items()),
    (
        re.compile(rf"(?<![\w-])({_AMOUNT})(?:\+| plus\b|{_UNIT} (?:or|and) (?:{_MORE}|over|above|up|better)\b)"),
        (">=",),
    ),
    (re.compile(rf"(?<![\w-])({_AMOUNT}){_UNIT} (?:or|and) (?:{_LESS}|under|below)\b"), ("<=",)),
    (re.compile(r"(?<![\w.-])(\d+(?:\.\d+)?)(?:kg|lbs?|mm|km|kw|hp|ft|[gt]b)\b"), ("is",)),
]
# Other ways to write a negation, a number or a period.
_PLAINER: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"leav\w* out|not (?:counting|including)|other than|apart from|aside from|excl|w/o"
    r"|(?:(?<=all )|(?<=thing )|(?<=one )|(?<=body )|(?<=where ))but"
    r"|^(?:now |and )?(?:drop|skip|omit|remove|take out|filter out)(?= the)": "except",
    r"(?:still|yet|needs?|waiting) to be|yet to": "not",
    r"^(unique|distinct|different)": r"how many \1",
    r"(?:go|goes|going|sell|sells|retails?) for(?=\W*$)": "cost",
    r"turn\w* down": "rejected",
    r"(?<=er|re|ss) then(?= [$€£\d]| an?\b| half)": " than",
    r"(?<!many )(?<!much )(more|less|fewer) ((?:[a-z]+ ){1,2})than": r"\2\1 than",
    r"(?<=than |east )once": "1 times",
    r"(?<=than |east )twice": "2 times",
    r"half(?: an?)?(?= hour| day)": "0.5",
    r"an? grand": "1k",
    r"(\d+(?:\.\d+)?) ?(?:grand|thousand)": r"\1k",
    r"(\d+(?:\.\d+)?) ?million": lambda said: f"{float(said[1]) * MILLION:.0f}",
    rf"(\d\d?)(?:st|nd|rd|th)? (to|and)(?: the)?(?= \d\d?\w* (?:of )?({MONTH}))": r"\1 \3 \2",
    r"pre[ -](?=\d{4})": "before ",
    r"(?:(?:over|more than)(?= \d+ \w+ old)|older than) (\d+ [dwmy]\w+)(?: old)?": r"before the last \1",
    r"(?:in |on |from |(?=\d{4} ))(\S+(?: 20\d\d)?) (?:or|and) (?:later|after|newer)(?!\s*\w)": r"since \1",
    r"(?:in |on |(?=\d{4} ))(\S+(?: 20\d\d)?) (?:or|and) (?:earlier|before|older)(?!\s*\w)": r"until \1",
    r"id(?= like| love| appreciate)": "i",
    r"(?:last|final) quarter(?= of)": "q4",
}
_CUES = {
    "percent": r"(?:what|wat|which) (?:%|percent(?:age)?|share|fraction|proportion|portion)|percent(?:age)?|pct|% of"
    r"|(?:share|proportion|fraction) of|(?<!\d )%",
    "rate": r"rates?|ratio",
    "average": r"average[ds]?|avg|typical(?:ly)?|(?:(?<=the )|(?<=whats )|^)mean",
    "median": r"median",
    "count": r"how ma?ny|howmany|(?:(?<=the )|(?<=total )|(?<=average )|(?<=avg )|(?<=est )|(?<=: )|^)"
    r"(?:number|num|no\.?|#) of|count(?:ing)?|tally|^#",
    "sum": r"totals?|totall?ed|sum(?:med)?|add(?:s|ed)?(?: th[eo]se| them| it| that)? up|all up|altogether|combined"
    r"|comes? to|in all$",
    "much": r"how (?:much|long|far)",
    "newest": r"latest|newest|most recent(?:ly)?|youngest|last(?! \w+ed (?:in|on|before|after|since|over)\b)",
    "oldest": r"oldest|earliest|first(?! time)|soonest",
    "highest": r"most(?: common| frequent| often| popular)?|highest|biggest|largest|greatest|max(?:imum)?|top"
    r"|longest|heaviest|priciest|costliest|dearest|tallest|f[au]rthest"
    r"|slowest|busiest|commonest|(?<=has |had |did )more(?!.* than)|more(?=[^,]*,.* or | \w+ \w+ or )(?!.* than)",
    "best": r"best",
    "worst": r"worst",
    "lowest": r"least(?: common| often)?|fewest|lowest|smallest"
    r"|(?<!to )(?<!below )(?<!under )(?<!\d )min(?:imum)?|bottom|shortest"
    r"|lightest|cheapest|quickest|fastest|quietest|rarest",
    "group": r"per|by|(?:for |in )?each|(?:break|broken)(?: it| that| th\w+)? ?down(?: by| of)?|split|grouped by",
    "none": r"out of stock|(?:sold|run|ran|running|all|totally|completely|we|(?:were|are)(?! out of [a-z])) out(?: of)?"
    r"|none|zero|nothing|stock ?outs?|out of$|out of(?= (?:right now|now|at the moment|today))",
    "low": r"low(?: on)?|(?:re-?order|restock)(?:ing|ed)?(?! (?:l|p|q))",
    "overdue": r"overdue|past due|expired|out of date|lapsed",
    "late": r"late",
    "early": r"early",
    "on time": r"on time|on schedule",
    "same day": r"same day",
    "after": r"after|past|later than",
    "on or before": r"on or before|no later than",
    "before": r"before|earlier than|ahead of",
    "difference": r"(?:difference|gap)(?: between)?|profit|margin|markup|variance|overrun|overspend|shortfall"
    r"|(?<=many |much )(?:more|fewer|less|higher|lower|longer)(?=.* than)",
    "unended": r"still out|outstanding|ongoing|open|backlog|pending|active|un(?:finished|resolved|paid)|owe[ds]?|owing",
    "met": r"meets?|met|hit|kept|within|inside",
    "missed": r"miss(?:es|ed)?|breach(?:es|ed)?|broke|blew",
    "below": rf"(?:at or )?(?:below|under)|(?:{_LESS}) than",
    "above": rf"(?:at or )?(?:above|over)|(?:{_MORE}) than|exceed(?:s|ed)?",
    "list": r"list|all|every|which|show|gimme|give me|who|whos|any|anything|everything|what|whats|wat|pull up",
}
_CUE_PATTERNS = {name: re.compile(rf"(?<![\w-])(?:{words})(?![\w-])") for name, words in _CUES.items()}
# A message's everyday words come mended, but these may not.
_LONG_CUES = "average highest cheapest biggest percent percentage different overdue earliest quarter january february"
_LONG_CUES += " august september october november december"
# The cues that ask for a figure over many rows.
TOTALS = ("count", "sum", "much", "average", "median", "percent")
RANKS = ("highest", "lowest", "best", "worst", "newest", "oldest")
LONGEST_QUESTION = 60


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    clause: int
    product: str | None = None


@dataclass(frozen=True)
class Limit:
    """A comparison with a number. `places` are its tokens."""

    places: range
    tests: tuple[tuple[Test, float], ...]
    is_money: bool


@dataclass(frozen=True)
class Wording:
    text: str
    tokens: tuple[Token, ...]
    products: tuple[str, ...]
    cues: tuple[tuple[str, range], ...]
    limits: tuple[Limit, ...]
    periods: tuple[tuple[Stretch, range], ...]
    # Words that were typed with a capital amid small letters, as the "IT" of "laptops in IT".
    names: frozenset[str]

    @property
    def plurals(self) -> list[int]:
        return [place for place, token in enumerate(self.tokens) if token.text[-1] == "s" and token.text not in GRAMMAR]

    @cached_property
    def fixed(self) -> set[int]:
        """The places of its limits and periods."""
        return {place for span in (*(x.places for x in self.limits), *(s for _, s in self.periods)) for place in span}

    @cached_property
    def denials(self) -> list[int]:
        """The "no" of "no of jobs" and of "no more than 2" denies nothing."""
        taken = self.fixed.union(*self.cued("count", "on or before"))
        return [place for place in self.places(*NEGATIONS) if place not in taken]

    def word(self, place: int) -> str:
        return self.tokens[place].text if 0 <= place < len(self.tokens) else ""

    def places(self, *words: str) -> list[int]:
        return [place for place, token in enumerate(self.tokens) if token.text in words]

    def cued(self, *names: str) -> list[range]:
        return [span for name, span in self.cues if name in names]

    def says(self, pattern: str) -> bool:
        return re.search(rf"\b(?:{pattern})\b(?!-\d)", self.text) is not None


def wordings(question: Request, view: View) -> list[Wording]:
    """With number words as digits, and as typed, since "Four Oaks" is a name."""
    typed = read_wording(question, view)
    if len(typed.tokens) > LONGEST_QUESTION:
        return []
    digits = re.sub(r"\ba (?=10{2,}\b)", "", alpha2digit(typed.text, "en", threshold=2))
    if digits == typed.text:
        return [typed]
    return [replace(read_wording(Request(digits, question.products), view), names=typed.names), typed]


def read_wording(question: Request, view: View) -> Wording:
    text = " ".join(unmarked(question.text).split())
    for words, plainer in _PLAINER.items():
        text = re.sub(rf"\b(?:{words})\b", plainer, text)
    for word in (word for word in re.findall(r"\b[a-z]{5,}\b", text) if not view.knows_word(word)):
        slipped = (meant for meant in _LONG_CUES.split() if len(word) <= len(meant) and OSA.distance(word, meant) == 1)
        text = text.replace(word, next(slipped, word))
    tokens = _tokens(text, view)

    def places(start: int, end: int) -> range:
        inside = [place for place, token in enumerate(tokens) if start <= token.start < end]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    taken = {place for place, token in enumerate(tokens) if token.product}

    def take(span: range) -> bool:
        free = bool(span) and taken.isdisjoint(span)
        taken.update(span if free else ())
        return free

    limits = [
        Limit(span, tuple(zip(tests, map(amount, match.groups()), strict=True)), bool(re.search("[$€£]", match[0])))
        for pattern, tests in _LIMITS
        for match in pattern.finditer(text)
        if not re.fullmatch(r"(between|from|up to) 20\d\d( \w+ 20\d\d)?", match[0])
        and take(span := places(*match.span()))
    ]
    periods = [(each, span) for each in stretches(text) if take(span := places(each.start, each.end))]
    cues = [
        (name, span)
        for name, pattern in _CUE_PATTERNS.items()
        for match in pattern.finditer(text.rstrip("?!. "))
        if (span := places(*match.span())) and (name == "list" or take(span))
    ]
    products = tuple(dict.fromkeys(token.product for token in tokens if token.product)) or question.products
    names = frozenset(map(str.lower, re.findall(r"(?<=[a-z] )(?!I\b)[A-Z]\w*", question.text)))
    return Wording(text, tuple(tokens), products, tuple(cues), tuple(limits), tuple(periods), names)


def amount(text: str) -> float:
    text = text.strip("$€£ ")
    if text in ("a", "an", *COUNTS):
        return number_of(text) or 1
    read = measure(text)
    return read[0] * {"k": 1e3, "m": MILLION}.get(read[1], 1) if read else 0


def _tokens(text: str, view: View) -> list[Token]:
    """A product's name is one token, however many words it has."""
    mentions = view.products.mentions(text)
    found = [(mention.start, text[mention.start : mention.end], mention.product) for mention in mentions]
    plain: list[tuple[int, str, str | None]] = []
    for match in _TOKEN.finditer(text):
        if not any(mention.start < match.end() and match.start() < mention.end for mention in mentions):
            parts = r"[^-/_.]+" if not re.search(r"\d", match[0]) else r".+"
            plain += [(match.start() + part.start(), part[0], None) for part in re.finditer(parts, match[0])]
    ends = [match.start() for match in _CLAUSE_END.finditer(text)]
    ordered = sorted([*found, *plain], key=lambda token: token[0])
    return [Token(word, start, sum(end < start for end in ends), product) for start, word, product in ordered]
