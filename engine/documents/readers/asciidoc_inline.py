"""AsciiDoc's markup within a line, rewritten as HTML."""

import html
import re
from collections.abc import Mapping

_BUILT_IN = {"nbsp": " ", "sp": " ", "empty": "", "zwsp": "", "deg": "°", "plus": "+", "vbar": "|", "amp": "&"}
_LONGEST_VALUE = 1_000
_LITERAL = re.compile(
    r"`\+?([^`\n]{1,500}?)\+?`|pass:\w*\[([^\]\n]{0,500})\]|(?<![\w+])\+([^\s+][^+\n]{0,200})(?<! )\+(?!\w)"
)
_STRUCK = r"(?:line-through|strike\w*|del)\b"
_TEXT = r"\[([^\]]{0,500})\]"
_RULES = [
    (rf"(?s)\[[\w. -]{{0,40}}?{_STRUCK}[\w. -]{{0,40}}\](##?|\*\*?|__?)(.{{1,2000}}?)\1", r"<del>\2</del>"),
    (r"\[\[[\w:.-]{1,100}(?:,[^\]\n]{0,100})?\]\]|\[[.#]?[\w. -]{1,40}\](?=[#*_])|\(\(\([^()]{1,200}\)\)\)", ""),
    (rf"\bimage:([^\s\[\"]{{1,300}}){_TEXT}", r'<img src="\1">'),
    (r"\b(?:link:|xref:|(?=https?://))([^\s\[\"]{1,500})\[\]", r'<a href="\1">\1</a>'),
    (r"\b(?:link:|xref:|(?=https?://))([^\s\[\"]{1,500})\[([^\]]{1,500}?)\^?\]", r'<a href="\1">\2</a>'),
    (r"&lt;&lt;([\w#./:-]{1,200}), ?(.{1,200}?)&gt;&gt;", r'<a href="#\1">\2</a>'),
    (r"&lt;&lt;([\w#./:-]{1,200})&gt;&gt;", r'<a href="#\1">\1</a>'),
    (rf"footnote:[\w-]{{0,40}}{_TEXT}", r" (\1)"),
    (rf"\b(?:kbd|btn):{_TEXT}", r"\1"),
    (rf"\bmenu:([\w ]{{1,40}}){_TEXT}", r"\1 &gt; \2"),
    (r"\*\*([^*]{1,1000})\*\*|(?<![\w*])\*(?!\s)([^*]{1,1000})(?<!\s)\*(?!\w)", r"<b>\1\2</b>"),
    (r"__([^_]{1,1000})__|(?<![\w/\"])_(?!\s)([^_]{1,1000})(?<!\s)_(?!\w)", r"\1\2"),
    (r"##([^#]{1,1000})##|(?<![\w&\"])#(?!\s)([^#]{1,1000})(?<![\s\"&])#(?!\w)", r"\1\2"),
    (r"\^([^\s^]{1,40})\^", r"<sup>\1</sup>"),
    (r"~([^\s~]{1,40})~", r"<sub>\1</sub>"),
    (r"(?m) \+$", "<br>"),
    (r"&amp;(#?\w{1,10};)", r"&\1"),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


def is_struck(options: str) -> bool:
    return bool(re.search(rf"(?:\.|role=\"?){_STRUCK}", options))


def inline(text: str, attributes: Mapping[str, str]) -> str:
    def value(name: re.Match[str]) -> str:
        return attributes.get(name[1], _BUILT_IN.get(name[1], name[0]))[:_LONGEST_VALUE]

    held: list[str] = []

    def hold(literal: re.Match[str]) -> str:
        held.append(html.escape(literal[1] or literal[2] or literal[3] or ""))
        return f"\ue000{len(held) - 1}\ue001"

    # An attribute's value may name another.
    for _ in range(2):
        text = re.sub(r"\{([\w-]+)\}", value, text)
    text = html.escape(_LITERAL.sub(hold, text.replace("\ue000", "")), quote=False)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return re.sub("\ue000(\\d+)\ue001", lambda mark: held[int(mark[1])], text)
