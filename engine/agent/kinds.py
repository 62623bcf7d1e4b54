"""Whether a value is of the kind that an argument's name asks for: an order's id is no tracking id.

Kinds are learnt from the fields of earlier results and the columns of readable tables. In doubt, a value passes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from engine.agent.tool import ToolError
from engine.search.view import View
from engine.text.identifiers import identifier_key, identifier_pattern, is_identifier, shape
from engine.text.normalise import spaced, words
from engine.text.terms import stem

_ID_WORDS = frozenset(["id", "ids", "no", "nr", "num", "number", "ref", "reference"])
# As a table's row and JSON both spell it: `order_id: AB-12`, `"orderId": "AB-12"`.
_FIELD = re.compile(r"""(\w+(?: \w+)?)["']?: ?["']?([^\W_]+(?:[-_./][^\W_]+)*)(?=["']? ?(?:[·,;}\n]|$))""")
_SAMPLED_ROWS = 200


def names_an_identifier(name: str) -> bool:
    parts = _words(name)
    return len(parts) > 1 and parts[-1] in _ID_WORDS


def check_kind(name: str, value: str, seen: str, arguments: Iterable[str], view: View) -> None:
    """`seen` is the question with the earlier results, and `arguments` are the names that any tool takes."""
    wanted = _kind(name)
    if not wanted or not identifier_key(value):
        return
    examples: defaultdict[str, set[str]] = defaultdict(set)
    for field, example in (*_FIELD.findall(seen), *_cells(view)):
        examples[_kind(field)].add(example)
    own = examples.pop(wanted, set())
    if _pattern(value) in map(_pattern, own):
        return
    if own and all(map(is_identifier, own)) and names_an_identifier(name) and not re.search(r"\d", value):
        raise _wrong(name, value, "a word", own)
    if not re.search(r"\d", value) or shape(value) in map(shape, own):
        return
    called = _called(value, seen)
    others = called & {_kind(argument) for argument in arguments if names_an_identifier(argument)}
    if own and is_identifier(value):
        others |= {kind for kind, values in examples.items() if _pattern(value) in map(_pattern, values)}
    elif own:
        others |= called & examples.keys()
    if others and wanted not in called and (names_an_identifier(name) or all(map(is_identifier, own))):
        raise _wrong(name, value, f"known as {min(others)!r}", own)


def _words(name: str) -> list[str]:
    return words(spaced(name))


def _kind(name: str) -> str:
    """Both tracking_id and "Tracking number" give "track"."""
    return next((stem(word) for word in reversed(_words(name)) if word not in _ID_WORDS), "")


def _pattern(value: str) -> str:
    return re.sub(r"\d", "9", identifier_key(value))


def _called(value: str, seen: str) -> set[str]:
    """The kinds that the text puts just before the value, as in "order no. 4412" or "order_id: 4412"."""
    before = (seen[max(0, match.start() - 40) : match.start()] for match in identifier_pattern(value).finditer(seen))
    return {_kind(" ".join(_words(text)[-2:])) for text in before}


def _cells(view: View) -> Iterator[tuple[str, str]]:
    for table in (block.table for document in view.documents for block in document.blocks if block.table):
        for row in table.rows[:_SAMPLED_ROWS]:
            yield from ((header, cell) for header, cell in zip(table.headers, row, strict=True) if cell)


def _wrong(name: str, value: str, what: str, examples: set[str]) -> ToolError:
    advice = f"One looks like {shape(min(examples))} (A a letter, 9 a digit). " if examples else ""
    return ToolError(f"{value!r} is {what}, not a {name}. {advice}Look up the {name} first.", guard="wrong_kind")
