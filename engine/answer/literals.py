"""The numbers, units, identifiers and links of a statement that its source does not hold. All text is normalised."""

import re

from engine.answer.request import Request
from engine.text.english import STOP_WORDS
from engine.text.identifiers import identifier_pattern, identifiers
from engine.text.normalise import words
from engine.text.quantities import Quantity, quantities, units
from engine.text.terms import stem, terms

_NUMBER = re.compile(r"(?:(?<![^\s(])-)?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_LARGER_NUMBER_WORD = re.compile(
    r"(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|dozen|half|quarter|twice|double|triple"
)
# Whatever a chat client might turn into a link or a mention.
_LINK = re.compile(r"[^\s<>()\[\]\"]*(?:://|@|\b(?:mailto|tel):|[^\W_]\.[^\W\d_]{2})[^\s<>()\[\]\"]*|<[!#][^>]*>?")
_WORD_AFTER_NUMBER = re.compile(r"\d[ -]?([^\W\d_]+)")


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def without_echoes(text: str, question: Request) -> str:
    """Of all that a question holds, only its identifiers may be repeated: its numbers may be the asker's guess."""
    return _without(text, [*_names(question.text), *question.products])


def unsupported(text: str, source: str, question: Request) -> list[str]:
    links = [link for link in _links(text) if link not in _links(source)]
    text = without_echoes(_LINK.sub(" ", text), question)
    names = [name for name in _names(text) if not identifier_pattern(name).search(source)]
    # The 36 of AB-36 is no measure of anything.
    text, measures = _without(text, _names(text)), _without(source, _names(source))
    missing = sorted(numbers(text) - numbers(measures))
    return list(dict.fromkeys([*links, *names, *missing, *_spelled(text, measures), *_units(text, measures)]))


def _links(text: str) -> list[str]:
    return [link.rstrip(".,;:!?") for link in _LINK.findall(text)]


def _names(text: str) -> list[str]:
    """Identifiers, but for ranges such as 10-12 and sizes such as 20x30."""
    return [name for name in identifiers(text) if not re.fullmatch(r"[\d.]{1,3}[-x][\d.]{1,3}", name)]


def _without(text: str, names: list[str]) -> str:
    for name in names:
        text = identifier_pattern(name).sub(" ; ", text)
    return text


def _spelled(text: str, source: str) -> list[str]:
    known = {*words(source), "one", *(word for n, word in enumerate(_NUMBER_WORDS) if str(n) in numbers(source))}
    spelled = (word for word in words(text) if word in _NUMBER_WORDS or _LARGER_NUMBER_WORD.fullmatch(word))
    return [word for word in spelled if word not in known]


def _units(text: str, source: str) -> list[str]:
    """A number keeps the unit that it has in the source. One that has none there may take a column's."""
    measured = {(number, _unit(q)) for q in quantities(source) for number in _amounts(q)}
    loose = {_unit(unit) for unit in units(source)}
    wrong = [
        quantity.text
        for quantity in quantities(text)
        for number in _amounts(quantity)
        if (unit := _unit(quantity)) and (number, unit) not in measured
        if not (unit in loose and (number, "") in measured)
    ]
    named = loose | {unit for _, unit in measured}
    # "A", "in" and "second" are also plain words.
    wrong += [u.text for u in units(text) if u.kind != "time" and _unit(u) not in named and _unit(u) not in STOP_WORDS]
    # A unit that no list knows, or the thing counted.
    known = {
        *terms(source),
        *words(source),
        *(w for q in quantities(text) for w in re.findall("[a-z]+", q.text.lower())),
    }
    after = (word for word in _WORD_AFTER_NUMBER.findall(text) if word.casefold() not in STOP_WORDS)
    return [*wrong, *(word for word in after if known.isdisjoint([word.casefold(), stem(word.casefold())]))]


def _amounts(quantity: Quantity) -> set[str]:
    return numbers(quantity.text) or set(words(quantity.text)[:1])


def _unit(quantity: Quantity) -> str:
    if quantity.kind == "count":
        return ""
    unit = re.sub(r"^.*\d|[\s.·⋅-]", "", quantity.text) or re.sub(r"[\d\s.,]", "", quantity.text)
    # Case alone tells milli from mega.
    return unit if re.fullmatch(r"[mM][^\W\d_a-z]\w?", unit) else unit.casefold().removesuffix("s") or unit
