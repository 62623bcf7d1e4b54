"""Lists, also those whose marks were typed as text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.documents.model import Block

BULLETS = "•◦▪▫■□●○‣⁃·∙➢➤►✓\uf0b7\uf0a7\uf0d8"
_MARK = re.compile(rf"(?:[{BULLETS}]\s*|[-–*]\s+|\(?(?P<number>\d{{1,3}})[.)]\s+|(?=\(?[a-z][.)]\s))(?=\S)")


@dataclass
class Item:
    """`indent` is in any unit: only which item lies further right counts."""

    mark: str
    text: str
    indent: float = 0


def typed_item(line: str, indent: float = 0) -> Item | None:
    match = _MARK.match(line)
    return Item(f"{match['number']}." if match["number"] else "-", line[match.end() :], indent) if match else None


def item_lines(items: Sequence[Item], tolerance: float = 0) -> list[str]:
    lines = []
    indents: list[float] = []
    for item in items:
        indents = [*(indent for indent in indents if indent < item.indent - tolerance), item.indent]
        depth = max(len(indents) - 1, item.mark == "-" != items[0].mark)
        lines.append(f"{'  ' * depth}{item.mark} {item.text}")
    return lines


def list_block(lines: Sequence[str], page: int | None = None) -> Block:
    """From lines that already open with their marks."""
    return Block(kind="steps" if lines[0][0].isdigit() else "list", text="\n".join(lines), page=page)


def counter(number: int, style: str) -> str:
    """A list's number in one of HTML's styles: 1, a, A, i or I."""
    if style in ("a", "A") and 0 < number < 260:
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    if style in ("i", "I") and 0 < number < 40:
        roman = "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]
        return roman if style == "i" else roman.upper()
    return str(number)
