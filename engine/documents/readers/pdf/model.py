"""Text on a page. Distances are in points, from the top left corner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Word:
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


@dataclass(frozen=True)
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

    @property
    def bold(self) -> bool:
        return self.main.bold and all(word.bold for word in self.words if word.text[0].isalpha())


@dataclass
class Grid:
    """A table, or the part of one that is on one page."""

    rows: list[list[str]]
    pages: list[int]
    # Where each column starts and ends.
    columns: list[tuple[float, float]]
    top: float
    bottom: float
    opens_in_bold: bool

    @property
    def left(self) -> float:
        return self.columns[0][0]

    @property
    def right(self) -> float:
        return self.columns[-1][1]


@dataclass
class Page:
    number: int
    height: float
    lines: list[Line]
    grids: list[Grid]
    # It is a picture, or its font does not say which letters it draws.
    unreadable: bool = False


@dataclass(frozen=True)
class Body:
    """The look of a document's ordinary text: its size, and the space between the lines of a paragraph."""

    size: float
    gap: float


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        first = rows[-1][0] if rows else None
        if first and abs(word.top + word.bottom - first.top - first.bottom) < 0.9 * max(word.size, first.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(tuple(sorted(row, key=lambda word: word.left)), page) for row in rows]


def commonest_size(lines: Sequence[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=10)
