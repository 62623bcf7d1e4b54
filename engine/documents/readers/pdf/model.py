"""Text on a page. Distances are in points, from the top left corner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def turned(self, quarters: int, page: "Box") -> "Box":
        """From the file's coordinates, which count upwards, to those in which text at this angle stands upright."""
        left, right = self.left - page.left, self.right - page.left
        low, high = self.top - page.top, self.bottom - page.top
        if quarters == 0:
            return Box(left, page.height - high, right, page.height - low)
        if quarters == 1:
            return Box(low, left, high, right)
        if quarters == 2:
            return Box(page.width - right, low, page.width - left, high)
        return Box(page.height - high, page.width - right, page.height - low, page.width - left)

    def holds(self, word: "Word") -> bool:
        x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
        return self.left <= x < self.right and self.top <= y < self.bottom


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    bold: bool = False
    fixed_width: bool = False
    # The page draws its spaces, and none follows this word.
    ends_run: bool = False
    # Its letters stand apart, and so do the words of its line.
    spaced: bool = False
    # A row of dots leads to it.
    led: bool = False
    # Its place in the order in which the page is drawn.
    order: int = 0


@dataclass(frozen=True, eq=False)
class Line:
    """Words on one baseline: a whole line, or a run of it between wide gaps."""

    words: tuple[Word, ...]
    page: int

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def main(self) -> Word:
        """Marks and raised figures say nothing of a line's height and size."""
        return max(self.words, key=lambda word: len(word.text))

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def top(self) -> float:
        return self.main.top

    @property
    def bottom(self) -> float:
        return self.main.bottom

    @property
    def size(self) -> float:
        return self.main.size

    @cached_property
    def bold(self) -> bool:
        return self.main.bold and all(
            word.bold for word in self.words if word.text[0].isalpha() and word.text.strip("IVX.")
        )


class EntryLine(Line):
    """A code and its name, over the text that explains it."""


class BoxLine(Line):
    """All the text in one box of a flowchart."""


@dataclass
class Row:
    """`indent` is that of the first cell's text, from the table's left edge."""

    cells: list[str]
    page: int
    bold: bool = False
    indent: float = 0


@dataclass(eq=False)
class Grid:
    """A table, or the part of one that is on one page."""

    rows: list[Row]
    # Where each column starts and ends.
    columns: list[tuple[float, float]]
    top: float
    bottom: float
    ruled: bool = False
    # Its first column is in bold, and its first row is not.
    has_row_labels: bool = False
    caption: str = ""

    @property
    def left(self) -> float:
        return self.columns[0][0]

    @property
    def right(self) -> float:
        return self.columns[-1][1]

    @property
    def page(self) -> int:
        return self.rows[0].page

    @property
    def text(self) -> str:
        return " ".join(cell for row in self.rows for cell in dict.fromkeys(row.cells) if cell)


Item = Line | Grid


class Picture(NamedTuple):
    box: Box
    checksum: int


@dataclass
class Page:
    number: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    # Text that stands at a right angle to the rest, and comments.
    asides: list[Item] = field(default_factory=list)
    watermarks: list[str] = field(default_factory=list)
    level_rules: list[Box] = field(default_factory=list)
    # Those that are large enough to hold text.
    pictures: list[Picture] = field(default_factory=list)
    # Where short lines are the labels of a figure.
    drawings: list[Box] = field(default_factory=list)
    # The numbers printed on it, such as "3-12".
    labels: list[str] = field(default_factory=list)
    has_attachment: bool = False
    has_struck_text: bool = False
    # It is a picture, or its font does not say which letters it draws.
    unreadable: bool = False
    # Some of its text was recognised in a picture, here or by the scanner.
    by_ocr: bool = False
    # By how many quarters its text stands turned in the file.
    turn: int = 0
    # Of all the lines and curves that it draws.
    segments: int = 0

    @property
    def items(self) -> list[Item]:
        return [*self.lines, *self.grids, *self.asides]


@dataclass(frozen=True)
class Body:
    """The look of a document's ordinary text: its size, and the space between the lines of a paragraph."""

    size: float
    gap: float


@dataclass(frozen=True)
class Bookmark:
    level: int
    title: str
    page: int


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        first = rows[-1][0] if rows else None
        reach = min(max(word.size, first.size), 1.5 * min(word.size, first.size)) if first else 0
        if first and abs(word.top + word.bottom - first.top - first.bottom) < 0.9 * reach:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(tuple(sorted(row, key=lambda word: word.left)), page) for row in rows]


def commonest_size(lines: Sequence[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=10)


def key_of(text: str) -> str:
    """What stays the same however a text is spaced, punctuated or capitalised."""
    return "".join(filter(str.isalnum, text.casefold()))
