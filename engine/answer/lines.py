"""A reply's words as typed lines of plain text, so that nothing in a document or question can become markup."""

import re
from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote

from engine.documents.model import Record

Style = Literal["headline", "text", "quote", "warning", "item", "code", "source", "note"]

_MARKUP = re.compile(r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z!/?@#])|&(?=#?\w+;)|~(?=~)|^[#>]")
_RUNS_ON: tuple[Style, ...] = ("quote", "warning", "item", "code")


class Line(Record):
    """`quote`, `warning` and `code` are a document's own words, and `item` is a bullet. With a `url`, it is a link."""

    style: Style
    text: str
    url: str | None = None


def headline(text: str) -> Line:
    return Line(style="headline", text=text)


def plain(text: str) -> Line:
    return Line(style="text", text=text)


def item(text: str) -> Line:
    return Line(style="item", text=text)


def note(text: str) -> Line:
    return Line(style="note", text=text)


def quoted(text: str) -> list[Line]:
    return [Line(style="quote", text=line) for line in text.splitlines() if line.strip()]


def as_markdown(lines: Iterable[Line]) -> str:
    text, previous = "", None
    for line in lines:
        if previous is not None:
            text += "\n" if line.style == previous and line.style in _RUNS_ON else "\n\n"
        text += _markdown(line)
        previous = line.style
    return text


def _markdown(line: Line) -> str:
    if line.style == "code":
        return "\n".join(f"    {row}" for row in line.text.splitlines())
    text = _MARKUP.sub(lambda match: "\\" + match[0], line.text.replace("\n", " "))
    if line.url:
        text = f"[{text}]({quote(line.url, safe=':/?#@!$&+,;=%')})"
    forms = {"headline": "**{}**", "quote": "> {}", "warning": "> ⚠ {}", "item": "- {}", "source": "Source: {}"}
    return forms.get(line.style, "{}").format(text)
