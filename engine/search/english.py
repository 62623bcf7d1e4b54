"""General English that search needs to know. No trade's words belong here."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    do does doing each for from had has have having he her here him his how i if in into is it its just ll m me my
    of on or our re s shall she should so some such t than that the their them then there these they this those to
    too us ve very was we were what when where which while who whom why will with would you your"""
)

_BRITISH = (
    (re.compile(r"(?<=[a-z]{3})our(s|ed|ing)?$"), r"or\1"),
    (re.compile(r"(?<=[a-z]{2}[tb])re(s?)$"), r"er\1"),
    (re.compile(r"(?<=[a-z]{4})is(e|es|ed|ing|ation)$"), r"iz\1"),
    (re.compile(r"^tyre"), "tire"),
    (re.compile(r"^grey"), "gray"),
)


def american(word: str) -> str:
    for british, spelling in _BRITISH:
        word = british.sub(spelling, word)
    return word
