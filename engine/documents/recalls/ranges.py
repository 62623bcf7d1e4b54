"""The grammar of ranges, open ends, prefixes and exceptions: one statement in, rules out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.documents.recalls import phrases
from engine.documents.recalls.model import Place, Rule, Span
from engine.documents.recalls.phrases import phrase
from engine.documents.recalls.serials import ANY, are_comparable, compact, fault
from engine.documents.recalls.tokens import MARK, TO, Marked, mark, with_wildcards

_V = rf"""["']?{MARK}(\d+){MARK}["']?"""
_NAME = rf"(?:(?:and including )?(?:{phrases.FIELD.pattern}|numbers?|no\.|#):? ?)?"
_ABOVE = r"(?:after|above|over|(?:higher|greater|later|newer) than|>(?!=))"
_BELOW = r"(?:before|below|under|prior to|(?:lower|less|earlier|older) than|up to but not including|<(?!=))"
_FROM = r"(?:from|(?:start|beginn)ing (?:at|from)|(?:at|on) or (?:after|above)|>=|≥)"
_UNTIL = r"(?:up to and including|up to|up through|through|until|(?:at|on) or (?:before|below)|<=|≤)"
_UPWARDS = r"(?: ?\+| (?:onwards?|upwards?|forward)| (?:and|or|&) (?:later|higher|above|up\w*|after|on\w*|newer|greater|over|beyond))"
_DOWNWARDS = r" (?:and|or|&) (?:earlier|lower|below|before|prior|older|less|under|down)"
_ENDS_HERE = rf"(?! (?:to |than )?{_NAME}{MARK})(?!\w)"
# Each with what its values are: F first, L last, and in lower case an end that is itself left out.
_FORMS = [
    (re.compile(rf"(?<!\w){pattern}", re.IGNORECASE), ends)
    for pattern, ends in [
        (rf"between:? {_NAME}{_V} ?and {_NAME}{_V}", "FL"),
        (rf"(?:start|beginn)ing (?:with|at) {_NAME}{_V},? and ending (?:with|at) {_NAME}{_V}", "FL"),
        (rf"first {_NAME}{_V}[ ,;·]+(?:and )?last {_NAME}{_V}", "FL"),
        (rf"{_ABOVE} {_NAME}{_V},? (?:and|but) {_BELOW} {_NAME}{_V}", "fl"),
        (rf"{_ABOVE} {_NAME}{_V},? (?:and )?{TO} {_NAME}{_V}", "fL"),
        (rf"(?:{_FROM} {_NAME})?{_V},? up to but not including {_NAME}{_V}", "Fl"),
        (rf"(?:(?:{_FROM}|between):? {_NAME})?{_V} ?{TO}:? ?{_NAME}{_V}", "FL"),
        (rf"(?:{_FROM} {_NAME})?{_V}{_UPWARDS}{_ENDS_HERE}", "F"),
        (rf"{_V}{_DOWNWARDS}{_ENDS_HERE}", "L"),
        (rf"{_FROM} ?{_NAME}{_V}", "F"),
        (rf"{_BELOW} ?{_NAME}{_V}", "l"),
        (rf"{_UNTIL} ?{_NAME}{_V}", "L"),
        (rf"{_ABOVE} ?{_NAME}{_V}", "f"),
        (_V, "="),
    ]
]
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_PLACE = phrase(
    r"(?P<start>(?:begin|start)(?:s|n?ing)? with|prefix(?:e[sd])?)|(?P<end>end(?:s|ing)? (?:with|in)|suffix(?:e[sd])?)"
    rf"|(?P<side>first|last) (?:(?P<count>{'|'.join(_COUNTS)}) )?(?:digit|character|number|letter)s?"
)
_PLACE_AFTER = phrase(r"at the (end|start|beginning) of")
_PLAIN_GAP = re.compile(r"""(?:[\s,;:&"'()·|.-]|\b(?:and|or|either|with|a|the|letters?|numbers?)\b)*""", re.IGNORECASE)
_INCLUSIVE = phrase(r"first and last (?:serials?|numbers?)?(?: numbers?)? ?included|both (?:ends )?included|inclusive")
# Words that change what a value means, wherever they stand, and words that do so beside one.
UNREAD = phrase(
    r"digits?|characters?|letters?|positions?|odd|even|followed|preceded|contain\w*|prefix\w*|suffix\w*|blanks?"
    r"|wildcards?|stands? for|represents?|(?:begin|start|end)(?:s|n?ing)? (?:with|in|at|serials?|numbers?)"
    r"|(?:first|last|lowest|highest) (?:affected )?(?:serial|s/n|number|vin|unit)s?|from to|exclusive|every (?:other|second)"
    r"|multiples? of|previously|instead of|rather than|should (?:have )?read|incorrect\w*|misprint\w*"
)
_UNREAD_BESIDE = re.compile(
    r"(?:\b(?:not|to|through|thru|until|between|from|than|about|around|approx\w*|roughly|near|like|since|first|last|start"
    r"|end|min\w*|max\w*|low|high|as of|e\.g)\b|[<>=+~±])[^\w¤]*(?:[\w/]+[^\w¤]+)?¤"
    r"|¤(?:[+*?…/]|\.\.)|¤[^\w¤]*(?:(?:and|or) )?(?:to(?! (?:be|the)\b)|through|thru|on(?:wards?)?\b(?! [\w¤])|up|later|higher"
    r"|lower|earlier|above|following|subsequent|series|ff|et seq|so on)\b|¤ ?-(?! [A-Za-z]{3})",
    re.IGNORECASE,
)
_IF = phrase(
    r"if|unless|provided|once|when|only|(?:with|without|bearing|having|showing|marked|that (?:have|has|bear|show|carry))"
    rf"(?! (?:the |a |an |these |any of the )?(?:following|{phrases.FIELD.pattern}|models?)| ?\W?¤)"
    r"|(?:made|built|manufactured|produced|sold|shipped) (?:after|before|since|from|between|in|at)"
)


@dataclass(frozen=True)
class Context:
    """What a heading, a lead-in or a column says about the values under it."""

    field: str = ""
    excludes: bool = False
    place: Place = "whole"
    models: tuple[str, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class _Found:
    span: Span
    start: int
    end: int
    field: str
    also: tuple[Span, ...] = ()
    doubt: str = ""


def read_statement(text: str, blank: Rule, context: Context, role_of: Callable[[str], str]) -> list[Rule]:
    """The rules that a statement gives, each a copy of `blank`; none if it holds no value."""
    marked = mark(_INCLUSIVE.sub("", text.replace(MARK, " ")), context.field, role_of)
    if not marked.values:
        return []
    found, rest = _spans(marked)
    found, rest = _placed(found, rest, context.place)
    doubt = context.doubt or _unread(rest)
    rules = []
    for item, models in zip(found, _models(found, marked), strict=True):
        excludes, unclear = _polarity(rest, item.start, context.excludes)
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
    text = _INCLUSIVE.sub("", text)
    places = list(_PLACE.finditer(text))
    excludes, doubt = _polarity(f"{text} ¤", len(text) + 1, outer.excludes)
    return replace(
        outer,
        field=phrases.field_named(text) or outer.field,
        excludes=excludes,
        place=_place(places[-1]) if places else outer.place,
        doubt=outer.doubt or doubt or (_unread(_PLACE.sub("", text)) if phrases.FIELD.search(text) else ""),
    )


def _spans(marked: Marked) -> tuple[list[_Found], str]:
    """The spans in order, and the text with each blotted out by ¤, so that every place in it stays the same."""
    found, rest = [], marked.text
    for pattern, ends in _FORMS:
        for match in pattern.finditer(rest):
            tokens = [marked.values[int(number)] for number in match.groups()]
            values = [with_wildcards(token.text) if not token.text.endswith("*") else token.text for token in tokens]
            if "ending" in match[0].casefold() and not (are_comparable(*values) and len(compact(values[0])) > 3):
                continue
            found.append(_Found(_span(values, ends), *match.span(), tokens[0].field))
            rest = _blot(rest, match, "¤")
    return sorted(found, key=lambda item: item.start), rest


def _span(values: Sequence[str], ends: str) -> Span:
    # One star stands for any ending; a run of them, like any other wildcard, for one character each.
    is_prefix = all(re.search(r"[^*]\*$", value) for value in values)
    values = [with_wildcards(value.rstrip("*-") if is_prefix else value) for value in values]
    return Span(
        first=values[0] if ends[0] in "Ff=" else "",
        last=values[-1] if ends[-1] in "Ll=" else "",
        place="start" if is_prefix else "whole",
        without_first="f" in ends,
        without_last="l" in ends,
    )


def _blot(text: str, match: re.Match[str], filler: str) -> str:
    return text[: match.start()] + filler * len(match[0]) + text[match.end() :]


def _place(match: re.Match[str]) -> Place:
    return "start" if match["start"] or (match["side"] or "").casefold() == "first" else "end"


def _placed(found: Sequence[_Found], rest: str, place: Place) -> tuple[list[_Found], str]:
    """Applies "beginning with" and its kin to the list of values that follows."""
    placed: list[_Found] = []
    starts: list[_Found] = []
    position, width = 0, 0
    for item in found:
        gap = rest[position : item.start]
        cues = list(_PLACE.finditer(rest, position, item.start))
        after = _PLACE_AFTER.search(rest, item.end)
        if cues:
            is_joined = place == "start" and _place(cues[-1]) == "end" and not re.search(r"\bor\b|;", gap)
            starts = [earlier for earlier in placed if earlier.span.place == "start"] if is_joined else []
            placed = [earlier for earlier in placed if earlier not in starts]
            place, count = _place(cues[-1]), (cues[-1]["count"] or "").casefold()
            width = _COUNTS.index(count) + 1 if count else 0
            rest = _blot(rest, cues[-1], " ")
        elif after and _PLAIN_GAP.fullmatch(rest[item.end : after.start()].replace("¤", "")):
            place = "end" if after[1].casefold() == "end" else "start"
        elif position and not _PLAIN_GAP.fullmatch(gap):
            place, starts, width = "whole", [], 0
        span = item.span if place == "whole" else item.span.model_copy(update={"place": place})
        item = replace(item, span=span, doubt=_odd_value(span, width))
        placed += [replace(item, also=(start.span,), doubt=item.doubt or start.doubt) for start in starts] or [item]
        position = item.end
    return placed, re.sub(r"\b(?:letters?|digits?|characters?)(?=\W{1,3}¤)", lambda m: " " * len(m[0]), rest)


def _odd_value(span: Span, width: int) -> str:
    value = compact(span.first or span.last)
    if width and len(value) != width:
        return f"{span} is not {width} characters long"
    if span.place == "whole" and not any(character.isdigit() or character == ANY for character in value):
        return f"{span} is not a whole serial"
    return ""


def _unread(rest: str) -> str:
    if match := UNREAD.search(rest) or phrases.HEDGE.search(rest) or _UNREAD_BESIDE.search(re.sub("¤+", "¤", rest)):
        return f'the words "{match[0].replace("¤", "…").strip()}" could not be applied to a serial'
    return ""


def _polarity(rest: str, position: int, inherited: bool) -> tuple[bool, str]:
    """Whether the value at this place is spared, and any doubt of that."""
    clause, before = _clause(rest, position)
    is_excepted = phrases.EXCEPT.search(before) is not None
    main = phrases.EXCEPT.split(clause)[0]
    spares = phrases.SPARES.search(main.strip()) is not None
    covers = phrases.COVERS.search(phrases.SPARES.sub("", main.strip())) is not None
    if spares and phrases.THE_REST.search(before) and not is_excepted:
        return False, ""
    if spares and covers and not re.search(r"\b(?:affected|recalled) (?:range|serial|batch|lot)", main):
        return False, "it both covers and spares units in one sentence"
    excludes = (spares or (inherited and not covers)) != is_excepted
    if excludes and _IF.search(clause[len(main) :] if is_excepted else clause):
        return True, "it spares units on a condition that a serial does not show"
    if not excludes and phrases.THE_REST.search(before[-30:]) and re.search(r"\boutside\b", before):
        return False, "it speaks of units outside a range"
    return excludes, ""


def _clause(rest: str, position: int) -> tuple[str, str]:
    """The clause around a place, and its words before that place, without any remarks in brackets elsewhere."""
    for aside in re.finditer(r"\([^()]*\)", rest):
        if not aside.start() < position < aside.end():
            rest = _blot(rest, aside, " ")
        elif phrases.SPARES.search(aside[0]):
            return aside[0], rest[aside.start() : position]
    breaks = [m for m in re.finditer(r";|,? (?:but|while|whereas|however)\b(?! not)", rest) if _parts_clauses(rest, m)]
    start = max((match.end() for match in breaks if match.end() <= position), default=0)
    end = min((match.start() for match in breaks if match.start() > position), default=len(rest))
    return rest[start:end], rest[start:position]


def _parts_clauses(rest: str, match: re.Match[str]) -> bool:
    sides = rest[: match.start()], rest[match.end() :]
    return all(phrases.COVERS.search(side) or phrases.SPARES.search(side) for side in sides)


def _models(found: Sequence[_Found], marked: Marked) -> list[tuple[str, ...]]:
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
