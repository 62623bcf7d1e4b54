"""How English marks a question, a correction or a continuation. No word here belongs to a trade."""

import re

from engine.text.normalise import words

_FILLER = frozenset(
    words("""a about actually after again ah all also am an and another any are as at bad be been being but by can could
    d did do does for from get gets go goes got had has have he her here hers hey hi him his hm hmm how i if in instead
    is it its just k kk ll m me mean meant model much my next no nope not now of off oh ok okay on one ones oops or
    other our out please pls plz re s same says she should so sorry sry t than thank thanks that thats the their them
    then there these they thing this those though thx to too u uh um up us ve version wait was we were what whats when
    where which who whoops why will with would wrong yeah yep yes you your""")
)
_CONTINUES = re.compile(
    r"^\W*(?:(?:ok|okay|k|kk|thanks|thx|cool|great|right|so)\W+)*"
    r"(?:(?:and\W+)?(?:what|how|wat) ?a?bout|and|&|also|same(?: \w+)? (?:for|on|with|but)|what if|now for)\b",
    re.IGNORECASE,
)
_CORRECTS = re.compile(
    r"\b(?:actually|sorry|sry|oops|whoops|my (?:bad|mistake)|i meant?|typo|correction|scratch that|make that|instead"
    r"|misread|mistyped)\b|^\W*(?:no|nope|wait|not)\b",
    re.IGNORECASE,
)
_STATES = re.compile(
    r"^\W*(?:\w+\W+)?(?:it'?s|it is|it was|it came|that'?s|that is|this is|this one|they'?re|from|off|on an?|on the"
    r"|i think|looks like|should be|probably|customer says)\b",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(?:what'?s?|wat|which|where'?s?|when|why|how|who)\b"
    r"|^\W*(?:(?:and|so|ok|but|also)\W+)*(?:is|are|does|do|did|can|could|should|will|would|any|list|show|tell|check)\b",
    re.IGNORECASE,
)
_CHANGES_SUBJECT = re.compile(
    r"\b(?:different|new|another|next|separate|other) (?:job|question|topic|customer|thing|subject|unit)\b"
    r"|\bunrelated\b|\bnever ?mind\b|\bforget (?:that|it)\b",
    re.IGNORECASE,
)
_ONE_MORE = frozenset(
    words("""add check checking couple dropped extra few final forgot forgotten found last left list missed missing more
    n no number numbers out plus second serial serials skipped sn third three try two""")
)
_TELLS_APART = frozenset(
    words(
        "base basic big bigger little new newer normal old older ordinary original plain regular small smaller standard"
    )
)
_OF_SUPPLY = frozenset(words("available cost costs hand left many price shelf stock"))
_ASKS_OF_SUPPLY = re.compile(
    r"\b(?:(?:we|you) (?:got|have)|stock|available|on hand|left|price|costs?)\b", re.IGNORECASE
)
_TO_A_COLLEAGUE = re.compile(
    r"@\w|\b(?:anyone|anybody|someone|somebody|you guys|y'?all|folks|did you|have you|are you)\b", re.IGNORECASE
)
POINTS_AT_THINGS = re.compile(
    r"\b(?:those|these|them|that (?:one|part)|any(?= (?:in|on|left)\b|\s*[?,.!]|\W*$))\b", re.IGNORECASE
)
POINTS_BACK = re.compile(r"\b(?:it|its|that|this|same)\b", re.IGNORECASE)


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _FILLER]


def continues(text: str) -> bool:
    """Whether it opens like "and ..." or "what about ..."."""
    return _CONTINUES.search(text) is not None


def without_opening(text: str) -> str:
    return _CONTINUES.sub("", text).strip(" ,:")


def only_adds(content: list[str]) -> bool:
    """Whether these words say no more than "missed one" or "two more to check"."""
    return _ONE_MORE.issuperset(content)


def tells_apart(word: str) -> bool:
    """Whether the word only picks one product from its siblings, as in "the plain one"."""
    return word in _TELLS_APART


def asks_only_of_supply(text: str) -> bool:
    """Whether it asks for stock or a price and leaves out of what: "how many have we got"."""
    return _ASKS_OF_SUPPLY.search(text) is not None and _OF_SUPPLY.issuperset(content_words(text))


def corrects(text: str) -> bool:
    return _CORRECTS.search(text) is not None


def states(text: str) -> bool:
    """Whether it tells ("it's off a ...") and does not ask."""
    return _STATES.search(text) is not None and not has_question_word(text)


def has_question_word(text: str) -> bool:
    return _ASKS.search(without_opening(text)) is not None


def reads_as_question(text: str) -> bool:
    """Whether it asks something, and not of the other people in the thread."""
    asks = "?" in text or _ASKS.match(text) is not None or (continues(text) and len(words(text)) <= 6)
    return asks and _TO_A_COLLEAGUE.search(text) is None


def changes_subject(text: str) -> bool:
    return _CHANGES_SUBJECT.search(text) is not None


def agrees(text: str) -> bool:
    return (
        re.fullmatch(r"(?:\W*(?:yes|yep|yeah|confirm(?:ed)?|do it|go ahead|please))+\W*", text, re.IGNORECASE)
        is not None
    )
