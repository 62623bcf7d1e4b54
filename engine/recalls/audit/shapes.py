"""Finds what is written like a serial, or like a piece of one. It knows no wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from engine.recalls.serials import ANY, compact, form, series

_BETWEEN = "[-./_,' ]?"
_WILDCARDS = re.compile(r"[*?#…]|\.\.\.|[xX]{2,}|(?<=\d)x")
_DATE_OR_AMOUNT = re.compile(
    r"(?:19|20)\d\d(?:[-./][01]?\d(?:[-./][0-3]?\d)?)?|[0-3]?\d[-./][0-3]?\d[-./](?:\d\d){1,2}|[\d,]+\.\d\d?"
)
_NO_CODE_BEFORE = r"(?:(?<=[0-9]{4}[-/])|(?<![A-Za-z0-9$€£])(?<![A-Za-z0-9][-./,]))"
_MISREAD = str.maketrans("OI", "01")
_SHORTEST_CORE = 4
_SHORTEST_NEAR = 5


@dataclass(frozen=True)
class Token:
    """`whole` has the serial's form; `near` is a character off it; a `piece` may be how it opens; a `core` is a number
    as long as the one that it ends in."""

    kind: Literal["whole", "near", "piece", "core"]
    text: str
    start: int
    end: int
    # Without separators or case; a wildcard is ANY.
    value: str
    # It opens as the serial does.
    is_kin: bool = True


@dataclass(frozen=True)
class Shape:
    """What serials share that are searched for alike."""

    form: str
    # The letters that it opens with, or else its first two characters.
    opening: str

    @classmethod
    def of(cls, serial: str) -> "Shape":
        return cls(form(serial), series(serial) or compact(serial)[:2])

    @property
    def is_number(self) -> bool:
        return "A" not in self.form

    def may_be_in(self, text: str, with_cores: bool) -> bool:
        patterns = (self._whole, self._inside, self._kin, *([self._core] if with_cores else []))
        return any(pattern and pattern.search(text) for pattern in patterns)

    def tokens(self, text: str) -> list[Token]:
        """In order. Where two overlap, the one that is more like the serial."""
        taken = bytearray(len(text))
        found = []
        for token in self._candidates(text):
            if not any(taken[token.start : token.end]):
                taken[token.start : token.end] = b"\1" * (token.end - token.start)
                found.append(token)
        return sorted(found, key=lambda token: token.start)

    def _candidates(self, text: str) -> Iterator[Token]:
        for match in self._whole.finditer(text):
            value = compact(match[0])
            is_kin = value.startswith(self.opening) or not (self.is_number or self.opening.isalpha())
            # Words and amounts side by side often have the form of a serial.
            is_plain = " " not in match[0] and match[0] == match[0].upper()
            if (is_kin or is_plain) and not _DATE_OR_AMOUNT.fullmatch(match[0]):
                yield Token("whole", match[0], *match.span(), value, is_kin)
        for match in self._inside.finditer(text) if self._inside else ():
            yield Token("whole", match[0], *match.span(), match[0])
        for match in self._kin.finditer(text):
            value = compact(_WILDCARDS.sub(lambda wild: ANY * (len(wild[0]) if wild[0].isalpha() else 1), match[0]))
            if _DATE_OR_AMOUNT.fullmatch(match[0]):
                continue
            if ANY not in value and abs(len(value) - len(self.form)) <= 1 and len(value) >= _SHORTEST_NEAR:
                kind: Literal["near", "piece"] = "near" if self.opening.isalpha() else "piece"
                value = self.opening + value[len(self.opening) :].translate(_MISREAD)
                yield Token(kind, match[0], *match.span(), value)
            elif len(value) >= len(self.opening) + 2:
                yield Token("piece", match[0], *match.span(), value)
        for match in self._core.finditer(text) if self._core else ():
            if not _DATE_OR_AMOUNT.fullmatch(match[0]):
                yield Token("core", match[0], *match.span(), compact(match[0]))

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        body = _BETWEEN.join("[0-9]" if character == "9" else "[A-Za-z]" for character in self.form)
        before = r"(?<![A-Za-z0-9$€£])(?<![A-Za-z]-)(?<![0-9][.,])" if self.is_number else "(?<![A-Za-z0-9])"
        return re.compile(f"{before}{body}(?![A-Za-z0-9])")

    @cached_property
    def _inside(self) -> re.Pattern[str] | None:
        """A maker may write the part's number and the serial as one."""
        rest = "".join("[0-9]" if character == "9" else "[A-Z]" for character in self.form[len(self.opening) :])
        is_telling = self.opening.isalpha() and len(self.form) > _SHORTEST_NEAR
        return re.compile(f"(?<=[0-9]){self.opening}{rest}(?![0-9])") if is_telling else None

    @cached_property
    def _kin(self) -> re.Pattern[str]:
        letters = "[0-9A-Z*?#x]*"
        opening = f"(?<![A-Z0-9]){self.opening}[-. ]?(?=[0-9*?#xX])" if self.opening.isalpha() else ""
        opening = opening or rf"(?<![A-Za-z0-9$€£])(?<![0-9][.,])(?<![A-Za-z]-){re.escape(self.opening)}"
        return re.compile(rf"{opening}{letters}(?:[-./][0-9*?#xX]{letters})*(?:…|\.\.\.)?")

    @cached_property
    def _core(self) -> re.Pattern[str] | None:
        """A notice may give the prefix once, and then only the numbers."""
        digits = len(self.form.rstrip("A")) - len(self.form.rstrip("A").rstrip("9"))
        if self.is_number or digits < _SHORTEST_CORE:
            return None
        return re.compile(rf"{_NO_CODE_BEFORE}[0-9]{{{_SHORTEST_CORE},{digits}}}(?![A-Za-z0-9]|-[A-Z])")


def is_meant_by(token: Token, serial: str) -> bool:
    """Whether the token is this serial, or a way to write a group that holds it."""
    asked = compact(serial)
    if token.kind == "core":
        return token.value == _core_of(asked, len(token.value)) and len(token.value) > _SHORTEST_CORE
    if token.kind == "piece":
        written = token.value.rstrip(ANY)
        return len(written) <= len(asked) and all(w in (a, ANY) for w, a in zip(written, asked, strict=False))
    return token.value == asked


def encloses(one: Token, other: Token, serial: str) -> bool:
    """Whether the serial lies between them, in either order, as far as each is written."""
    asked = compact(serial)

    def side(token: Token) -> int:
        written = token.value.partition(ANY)[0]
        own = _core_of(asked, len(written)) if token.kind == "core" else asked[: len(written)]
        return (own > written) - (own < written)

    return side(one) * side(other) <= 0


def _core_of(serial: str, length: int) -> str:
    return re.sub(r"[A-Z]+$", "", serial)[-length:]
