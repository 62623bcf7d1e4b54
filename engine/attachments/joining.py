"""Joins what came with a message to its typed words, and keeps account of what was used and what was not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.answer.request import Request
from engine.attachments.labels import Detail, read_label, with_barcode_as_serial
from engine.attachments.lists import units_of_table
from engine.attachments.model import Content
from engine.recalls.question import MOST_SERIALS, serials_in
from engine.search.view import View
from engine.text.counting import counted, first_few
from engine.text.normalise import normalise

TRY_AGAIN = "Please type the model, serial or code, or try again with a sharp, close photo."

_NAMELESS = "The table does not give a model or part that I know for those."
_LIMIT = f"I take up to {MOST_SERIALS} serials, or a page of text."
_MOST_ROWS = 1_000
_OF_THE_UNIT = ("serial", "lot", "date code")
# Longer text would drown the question in a search, so only its models and codes are used.
_LONGEST_CONTEXT = 600
_LONGEST_LIST = 7_000
MOST_NAMED = 6
_LONGEST_NAME = 60
# "The price of this?" asks for the price of what the photo shows.
_THIS = re.compile(
    r"(?:(?<=\d )of |(?<=many )of )?\b(?:this|these|those)(?: ones?)?"
    r"(?=\W*$| (?:is|are|do|does|in|on|for|(?:mean|cost|take|fit|use|need|weigh)s?)\b)",
    re.IGNORECASE,
)


@dataclass
class Joined:
    text: str
    # What was read from photos, any character of which may be wrong.
    details: list[Detail] = field(default_factory=list)
    # The serials that a recall check must answer for.
    serials: list[str] = field(default_factory=list)
    # The units of photos that came with another kind of question, as a recall check names them.
    aside: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    is_used: bool = False


def join(typed: str, contents: Sequence[Content], view: View, *, is_check: bool, has_question: bool) -> Joined:
    """`is_check`: the message asks whether units are recalled. One with no question does so if it gives a serial."""
    joined = Joined(normalise(typed))
    for content in contents:
        name = _name(content, contents)
        if content.fault:
            joined.unread.append(f"I could not read {name}: {content.fault}.{f' {TRY_AGAIN}' * content.is_photo}")
        elif content.is_photo:
            _add_photo(joined, name, content, view, is_check, has_question)
        else:
            _add_text(joined, name, content, view, is_check or not has_question)
    return joined


def _name(content: Content, contents: Sequence[Content]) -> str:
    if content.is_photo and sum(each.is_photo for each in contents) == 1:
        return "the photo"
    name = " ".join(content.name.split())
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


def _add(joined: Joined, words: str) -> None:
    joined.text, joined.is_used = f"{joined.text}\n{words}".strip(), True


def _add_photo(joined: Joined, name: str, photo: Content, view: View, is_check: bool, has_question: bool) -> None:
    details = read_label(photo.printed, photo.barcodes, view)
    details = with_barcode_as_serial(details) if is_check else details
    if not details:
        joined.unread.append(f"I could not read a model, serial or code in {name}. {TRY_AGAIN}")
        return
    joined.details += details
    joined.read.append(f"From {name} I read: {', '.join(map(str, details))}.")
    names = " ".join(d.value for d in details if d.kind in ("model", "part", ""))
    codes = " ".join(str(d) for d in details if d.kind == "fault code")
    unit = f"{names} {', '.join(str(d) for d in details if d.kind in _OF_THE_UNIT)}".strip()
    serials = [d.value for d in details if d.kind == "serial"]
    if is_check or (serials and not has_question and not codes):
        joined.serials += serials
        _add(joined, unit)
        return
    joined.aside += [unit] if serials else []
    words = f"{names} {codes}".strip() or ", ".join(map(str, details))
    if not joined.is_used and _THIS.search(joined.text):
        joined.text, joined.is_used = _THIS.sub(lambda _: words, joined.text, 1), True
    else:
        _add(joined, words)


def _add_text(joined: Joined, name: str, content: Content, view: View, may_be_check: bool) -> None:
    lines, serials, left_out = [normalise(content.text)], list[str](), list(content.left_out)
    if (rows := sum(map(len, content.tables))) > _MOST_ROWS:
        joined.unread.append(f"I did not read {name}: it has {rows:,} rows. {_LIMIT}")
        return
    for table in content.tables:
        if may_be_check and (units := units_of_table(table, view)):
            lines += units.lines
            serials += units.serials
            if units.nameless:
                joined.unread.append(f"Not checked: {first_few(units.nameless, MOST_NAMED)}. {_NAMELESS}")
            left_out += [f"the column “{header}”" for header in units.unused_columns]
            left_out += [f"{counted(units.blank_rows, 'row')} with no serial"] if units.blank_rows else []
        else:
            lines += [normalise(" ".join(row)) for row in table]
    text = "\n".join(filter(None, lines))
    if len(serials) > MOST_SERIALS or len(text) + len(joined.text) > _LONGEST_LIST:
        size = f"it has {len(serials):,} serials" if len(serials) > MOST_SERIALS else "it is too long"
        joined.unread.append(f"I did not read {name}: {size}. {_LIMIT}")
        return
    serials += serials_in(Request(normalise(content.text)), view) if may_be_check else []
    if not text:
        joined.unread.append(f"I found nothing to check in {name}.")
    elif serials or len(text) <= _LONGEST_CONTEXT:
        joined.serials += serials
        joined.read.append(f"I read {name}{f', with {len(set(serials))} serials' * (len(set(serials)) > 1)}.")
        _add(joined, text)
    elif details := read_label(tuple((line,) for line in text.splitlines()), (), view):
        joined.read.append(f"From {name} I used only: {first_few(list(map(str, details)), MOST_NAMED)}.")
        _add(joined, " ".join(detail.value for detail in details[:MOST_NAMED]))
    else:
        joined.unread.append(f"I did not use {name}: it names no model, serial or code that I know.")
    if left_out:
        joined.read.append(f"Not used from {name}: {first_few(left_out, MOST_NAMED)}.")
