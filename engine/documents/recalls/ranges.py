"""One statement of a notice in, rules out. Any word that could change them and was not used leaves a doubt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.documents.recalls import phrases
from engine.documents.recalls.model import Place, Rule, Span
from engine.documents.recalls.phrases import phrase
from engine.documents.recalls.polarity import polarity
from engine.documents.recalls.serials import fault, form
from engine.documents.recalls.spans import PLACE, Found, apply_places, blot, find_spans, place_of
from engine.documents.recalls.tokens import MARK, Marked, mark

# A token's role where the notice as a whole settles it, or "".
RoleOf = Callable[[str], str]

_COUNT = r"(?:\d\d?|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
# These say nothing that the values do not.
_REDUNDANT = phrase(
    r"first and last (?:serials?|numbers?)?(?: numbers?)? ?included|both (?:ends )?included|inclusive"
    rf"|(?<!first )(?<!last ){_COUNT}[- ](?:digit|character)(?= )"
    rf"|followed by (?:an? )?(?:{_COUNT}|any|other|series of)[- ](?:more |other )?(?:digit|character|number|letter)s?"
)
_A_RANGE = phrase(rf"{phrases.FIELD.pattern} range|range of|in the range")
_LONGEST_SERIAL = 24
# Words that change what a value means, wherever they stand, and words that do so beside one.
UNREAD = phrase(
    r"digits?|characters?|letters?|positions?|odd|even|followed|preceded|contain\w*|prefix\w*|suffix\w*|blanks?"
    r"|wildcards?|stands? for|represents?|(?:begin|start|end)(?:s|n?ing)? (?:with|in|at|serials?|numbers?)"
    r"|(?:first|last|lowest|highest) (?:affected )?(?:serial|s/n|number|vin|unit)s?|from to|exclusive"
    r"|every (?:other|second)|multiples? of|previously|instead of|rather than|should (?:have )?read|incorrect\w*"
    r"|misprint\w*"
)
_UNREAD_BESIDE = re.compile(
    r"(?:\b(?:not|(?<!applies )(?<!apply )(?<!limited )to|through|thru|until|between|from|than|about|around"
    r"|approx\w*|roughly|near|like|since"
    r"|first|last|start|end|min\w*|max\w*|low|high|as of|e\.g)\b|[<>=+~±])[^\w¤]*(?:[\w/]+[^\w¤]+)?¤"
    r"|¤(?:[+*?/]| ?\.\.)|\((?:first|from|start)\b|¤[^\w¤]*(?:(?:and|or) )?(?:to(?! be\b)|through|thru"
    r"|on(?:wards?)?\b(?! [\w¤])"
    r"|up|later|higher|lower|earlier|above|following|subsequent|series|ff|et seq|so on)\b|¤ ?-(?! [A-Za-z]{3})",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Context:
    """What a heading, a lead-in or a column says about the values under it."""

    field: str = ""
    excludes: bool = False
    place: Place = "whole"
    models: tuple[str, ...] = ()
    doubt: str = ""


def read_statement(text: str, blank: Rule, context: Context, role_of: RoleOf) -> list[Rule]:
    """The rules that a statement gives, each a copy of `blank`; none if it holds no value."""
    marked = mark(_REDUNDANT.sub("", re.sub(f"[{MARK}¤]", " ", text)), context.field, role_of)
    if not marked.values:
        return []
    found, rest = apply_places(*find_spans(marked), context.place)
    found = _as_range(found, rest)
    # In "extended to A to B" the first "to" is no part of a range; in "extended to B" it is.
    for item in found:
        if item.span.first != item.span.last and (to := re.search(r"\bto (?:[\w/]+ ){0,2}$", rest[: item.start])):
            rest = blot(rest, to, " ")
    doubt = context.doubt or _unread(rest) or _glued(found)
    rules = []
    for item, models in zip(found, _models(found, marked), strict=True):
        excludes, unclear = polarity(rest, item.start, context.excludes)
        for_rule = {
            "spans": (*item.also, item.span),
            "excludes": excludes,
            "models": models or context.models,
            "field": item.field,
            "doubt": doubt or unclear or item.doubt or fault(item.span),
        }
        rules.append(blank.model_copy(update=for_rule))
    return rules


def announced(text: str, outer: Context) -> Context:
    """What a heading or lead-in with no values of its own says of those that follow."""
    text = _REDUNDANT.sub("", text)
    places = [place_of(cue) for cue in PLACE.finditer(text)]
    excludes, doubt = polarity(f"{text} ¤", len(text) + 1, outer.excludes)
    unread = _unread(text if None in places else PLACE.sub("", text)) if phrases.FIELD.search(text) else ""
    return replace(
        outer,
        field=phrases.field_named(text) or outer.field,
        excludes=excludes,
        place=(places[-1] if places else None) or outer.place,
        doubt=outer.doubt or doubt or unread,
    )


def _is_single(item: Found) -> bool:
    return item.span.first == item.span.last and item.span.place == "whole"


def _as_range(found: list[Found], rest: str) -> list[Found]:
    """Two lone values that are called a range are its ends."""
    if len(found) != 2 or not all(map(_is_single, found)) or not _A_RANGE.search(rest[: found[0].start]):
        return found
    if phrases.SPARES.search(rest) or phrases.EXCEPT.search(rest):
        return found
    return [replace(found[0], span=Span(first=found[0].span.first, last=found[1].span.first))]


def _glued(found: Sequence[Found]) -> str:
    forms = {form(item.span.first): item.span.first for item in found if _is_single(item)}
    for shape, value in forms.items():
        holds_another = any(len(other) > 4 and other in shape and len(shape) > len(other) + 3 for other in forms)
        if holds_another or len(shape) > _LONGEST_SERIAL:
            return f"{value[:40]} looks like table cells that have run together"
    return ""


def _unread(rest: str) -> str:
    if match := UNREAD.search(rest) or phrases.HEDGE.search(rest) or _UNREAD_BESIDE.search(re.sub("¤+", "¤", rest)):
        return f'the words "{match[0].replace("¤", "…").strip()}" could not be applied to a serial'
    return ""


def _models(found: Sequence[Found], marked: Marked) -> list[tuple[str, ...]]:
    """Each span's models: those before it or, where a statement names them after its spans, those after."""
    edges = sorted({item.start for item in found})
    gaps = [
        tuple(name for place, name in marked.models if low <= place < high)
        for low, high in zip([0, *edges], [*edges, len(marked.text)], strict=True)
    ]
    if gaps[0] and gaps[-1]:
        return [tuple(dict.fromkeys(name for gap in gaps for name in gap))] * len(found)
    if gaps[-1]:
        return [next(gap for gap in gaps[edges.index(item.start) + 1 :] if gap) for item in found]
    return [next((gap for gap in reversed(gaps[: edges.index(item.start) + 1]) if gap), ()) for item in found]
