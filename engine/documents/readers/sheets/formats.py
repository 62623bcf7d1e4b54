"""What a cell's format adds to its number: a unit, a currency, a percent sign, leading zeros."""

import operator
import re
from decimal import Decimal
from functools import lru_cache

BUILT_IN = {9: "0%", 10: "0.00%"}

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)|[Ee][-+]|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_PATTERN = re.compile(r"0[-0 ]*0")


@lru_cache(1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("#" if token.casefold() == "general" else token)
    return sections


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    if token[0] in "_*" and len(token) > 1:
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def says_more(code: str) -> bool:
    """False for a format that only rounds or groups the digits."""
    return bool(_PATTERN.fullmatch(code)) or not re.fullmatch(r"(?i:general)?|@|[#0?.,/ ]+(?:E[-+]0+)?", code)


def _section_for(number: Decimal, sections: list[list[str]]) -> list[str]:
    if any(_CONDITION.match(token) for token in sections[0]):
        for section in sections:
            conditions = filter(None, map(_CONDITION.match, section))
            if all(_TESTS[condition[1]](number, Decimal(condition[2])) for condition in conditions):
                return section
    own = sections[2] if number == 0 and len(sections) > 2 else sections[1] if number < 0 and sections[1:] else None
    # Brackets or a dash stand for the sign or for zero, which the number itself says.
    return own if own is not None and re.search(r"[^\W\d_]", "".join(map(_literal, own))) else sections[0]


def formatted(number: Decimal, code: str) -> str:
    """With all its digits, however few the format shows."""
    tokens = _section_for(number, _sections(code))
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return f"{number:f}" if "@" in tokens else "".join(map(_literal, tokens)).strip()
    first, end = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == ["."]
    while tokens[end : end + 1] in (["."], [","]):
        number, end = (number / 1000).normalize() if tokens[end] == "," else number, end + 1
    if "%" in tokens:
        number = (number * 100).normalize()
    before, after = ("".join(map(_literal, part)) for part in (tokens[:first], tokens[end:]))
    pattern, digits = "".join(map(_literal, tokens[first:end])), f"{abs(number):f}"
    if _PATTERN.fullmatch(pattern) and digits.isdigit() and len(digits) <= pattern.count("0"):
        digits = pattern.replace("0", "{}").format(*digits.zfill(pattern.count("0")))
    return with_affixes(before, digits, after, is_negative=number < 0)


def with_affixes(before: str, digits: str, after: str, *, is_negative: bool) -> str:
    if is_negative:
        before, after = before.strip("(-− "), after.rstrip(")-")
    before = before.strip() if before.strip() in ("$", "€", "£", "¥") else before.lstrip()
    sign = "-" * is_negative
    return (f"{before}{sign}{digits}" if before.endswith(" ") else f"{sign}{before}{digits}") + after.rstrip()
