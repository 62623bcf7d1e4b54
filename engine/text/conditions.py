"""The words that decide when, and which way, a value holds. With other such words, an equal figure is another fact."""

import re

from engine.text.normalise import fold

_MEANINGS = {
    "over": r"above|over|(?:more|greater|higher|longer) than|at least|min|minimum|or more|[>≥]",
    "under": r"below|under|(?:less|lower|fewer|shorter) than|at most|up to|max|maximum|or less|[<≤]",
    "not": r"no|not|never|cannot|without|\w+n't",
    "further": r"further|additional|another|extra|plus",
    "warm": r"warm|hot",
    "anticlockwise": r"(?:anti|counter)[ -]?clockwise",
}
_ALONE = "cold wet dry new used front rear left right upper lower inner outer before after loaded unloaded clockwise"
_PATTERNS = [*_MEANINGS.items(), *((word, word) for word in _ALONE.split())]
_CONDITION = re.compile("|".join(rf"(?P<{name}>(?<![a-z])(?:{words})(?![a-z]))" for name, words in _PATTERNS))


def conditions(text: str) -> frozenset[str]:
    return frozenset(str(match.lastgroup) for match in _CONDITION.finditer(fold(text)))
