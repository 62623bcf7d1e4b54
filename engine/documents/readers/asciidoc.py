"""AsciiDoc's blocks, rewritten as HTML. The `asciidoc` package is under the GPL, and can run a file's commands."""

import csv
import html
import re
from collections import deque
from collections.abc import Iterator

from engine.documents.metadata import split_front_matter
from engine.documents.readers.asciidoc_inline import inline, is_struck
from engine.documents.readers.boxes import box_opening, included
from engine.documents.readers.decode import decode
from engine.documents.readers.html import html_content, parse
from engine.documents.readers.parts import Content

_FENCE = re.compile(r"-{4,}|\.{4,}|={4,}|\*{4,}|_{4,}|\+{4,}|/{4,}|--|[|,:]={3,}|```\w*")
_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_ATTRIBUTE = re.compile(r":(!?[\w-]+!?):(?: +(.*))?")
_OPTIONS = re.compile(r"\[(.*)\]")
_MACRO = re.compile(r"(\w+)::(\S*?)\[(.*)\]")
_ITEM = re.compile(r"\s*(\*{1,5}|-|\.{1,5}|\d{1,4}\.|[a-z]\.) +(\S.*)")
_TERM = re.compile(r"(\S.{0,200}?)(?::{2,4}|;;)(?: +(.*))?")
_KINDS = "NOTE|TIP|IMPORTANT|WARNING|CAUTION"
_CELL = re.compile(r"(?:(?<!\S)(?:(\d{0,2})(?:\.(\d{1,2}))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")
_DEEPEST = 20


def read_asciidoc(data: bytes) -> Content:
    front_matter, body = split_front_matter(decode(data).replace("\u00a0", " "))
    content = html_content(parse(_Blocks([line.rstrip() for line in body.split("\n")], {}).html()))
    content.front_matter = front_matter
    return content


class _Blocks:
    def __init__(self, lines: list[str], attributes: dict[str, str], depth: int = 0) -> None:
        self._lines, self._attributes, self._depth = deque(lines), attributes, depth

    def html(self) -> str:
        return "".join(iter(lambda: self._block() if self._lines else None, None))

    def _inline(self, text: str) -> str:
        return inline(text, self._attributes)

    def _inner(self, lines: list[str]) -> str:
        if self._depth > _DEEPEST:
            return self._inline("\n".join(lines))
        return _Blocks(lines, self._attributes, self._depth + 1).html()

    def _block(self) -> str:
        """The next block, with the options and the title above it."""
        options = title = ""
        while self._lines:
            line = self._lines.popleft()
            if attribute := _ATTRIBUTE.fullmatch(line):
                self._attributes[attribute[1]] = attribute[2] or ""
            elif stated := _OPTIONS.fullmatch(line):
                options += f"{stated[1]},"
            elif re.match(r"\.[^\s.]", line):
                title = line[1:]
            elif line and line not in ("+", "'''", "<<<") and not re.match("//(?!//)", line):
                block = self._body(line, options, title)
                return "" if is_struck(options) else block
        return ""

    def _body(self, line: str, options: str, title: str) -> str:
        caption = self._inline(title)
        if _FENCE.fullmatch(line):
            lines = list(self._until(line[:3] if line[0] == "`" else line))
            if line[1:4] == "===" and line[0] != "=":
                return self._table(lines, line[0], options, caption)
            block = self._fenced(line, lines)
        elif heading := _HEADING.fullmatch(line):
            return f"<h{len(heading[1])}>{self._inline(heading[2].rstrip('= '))}</h{len(heading[1])}>"
        elif macro := _MACRO.fullmatch(line):
            block = self._macro(*macro.groups())
        elif item := _ITEM.fullmatch(line):
            self._lines.appendleft(line)
            block = self._list([_kind(item[1])], options)
        elif term := _TERM.fullmatch(line):
            meaning = self._inline(self._text(term[2] or ""))
            block = f"<dl><dt>{self._inline(term[1])}</dt><dd>{meaning}</dd></dl>"
        else:
            block = f"<p>{self._inline(self._text(line))}</p>"
        if kind := re.search(rf"\b(?:{_KINDS})\b", options):
            return f"{box_opening(kind[0].lower(), title or kind[0].capitalize())}{block}</div>"
        return f"<p>{caption}</p>{block}"

    def _until(self, fence: str) -> Iterator[str]:
        while self._lines and (line := self._lines.popleft()) != fence:
            yield line

    def _fenced(self, fence: str, lines: list[str]) -> str:
        if fence[0] in "/+":
            return "\n".join(lines) if fence[0] == "+" else ""
        if fence[0] in "-.`" and fence != "--":
            return "<pre>{}</pre>".format(html.escape("\n".join(lines)))
        return f"<div>{self._inner(lines)}</div>"

    def _macro(self, name: str, target: str, text: str) -> str:
        target = html.unescape(self._inline(target)) if "{" in target else target
        if name == "include":
            return included(target)
        if name == "image":
            folder = self._attributes.get("imagesdir", "")
            return f'<img src="{html.escape(f"{folder}/{target}" if folder else target)}">'
        # Both branches of a condition are read.
        return f"<p>{self._inline(text)}</p>" if name in ("ifdef", "ifndef") else ""

    def _text(self, first: str) -> str:
        """A paragraph's or an item's lines."""
        lines, ends = [first], (_FENCE, _OPTIONS, _ITEM, _TERM, _MACRO)
        while self._lines and self._lines[0] not in ("", "+") and not any(e.fullmatch(self._lines[0]) for e in ends):
            if not (line := self._lines.popleft()).startswith("//"):
                lines.append(line)
        return "\n".join(lines)

    def _list(self, kinds: list[str], options: str = "") -> str:
        """`kinds` are the marks of the lists that it lies in, and last its own."""
        items: list[str] = []
        while self._lines:
            item = _ITEM.fullmatch(self._lines[0])
            if not self._lines[0]:
                self._lines.popleft()
            elif self._lines[0] == "+" and items:
                items[-1] += self._block()
            elif not item or _kind(item[1]) in kinds[:-1]:
                break
            elif _kind(item[1]) != kinds[-1]:
                items[-1] += self._list([*kinds, _kind(item[1])])
            else:
                self._lines.popleft()
                text = re.sub(r"^\[([ x*])\] ", lambda box: "☐ " if box[1] == " " else "☒ ", item[2])
                value = item[1][:-1] if item[1][0].isdigit() and not items else ""
                items.append(f'<li value="{value}">{self._inline(self._text(text))}')
        tag, start = "ol" if kinds[-1][-1] == "." else "ul", re.search(r'start="?(\d+)', options)
        style = "a" if kinds[-1] in ("a.", "..") or "loweralpha" in options else "1"
        return f'<{tag} start="{start[1] if start else 1}" type="{style}">{"</li>".join(items)}</li></{tag}>'

    def _table(self, lines: list[str], mark: str, options: str, caption: str) -> str:
        lines = [line for line in lines if not line.startswith("//")]
        if mark != "|" or "format=csv" in options.replace('"', ""):
            rows = csv.reader(filter(None, lines), delimiter=mark.replace("|", ","), skipinitialspace=True)
            grid = [[f"<td>{self._inline(cell)}" for cell in row] for row in rows]
        else:
            grid = self._grid(lines, _width(options) or sum(cell[1] for cell in _cells(next(filter(None, lines), ""))))
        if grid and "noheader" not in options and ("header" in options or (lines[0] and lines[1:2] == [""])):
            grid[0] = [cell.replace("<td", "<th", 1) for cell in grid[0]]
        return f"<table><caption>{caption}</caption>{''.join('<tr>' + ''.join(row) for row in grid)}</table>"

    def _grid(self, lines: list[str], width: int) -> list[list[str]]:
        """Cells fill one row after another, wherever their lines end."""
        grid: list[list[str]] = [[]]
        taken: dict[int, int] = {}
        for text, across, down in _cells("\n".join(lines)):
            while taken.get(len(grid), 0) >= max(width, 1):
                grid.append([])
            inner = self._inner(text.split("\n")) if "\n" in text else self._inline(text)
            grid[-1].append(f'<td colspan="{across}" rowspan="{down}">{inner}')
            taken |= {row: taken.get(row, 0) + across for row in range(len(grid), len(grid) + down)}
        return grid


def _kind(mark: str) -> str:
    return "1." if mark[0].isdigit() else "a." if mark[0].isalpha() else mark


def _width(options: str) -> int:
    columns = re.search(r'cols=(?:"([^"]*)"|([^,]*))', options)
    specs = re.split("[,;]", columns[1] or columns[2] or "") if columns else []
    if len(specs) == 1 and specs[0].isdigit():
        return int(specs[0])
    return sum(int(times[1]) if (times := re.match(r" *(\d+)\*", spec)) else 1 for spec in specs)


def _cells(text: str) -> Iterator[tuple[str, int, int]]:
    """Each cell's text, and how many columns and rows it spans."""
    marks = list(_CELL.finditer(text))
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        cell, count = text[mark.end() : end].strip().replace("\\|", "|"), int(mark[1] or 1)
        yield from [(cell, 1, 1)] * count if mark[3] == "*" else [(cell, count, int(mark[2] or 1))]
