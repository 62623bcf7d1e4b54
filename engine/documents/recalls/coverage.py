"""Which units a notice covers. Each statement about that becomes a rule, is harmless, or leaves a doubt."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from engine.documents.model import Block, Section
from engine.documents.recalls import phrases
from engine.documents.recalls.model import SERIAL, Rule
from engine.documents.recalls.phrases import phrase
from engine.documents.recalls.ranges import UNREAD, Context, RoleOf, announced, read_statement
from engine.documents.recalls.scopes import with_checked_exceptions
from engine.documents.recalls.statements import statements
from engine.documents.recalls.tables import read_table
from engine.documents.recalls.tokens import unglued
from engine.text.identifiers import identifiers
from engine.text.normalise import normalise

_LOCATES = phrase(
    r"locat\w+|printed|found|find|stamped|etched|engraved|embossed|mou?lded|marked|labels?|plates?|stickers?|tags?"
    r"|appears?|shown|displayed|visible|(?:is|are) (?:on|in|at|under|inside|behind|the)|format|consists?|long"
)
_HANDLES = phrase(
    r"record|write|provide|need|check|enter|send|photo\w*|note|submit|read|give|quote|verify|confirm|identif\w+|log"
    r"|report|compare|look|register\w*|ask\w*|e-?mail|include|including|have|match\w*|copy|scan|required?|supply"
)
_POINTS = phrase(r"following|below|above|listed|these|this range|that range|table|as follows")
_CANNOT_DECIDE = phrase(r"cannot|can't|not (?:yet|been|known|available|enough|sequential\w*|in order)|unknown|no way")
_EXAMPLE = phrase(r"for (?:example|instance)|e\.g|example|such as|looks? like|format")
_MORE = phrase(
    rf"also (?:\w+ )?{phrases.COVERS.pattern}|^in addition(?! to)|^additionally|{phrases.COVERS.pattern},? (?:as well|too)"
    r"|(?:additional|further|more|other) (?:\w+ ){1,3}(?:are|is|have been) (?:now )?(?:affected|recalled|included)"
    r"|(?:extend|expand)(?:s|ed)? to"
)
_A_LIST = phrase(r"lists?|listed|listing|additional|other|more|further|remaining")
_ALL_UNITS = phrase(
    r"(?:all|every)(?![-,])(?! (?:model years?|others?|known|affected|recalled|of the following|the following|owners?"
    r"|dealers?|customers?|consumers?|colou?rs?|sizes?|costs?|such|these|those|claims?|repairs?|work)\b)"
)
_LONGEST_QUOTE = 400

Named = Callable[[str], list[str]]


def read_rules(sections: Sequence[Section], role_of: RoleOf, named: Named, is_amendment: bool) -> list[Rule]:
    """`named` gives the notice's subjects that a text names."""
    rules: list[Rule] = []
    remarks: list[Rule] = []
    number = 0
    for section in sections:
        heading = normalise(section.heading)
        blank = Rule(section=section.number, quote=heading, block=number)
        outer = Context(models=next(filter(None, (tuple(named(normalise(h))) for h in section.path[:0:-1])), ()))
        rules += read_statement(heading, blank, outer, role_of)
        context = outer = announced(heading, outer)
        for block in section.blocks:
            number += 1
            blank = Rule(section=section.number, quote="", block=number)
            context = _read_block(block, blank, (outer, context), (role_of, named), rules, remarks)
    rules = with_checked_exceptions(rules)
    rules += [doubt for remark in remarks if (doubt := _read_remark(remark, rules))]
    return _with_default(rules, sections, is_amendment)


def _read_block(
    block: Block,
    blank: Rule,
    contexts: tuple[Context, Context],
    knowledge: tuple[RoleOf, Named],
    rules: list[Rule],
    remarks: list[Rule],
) -> Context:
    """Adds to `rules` and `remarks`, and returns what the block announces for the next."""
    (outer, context), (role_of, named) = contexts, knowledge
    if block.table is not None:
        rules += read_table(block.table, blank, context, role_of)
        return replace(outer, field=context.field)
    is_bare = False
    for quote in statements(block):
        text = unglued(quote)
        here = blank.model_copy(update={"quote": quote})
        is_bare = len(re.findall(r"\b[a-z]{3,}\b", re.sub(r"through|and|between|from", "", text))) < 3
        own = context if is_bare or block.kind == "list" else replace(outer, field="")
        own = replace(own, models=_products(text, named) or own.models)
        if _EXAMPLE.search(text) and not phrases.COVERS.search(text):
            remarks.append(here)
        elif found := read_statement(text, here, own, role_of):
            rules += [_shortened(_with_products(rule, text, named, len(found))) for rule in found]
            context = replace(context, models=found[-1].models) if text.endswith(":") else context
        else:
            remarks.append(here.model_copy(update={"models": tuple(named(text)) or outer.models}))
            context = _lead_in(text, outer, context, named, is_bare)
    return context if is_bare or block.text.rstrip().endswith(":") or block.kind == "paragraph" else outer


def _lead_in(text: str, outer: Context, context: Context, named: Named, is_bare: bool) -> Context:
    if text.endswith(":") or (phrases.FIELD.search(text) and (_POINTS.search(text) or is_bare)) or _POINTS.search(text):
        base = context if is_bare and not phrases.COVERS.search(text) else replace(outer, field=context.field)
        return replace(announced(text, base), models=tuple(named(text)) or outer.models)
    return replace(context, models=tuple(named(text))) if is_bare and named(text) else context


def _products(text: str, named: Named) -> tuple[str, ...]:
    """The subjects that are names rather than codes, which the grammar does not see."""
    return tuple(name for name in named(text) if identifiers(name) != [name])


def _with_products(rule: Rule, text: str, named: Named, count: int) -> Rule:
    products = _products(text, named)
    if len(products) > 1 and count > 1 and not rule.doubt:
        end = text.find(rule.spans[-1].first or rule.spans[-1].last)
        before = [(text.rfind(name, 0, max(end, 0)), name) for name in products]
        is_leading = text.find(products[0]) < min((text.find(value) for value in identifiers(text)), default=0)
        if is_leading and len(products) == count and max(before)[0] >= 0:
            return rule.model_copy(update={"models": (max(before)[1],)})
    return rule.model_copy(update={"models": tuple(dict.fromkeys((*rule.models, *products)))})


def _shortened(rule: Rule) -> Rule:
    if len(rule.quote) <= _LONGEST_QUOTE:
        return rule
    middle = max(rule.quote.find(rule.spans[-1].first or rule.spans[-1].last), 0)
    start = rule.quote.rfind(" ", 0, max(middle - _LONGEST_QUOTE // 2, 0)) + 1
    end = rule.quote.find(" ", middle + _LONGEST_QUOTE // 2)
    quote = f"{'… ' if start else ''}{rule.quote[start:] if end < 0 else rule.quote[start:end] + ' …'}"
    return rule.model_copy(update={"quote": quote})


def _read_remark(remark: Rule, rules: Sequence[Rule]) -> Rule | None:
    """What a statement without values adds: a doubt, every unit, or nothing."""
    text = unglued(remark.quote)
    covers = bool(phrases.COVERS.search(phrases.SPARES.sub("", text))) and not phrases.SPARES.search(text)
    doubt = next(_doubts(text, covers), "")
    is_all = covers and _ALL_UNITS.search(text) and not _POINTS.search(text) and not phrases.FIELD.search(text)
    if not doubt and (is_all or (phrases.ALL_SERIALS.search(text) and not phrases.SPARES.search(text))):
        rivals = [r for r in rules if not r.excludes and (not r.models or set(r.models) & set(remark.models))]
        if not (rivals if remark.models else [rule for rule in rules if not rule.excludes]):
            return remark
        doubt = "it gives serials but also speaks of all units"
    elif not doubt and covers and _MORE.search(text) and not _POINTS.search(text) and not text.endswith(":"):
        doubt = "it adds units without giving their serials"
    elif not doubt and text.endswith(":") and phrases.FIELD.search(text) and covers:
        is_followed = any(rule.block in (remark.block, remark.block + 1, remark.block + 2) for rule in rules)
        doubt = "" if is_followed else "the serials that it announces could not be found"
    return remark.model_copy(update={"doubt": doubt}) if doubt else None


def _doubts(text: str, covers: bool) -> Iterator[str]:
    is_about_serials = phrases.field_named(text) == SERIAL
    if phrases.HEDGE.search(text) and (covers or is_about_serials or _A_LIST.search(text) or "range" in text):
        yield "it says that other units may be affected"
    if not is_about_serials or phrases.ALL_SERIALS.search(text):
        return
    if phrases.ELSEWHERE.search(text) and _A_LIST.search(text):
        yield "its serials are listed somewhere else"
    if _CANNOT_DECIDE.search(text) and not re.search(r"(?i)^if\b|\bif you\b", text):
        yield "it says that the serial does not decide"
    if phrases.SPARES.search(text) and phrases.THE_REST.search(text) and not covers:
        return
    if phrases.SPARES.search(text) and UNREAD.search(text) and not text.endswith(":"):
        yield "what it says of serials could not be read as a range"
    is_harmless = _LOCATES.search(text) or _HANDLES.search(text) or _POINTS.search(text) or text.endswith(":")
    has_operator = UNREAD.search(re.sub(r"(?i)first and last \w+", "", text)) and not text.endswith(":")
    if covers and (has_operator or not (is_harmless or phrases.SOME.search(text) or len(text.split()) <= 6)):
        yield "what it says of serials could not be read as a range"


def _with_default(rules: list[Rule], sections: Sequence[Section], is_amendment: bool) -> list[Rule]:
    """A notice that only spares serials covers the rest; one that names none cannot clear any."""
    if any(not rule.excludes for rule in rules):
        return rules
    said = [(s.number, text) for s in sections for block in s.blocks for text in statements(block)]
    scope = [(number, text) for number, text in said if phrases.COVERS.search(text)]
    if is_amendment and not any(re.search(r"(?i)extend|expand|wide[nr]|now\b|add(?:s|ed)\b", text) for _, text in said):
        return rules
    number, quote = (scope or said or [(1, "")])[0]
    is_some = is_amendment or any(phrases.SOME.search(text) for _, text in scope)
    doubt = "it gives no serials" if is_some or not rules else ""
    return [*rules, Rule(section=number, quote=quote[: _LONGEST_QUOTE * 2], doubt=doubt)]
