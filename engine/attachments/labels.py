"""What a label or a display says: its model, part number, serial, lot and fault code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from rapidfuzz.distance import Levenshtein

from engine.answer.request import Request
from engine.attachments.model import Grid
from engine.documents.notice import SERIAL
from engine.recalls.phrases import FIELDS
from engine.recalls.question import serials_in
from engine.recalls.serials import compact
from engine.search.view import View
from engine.text.identifiers import identifiers
from engine.text.normalise import normalise

# "" is a name or a code that the documents know, and that the label gives no word for.
Kind = Literal["model", "part", "serial", "lot", "date code", "fault code", "barcode", ""]

_NUMBER = r"(?:\.? ?(?:numbers?|nos?|nr|n°|#|codes?|name)(?![a-z]))?"
_CUES: dict[Kind, str] = {
    "serial": rf"ser(?:ial)?{_NUMBER}|[s5] ?[/.|] ?no?|sn|{FIELDS[SERIAL]}",
    "date code": FIELDS["date code"],
    "lot": FIELDS["lot"],
    "part": rf"(?:part|item|art(?:icle)?|cat|product|order)(?=\.? ?(?:n[uor°]|#|code|:)){_NUMBER}|p ?/ ?n|pn|ref|sku",
    "model": rf"(?:model|mod|type?)(?! year){_NUMBER}|m/n",
    "fault code": rf"(?:error|err|fault|alarm){_NUMBER}",
}
_CUE = re.compile(
    r"(?<![^\W_])(?<!-)(?:" + "|".join(f"({cue})" for cue in _CUES.values()) + r")(?![a-z])(?!-\w)[\s.:#=|]*",
    re.IGNORECASE,
)
# Groups that a single space parts are one value, unless the next is a figure with its unit.
_VALUE = re.compile(r"(?:[A-Z]{1,3} (?=\d))?[^\W_][\w./-]*(?: \d{2,}[\w./-]*(?<=\d)(?![\w.,/-]| [A-Za-z]{1,3}\b))*")
_DISPLAYED = re.compile(r"[EF][-: ]?\d{1,3}")
_GS1 = re.compile(r"\((\d{2,4})\)([^(]+)")
_GS1_KINDS: dict[str, Kind] = {"21": "serial", "10": "lot", "240": "part", "241": "part", "01": "barcode"}
_RETAIL = re.compile(r"\d{12,14}")
_LOOK_ALIKES = ("0O", "1I", "1l", "5S", "8B", "2Z")
_MOST_SPELLINGS = 64
_MOST_UNNAMED = 2
_LONGEST_VALUE = 40


@dataclass(frozen=True)
class Detail:
    kind: Kind
    value: str

    def __str__(self) -> str:
        return f"{self.kind} {self.value}".strip()


def read_label(printed: Grid, barcodes: Sequence[str], view: View) -> tuple[Detail, ...]:
    """Names first, and then the unit's own numbers. Blocks."""
    rows = [[normalise(piece) for piece in row] for row in printed]
    found = [Detail(kind, _respelt(kind, value, view)) for kind, value in _cued(rows, view)]
    for barcode in map(normalise, barcodes):
        found = _with_barcode(found, barcode, view)
    rest = "\n".join(piece for row in rows for piece in row)
    for detail in found:
        rest = rest.replace(detail.value, " ")
    found += _uncued(rest, {detail.kind for detail in found}, view)
    distinct: dict[str, Detail] = {}
    for detail in (detail for detail in found if 0 < len(compact(detail.value)) <= _LONGEST_VALUE):
        distinct.setdefault(compact(detail.value), detail)
    order = ("model", "part", "", "fault code", "serial", "lot", "date code", "barcode")
    return tuple(sorted(distinct.values(), key=lambda detail: order.index(detail.kind)))


def _cued(rows: Sequence[Sequence[str]], view: View) -> Iterator[tuple[Kind, str]]:
    """A value follows its word, or stands under it."""
    for index, row in enumerate(rows):
        line, below = "  ".join(row), rows[index + 1] if index + 1 < len(rows) else ()
        cues = list(_CUE.finditer(line))
        for place, cue in enumerate(cues):
            after = line[cue.end() : cues[place + 1].start() if place + 1 < len(cues) else None]
            if not after.strip() and len(below) == len(row) and not _CUE.search(" ".join(below)):
                after = below[line[: cue.start()].count("  ")]
            kind = list(_CUES)[(cue.lastindex or 1) - 1]
            if value := _value(kind, after, view):
                yield kind, value


def _value(kind: Kind, text: str, view: View) -> str:
    if kind == "model" and (named := next((m for m in view.products.mentions(text) if m.start == 0), None)):
        return text[: named.end]
    match = _VALUE.match(text)
    value = match[0].rstrip("./-") if match else ""
    if kind == "model" and value.isalpha() and (name := re.match(r"[^\W\d]+ [\w-]*\d[\w-]*", text)):
        return name[0]
    is_long_enough = len(compact(value)) >= (3 if kind == "serial" else 1)
    return value if is_long_enough and any(map(str.isdigit, value)) else ""


def _respelt(kind: Kind, value: str, view: View) -> str:
    """OCR takes 0 for O. A spelling that the documents know, or a notice's shape, wins over one that they do not."""
    is_meant = _is_serial if kind == "serial" else _is_known
    if kind in ("lot", "date code") or is_meant(value, view):
        return value
    choices = [dict.fromkeys(c + "".join(pair for pair in _LOOK_ALIKES if c in pair)) for c in value]
    if kind == "serial":
        # A digit that was read as one stays: any serial could be bent into some notice's shape.
        choices = [{c: None} if c.isdigit() else each for c, each in zip(value, choices, strict=True)]
    spellings = ("".join(each) for _, each in zip(range(_MOST_SPELLINGS), product(*choices), strict=False))
    return next((spelling for spelling in spellings if is_meant(spelling, view)), value)


def _is_serial(value: str, view: View) -> bool:
    return serials_in(Request(value), view) == [value]


def _is_known(value: str, view: View) -> bool:
    return bool(view.products.named_in(value) or view.mentions(value))


def _with_barcode(found: list[Detail], barcode: str, view: View) -> list[Detail]:
    """A barcode has a checksum, so it corrects print that was read nearly alike."""
    if fields := _GS1.findall(barcode):
        coded = [Detail(_GS1_KINDS[key], value.strip()) for key, value in fields if key in _GS1_KINDS]
    elif cued := list(_cued([re.split(r"[\n;,&?]", barcode)], view)):
        coded = [Detail(*each) for each in cued]
    elif not re.fullmatch(r"[\w./ -]+", barcode):
        return found
    elif _is_serial(barcode, view):
        coded = [Detail("serial", barcode)]
    else:
        coded = [Detail("" if _is_known(barcode, view) else "barcode", barcode)]
    for new in coded:
        misread = next((old for old in found if _is_nearly(old.value, new.value)), None)
        if misread is None:
            found = [*found, new]
        elif compact(misread.value) != compact(new.value):
            found = [Detail(old.kind, new.value) if old is misread else old for old in found]
    return found


def _is_nearly(printed: str, coded: str) -> bool:
    one, other = compact(printed), compact(coded)
    return one == other or (len(other) >= 6 and Levenshtein.distance(one, other) <= 1)


def _uncued(text: str, kinds: set[Kind], view: View) -> list[Detail]:
    found = []
    if "serial" not in kinds:
        found += [Detail("serial", name) for name in identifiers(text) if _is_serial(name, view)]
    if not kinds & {"fault code", "serial", "model", "part"}:
        found += [
            Detail("fault code", line.replace(":", "")) for line in text.splitlines() if _DISPLAYED.fullmatch(line)
        ]
    if not kinds & {"model", "part"}:
        taken = {compact(detail.value) for detail in found}
        found += [Detail("model", name) for name in view.products.named_in(text)[:_MOST_UNNAMED]]
        names = identifiers(view.products.without(view.products.names, text))
        known = [name for name in names if compact(name) not in taken and view.mentions(name)]
        found += [Detail("", name) for name in known[:_MOST_UNNAMED]]
    return found


def with_barcode_as_serial(details: tuple[Detail, ...]) -> tuple[Detail, ...]:
    """For a recall check: a label's only unexplained barcode may be its serial, unless it is a shop's product code."""
    codes = [detail for detail in details if detail.kind == "barcode" and not _RETAIL.fullmatch(detail.value)]
    if len(codes) != 1 or any(detail.kind == "serial" for detail in details):
        return details
    return tuple(Detail("serial", detail.value) if detail is codes[0] else detail for detail in details)
