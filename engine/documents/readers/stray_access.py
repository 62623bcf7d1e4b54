"""An `access` line at the top of a file, where it is not read. Its author believes that the file is restricted."""

import re
from collections.abc import Iterator, Sequence

from engine.documents.access import EVERYONE, Groups, group_set
from engine.documents.metadata import is_like_access
from engine.documents.model import Block, Record
from engine.documents.readers.parts import Heading, Part

_TOP_BLOCKS = 8
_TOP_LINES = 25
_TOP_CHARACTERS = 1_000
_KEYS = r"id|title|products|supersedes|date|url"
_ENTRY = re.compile(
    r"(?<![\w.-])(?P<key>[aA][\w-]{3,15})[\"']?(?:[ \t]*[:=][ \t·]*| · )"
    rf"(?P<value>\[[^\]\n]{{0,200}}\](?![(\[])|(?:\s*\n[ \t]*- .*)+|.*?(?= (?:{_KEYS}):| ·| ?[-—–]{{2,}}| —|$))",
    re.MULTILINE,
)
_META = re.compile(r"<meta\s+name=[\"']?(access)[\"']?\s+content=[\"']([^\"'>]*)", re.IGNORECASE)
# A field, an attribute or a comment of reStructuredText or AsciiDoc.
_OTHER_MARKUP = re.compile(r"^[ \t]*(?::(?:page-)?|\.\. +|// *)([aA])", re.MULTILINE)
_BEFORE_KEY = re.compile(r"(?:^|[-—–·]|<!--|#|\b(?:" + _KEYS + r"):.*)[\s\"'*]*$", re.IGNORECASE)
_FENCE = re.compile(r"(?:^|\n)\s*(?:-{3,}|\+{3}|[—–][-—–]*)\s+(?:(?:" + _KEYS + r")\s*[:=].*\s+)*$", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d][\w&.-]*(?: [\w&-]+){0,2}")
# Words that say who may read, in a folder that has no such group yet.
_AUDIENCES = group_set(["managers", "management", "supervisors", "admins", "staff", "restricted", "confidential"])


class StrayAccess(Record):
    """`is_certain` if it has the form of front matter. "Access: rear panel" may be a line of the manual."""

    names: tuple[str, ...]
    is_certain: bool

    def restricts(self, known_groups: Groups) -> bool:
        names = group_set(name.removesuffix(" only") for name in self.names)
        return EVERYONE not in names and (self.is_certain or not names.isdisjoint(known_groups | _AUDIENCES))


def stray_access(parts: Sequence[Part], source: str) -> StrayAccess | None:
    """`source` is the start of a text file, which may hold the line in a comment or a tag."""
    source = _META.sub(r"\naccess: [\2]\n", re.split("```|~~~|<style|<script", source[:_TOP_CHARACTERS])[0])
    source = _OTHER_MARKUP.sub(r"\1", source)
    shown = "\n".join(list(_lines(parts))[:_TOP_LINES])[: 2 * _TOP_CHARACTERS]
    found = [stray for text in (source, shown) for stray in _entries(text)]
    return max(found, key=lambda stray: stray.is_certain, default=None)


def _lines(parts: Sequence[Part]) -> Iterator[str]:
    for part in parts[:_TOP_BLOCKS]:
        if isinstance(part, Block) and part.table:
            yield re.sub(r"(?i)\b(access) (?=\w)", r"\1 · ", part.table.caption)
            for row in (part.table.headers, *part.table.rows[:3]):
                # A wide row is data, and "Access" in it names a column.
                cells = [cell for cell in row if cell]
                yield from [" · ".join(cells)] if len(cells) == 2 else (cell for cell in cells if ":" in cell)
        elif isinstance(part, Heading) or (isinstance(part, Block) and part.kind != "code"):
            yield from part.text.split("\n")[:_TOP_LINES]


def _entries(text: str) -> Iterator[StrayAccess]:
    for key in re.finditer(r"(?<![\w.-])[aA]", text):
        entry = _ENTRY.match(text, key.start())
        before = text[: key.start()].rpartition("\n")[2]
        if not entry or not is_like_access(entry["key"]) or not _BEFORE_KEY.search(before):
            continue
        value = entry["value"].strip()
        names = [name.strip(" \t\"'“”‘’-") for name in re.split(r"[,;\n]", value.strip("[].")) if name.strip()]
        if not all(map(_NAME.fullmatch, names)) or not (names or value):
            continue
        is_typed_key = entry["key"].islower() and not before and "·" not in entry[0] and value[-1] != "."
        is_bare = is_typed_key and all(" " not in name for name in names)
        is_fenced = bool(_FENCE.search(text[: key.start()])) and value[-1] != "." and not before.isspace()
        yield StrayAccess(
            names=tuple(name.casefold() for name in names), is_certain=value[0] == "[" or is_bare or is_fenced
        )
