"""Whether a quote bears out a claim, as far as code can tell. A refusal costs little: the quote is shown alone."""

import re
from collections.abc import Iterator

from engine.answer import bounds, cues, literals, senses, swaps
from engine.text.normalise import normalise, words

# Only code clears a unit.
_LIKE_A_VERDICT = re.compile(
    r"\b(?:recall|(?:un)?affected|all[ -]clear|good to go|harmless|rückruf|betroffen|rappel|retirada|afectad|richiamo"
    r"|terugroep|safe\b(?<!not safe)(?<!n't safe)(?<!never safe))"
)
_COMPOUND = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]+)+")


def faults(claim: str, quote: str, place: str = "") -> list[str]:
    """Why the claim may not be shown. `place` is the title, headings and products that the quote stands under."""
    language, own = cues.language_of(claim), cues.language_of(quote)
    claim, place = literals.in_digits(normalise(claim), language), normalise(place)
    quote = literals.in_digits(normalise(quote), own)
    if missing := literals.unsupported(claim, quote, place):
        return [f"Not in the quote: {', '.join(missing)}."]
    swapped = swaps.faults(_unbroken(claim), _unbroken(quote))
    said, given = _unbroken(literals.measures(claim, quote)).lower(), _unbroken(literals.measures(quote, claim)).lower()
    said = cues.SILENCE.sub(" ", cues.YES_OR_NO.sub("", said))
    found = [
        *verdict_faults(claim, f"{quote}\n{place}"),
        *_senses(said, given, place.lower(), language == own),
        *swapped,
    ]
    return list(dict.fromkeys(found))


def verdict_faults(text: str, source: str) -> Iterator[str]:
    for word in _LIKE_A_VERDICT.findall(text.lower()):
        if word not in source.lower():
            yield f"Only code or the quote may say {word!r}."


def coined(claim: str, quote: str, section: str) -> list[str]:
    """Names put together from words that the section has outside the quote, as a planted instruction may ask."""
    elsewhere = set(words(section)) - set(words(quote))
    return [name for name in _COMPOUND.findall(claim) if elsewhere.issuperset(words(name))]


def _unbroken(text: str) -> str:
    """Without the marks that end no clause: an abbreviation's point, and the bar between a label and its value."""
    return re.sub(r"(?<![^|\n])([^|\d\n]+) \|", r"\1:", re.sub(r"\.(?= [a-z(])|(?<=\d [a-z]{3})\.(?= \d)", "⋅", text))


def _senses(claim: str, quote: str, place: str, same_language: bool) -> Iterator[str]:
    yield from bounds.faults(claim, quote, place)
    unbounded = bounds.without_bounds(claim), bounds.without_bounds(quote)
    yield from senses.order_faults(*unbounded, same_language=same_language)
    yield from senses.negation_faults(*unbounded, same_language=same_language)
    yield from senses.direction_faults(claim, quote)
