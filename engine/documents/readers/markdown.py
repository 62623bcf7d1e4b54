"""Markdown and MDX."""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.documents.metadata import split_front_matter
from engine.documents.readers.decode import decode
from engine.documents.readers.dialects import plain_markdown
from engine.documents.readers.html import html_parts, parse
from engine.documents.readers.mdx import plain_mdx
from engine.documents.readers.parts import Content

_CODE = re.compile(
    r"(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?^[ \t>]*(?P=fence)[`~]*[ \t]*$|(?<!`)`[^`\n]+`(?!`)", re.MULTILINE | re.DOTALL
)
_HELD = re.compile("\ue000(\\d+)\ue001")
_PLACEHOLDER = re.compile(r"<([A-Za-z][\w-]*)[\w -]*>")
_NEED_NO_CLOSING = {"br", "hr", "img", "wbr", "p", "li", "td", "th", "tr", "dd", "dt", "col", "center", "div", "tbody"}


def read_markdown(data: bytes) -> Content:
    return _read(data, plain_markdown, disabled=[])


def read_mdx(data: bytes) -> Content:
    # In MDX, indenting only shows how components nest.
    return _read(data, lambda text: plain_markdown(plain_mdx(text)), disabled=["code"])


def _read(data: bytes, simplify: Callable[[str], str], disabled: list[str]) -> Content:
    front_matter, body = split_front_matter(decode(data))
    body = _outside_code(body, simplify)
    closed = _NEED_NO_CLOSING | {name.casefold() for name in re.findall(r"</([\w-]+)", body)}

    def keep_placeholders(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
        # "ssh <hostname>" is meant as text.
        return _PLACEHOLDER.sub(
            lambda m: m[0] if m[1].casefold() in closed else html.escape(m[0]), tokens[index].content
        )

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(disabled)
    parser.add_render_rule("html_inline", keep_placeholders)
    return Content(html_parts(parse(parser.render(body))), front_matter=front_matter)


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    held: list[str] = []

    def hold(code: re.Match[str]) -> str:
        held.append(code[0])
        return f"\ue000{len(held) - 1}\ue001"

    return _HELD.sub(lambda mark: held[int(mark[1])], change(_CODE.sub(hold, text.replace("\ue000", ""))))
