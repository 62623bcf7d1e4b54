"""One serial against the notices: affected, clear, or unknown with the reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.answer.findings import Result
from engine.documents.recalls.model import SERIAL, Condition, Notice, Passage, Rule, Span
from engine.documents.recalls.serials import compact, form, holds, looks_alike, series
from engine.recalls.matching import Subject, is_named_by, may_concern, named_models, names, notices_about
from engine.recalls.numbers import Number
from engine.recalls.parts import is_among, stems_of
from engine.text.identifiers import identifiers

CLEAR: tuple[Result, ...] = ("not_affected", "no_recall")
_OPEN_MODELS = re.compile(r"\b(?:series|family|range|others?)\b|\d-?[xX*]+\b", re.IGNORECASE)
_MAY_CONCERN = "a notice may concern it, and I could not work out whether it does"
_DENIAL = re.compile(r"\b(?:no|not|non|without|never|lacks?|missing|\w+n'?t)\b", re.IGNORECASE)
_UNSURE = re.compile(
    r"\b(?:not sure|unsure|(?:don'?t|do not) know|can'?t (?:see|tell)|maybe|whether|if)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Unit:
    subject: Subject
    serial: str
    field: str = ""
    details: tuple[Number, ...] = ()


@dataclass(frozen=True)
class Finding:
    """What one notice says of a unit."""

    notice: Notice
    result: Result
    reason: str
    passages: tuple[Passage, ...] = ()
    # False where the notice only might be about the unit.
    is_about: bool = True


@dataclass(frozen=True)
class Judgement:
    result: Result
    reason: str = ""
    # Those that decided.
    findings: tuple[Finding, ...] = ()


def judge(unit: Unit, notices: Sequence[Notice]) -> Judgement:
    about = notices_about(unit.subject, notices)
    findings = _amended([_against(unit, notice) for notice in about if notice.rules])
    findings += [
        Finding(notice, "unknown", _MAY_CONCERN, notice.rules[:1], is_about=False)
        for notice in notices
        if notice not in about and may_concern(notice, unit.subject) and not _is_settled(unit, notice, about)
    ]
    if not about and not unit.subject.label:
        findings += _listing_it(unit, notices)
    for result in ("affected", "unknown", "not_affected"):
        if deciding := tuple(finding for finding in findings if finding.result == result):
            return Judgement(result, deciding[-1].reason, deciding)
    return Judgement("unknown", "its notice gives no serials") if about else Judgement("no_recall")


def _listing_it(unit: Unit, notices: Sequence[Notice]) -> list[Finding]:
    """Where the question names no part, a notice that lists this very serial may be about a part of the unit."""
    reason = "a notice lists this serial, and I could not work out whether it is about this unit"
    return [
        Finding(notice, "unknown", reason, (rule,), is_about=False)
        for notice in notices
        for rule in notice.rules
        if rule.spans and not rule.excludes and not notice.products and _holds(rule, unit.serial)
        if not _are_alike({unit.subject.name}, set(notice.subjects), notice) or not series(unit.subject.name)
    ]


def _is_settled(unit: Unit, other: Notice, about: Sequence[Notice]) -> bool:
    """A second notice that only might concern the unit does not matter where its serials would clear it anyway."""
    return bool(about) and _against(unit, other).result == "not_affected"


def _amended(findings: list[Finding]) -> list[Finding]:
    """An amendment that takes units out overrules the notice that it amends."""
    for later in list(findings):
        is_spared = any(isinstance(passage, Rule) and passage.excludes for passage in later.passages)
        only_spares = all(rule.excludes for rule in later.notice.rules)
        for earlier in [f for f in findings if f.notice.document in later.notice.amends and f.result == "affected"]:
            index = findings.index(earlier)
            if later.result == "not_affected" and is_spared:
                findings[index] = replace(earlier, result="not_affected", reason=later.reason)
            elif later.result != "affected" and later.notice.narrows and not only_spares:
                reason = "one notice covers it and a later one narrows the range without naming it"
                findings[index] = replace(earlier, result="unknown", reason=reason)
    return findings


def _against(unit: Unit, notice: Notice) -> Finding:
    rules, is_model_known = _for_model(unit, notice)
    covering = [rule for rule in rules if not rule.excludes and not rule.doubt]
    field = unit.field or SERIAL
    own = [rule for rule in covering if rule.field == field or not rule.spans]
    sparing = [rule for rule in rules if rule.excludes and (rule.field == field or not rule.spans)]
    inside = [rule for rule in own if _holds(rule, unit.serial)]
    spared = [rule for rule in sparing if _holds(rule, unit.serial)]
    if spared:
        reason = next((rule.doubt for rule in rules if rule.doubt and (rule in spared or not rule.excludes)), "")
        reason = (
            f"the notice lists it as an exception, but {reason}" if reason else _model_needed(spared, is_model_known)
        )
        return _finding(notice, "not_affected", "the notice makes an exception for it", reason, spared[:1])
    if inside:
        unmet = [condition for condition in notice.conditions if not _is_met(condition, unit.subject.about)]
        unsure = [
            r for r in sparing if (r.doubt and not r.spans) or (_holds(r, unit.serial) is None and not inside[0].spans)
        ]
        reason = _model_needed(inside, is_model_known or _covers_every_model(inside, covering))
        reason = reason or next(_reservations(unit, notice, covering, bool(unmet or unsure)), "")
        said = f"it is among the serials {inside[0]}" if inside[0].spans else "the notice covers every unit"
        return _finding(notice, "affected", said, reason, [inside[0], *unmet[:1], *unsure[:1]])
    doubtful = [
        rule for rule in rules if rule.doubt and not (rule.excludes and _holds(rule, unit.serial) is False and own)
    ]
    reason = next(_objections(unit, notice, rules, own, doubtful), "")
    shown = doubtful[:1] or sorted(own or covering or notice.rules, key=lambda r: not _is_near(r, unit.serial))
    return _finding(notice, "not_affected", "it is outside the recalled serials", reason, shown)


def _finding(notice: Notice, result: Result, said: str, doubt: str, passages: Sequence[Passage]) -> Finding:
    if not doubt and not notice.is_certain and result == "affected":
        doubt = "a bulletin singles it out, but does not say that it is a recall"
    return Finding(notice, "unknown" if doubt else result, doubt or said, tuple(passages))


def _holds(rule: Rule, serial: str) -> bool | None:
    results = [holds(span, serial) for span in rule.spans]
    return False if False in results else None if None in results else True


def _is_near(rule: Rule, serial: str) -> bool:
    return any(compact(span.first)[:4] == compact(serial)[:4] for span in rule.spans)


def _for_model(unit: Unit, notice: Notice) -> tuple[list[Rule], bool]:
    """The rules that may hold for the unit's model, and whether the question settles that model."""
    stated = [set(rule.models) for rule in notice.rules if rule.models and not rule.excludes]
    models = [model for rule in notice.rules for model in rule.models]
    said = named_models(models, f"{unit.subject.name} : {unit.subject.about}", notice)
    # A name that every rule shares, such as the part's own, tells no rule from another.
    shared = set.intersection(*stated) if stated else set()
    if telling := said - shared:
        return [rule for rule in notice.rules if _may_hold(rule, telling, shared, unit, notice)], True
    alternatives = [models - shared for models in stated if models != shared]
    return list(notice.rules), all(_are_alike(said, models, notice) for models in alternatives)


def _may_hold(rule: Rule, said: set[str], shared: set[str], unit: Unit, notice: Notice) -> bool:
    own = set(rule.models) - shared
    if not own or own & said or _OPEN_MODELS.search(" ".join(own)) or _spans_model(own, said, notice):
        return True
    if rule.doubt:
        # A statement that could not be read may hide this model in a glued cell.
        return not rule.spans or any(_is_glued_in(model, other) for model in said for other in (*own, str(rule)))
    siblings = [other for other in notice.rules if said & set(other.models)]
    is_parallel = any(other.block == rule.block for other in siblings) or _are_alike(said, own, notice)
    return not is_parallel and not rule.excludes


def _spans_model(own: set[str], said: set[str], notice: Notice) -> bool:
    """Whether the rule's models are the ends of a range of models that holds the unit's."""
    ranges = [name.partition(" to ") for name in notice.mentions if " to " in name]
    return any(first in own and holds(Span(first=first, last=last), m) for first, _, last in ranges for m in said)


def _is_glued_in(model: str, text: str) -> bool:
    return compact(model) in compact(text) and len(compact(text)) > len(compact(model)) + 4


def _are_alike(some: set[str], others: set[str], notice: Notice) -> bool:
    """Whether two sets of names are alternatives, as two models are and a model and its part are not."""
    if some & set(notice.products) and others & set(notice.products):
        return True
    return any(form(one) == form(other) or series(one) == series(other) != "" for one in some for other in others)


def _covers_every_model(inside: Sequence[Rule], covering: Sequence[Rule]) -> bool:
    return {model for rule in covering for model in rule.models} <= {model for rule in inside for model in rule.models}


def _model_needed(matched: Sequence[Rule], is_model_known: bool) -> str:
    if is_model_known or any(not rule.models for rule in matched):
        return ""
    return "the notice lists it for some models only, and the question does not name one of those"


def _reservations(unit: Unit, notice: Notice, covering: Sequence[Rule], has_condition: bool) -> Iterator[str]:
    """Why a serial that the notice lists may still not be recalled."""
    if has_condition:
        yield "the serial is among those recalled, but the notice sets a further condition"
    if unit.subject.is_described and unit.subject.doubt:
        yield f"the serial is among those recalled, but {unit.subject.doubt}"
    for field in {rule.field for rule in covering if rule.spans} - {unit.field or SERIAL}:
        given = [number.text for number in unit.details if number.field == field]
        if not any(_holds(rule, value) for rule in covering if rule.field == field for value in given):
            yield f"it is among those recalled, but the notice also goes by {field}"
    years = [int(year) for year in re.findall(r"(?<![\w-])(?:19|20)\d\d(?![\w-])", unit.subject.about)]
    if notice.years and years and not set(years) & set(notice.years):
        yield f"the notice does not name the model year {years[0]}"
    elif notice.years and not years and not any(rule.spans for rule in notice.rules):
        yield "the notice goes by model year, which the question does not give"


def _is_met(condition: Condition, text: str) -> bool:
    """Whether the question says that the unit has what it needs, or lacks what would spare it."""
    clauses = re.split(r"[.,;:?!]|\b(?:and|but)\b", text)
    for clause in clauses:
        stems = stems_of(clause) | set(re.findall(r"\d+", clause))
        said = [word for word in condition.words if word in stems or is_among(word, stems)]
        is_denied = _DENIAL.search(clause) is not None
        enough = min(2, len(condition.words)) if condition.spares else len(condition.words) * 2 / 3
        if said and len(said) >= enough and not _UNSURE.search(clause):
            return is_denied == condition.spares
    return False


def _objections(
    unit: Unit, notice: Notice, rules: Sequence[Rule], own: Sequence[Rule], doubtful: Sequence[Rule]
) -> Iterator[str]:
    """Why a serial that no rule lists still cannot be cleared."""
    serial, field = unit.serial, unit.field or SERIAL
    if doubtful:
        yield f"the notice cannot be applied to a serial with certainty: {doubtful[0].doubt}"
    if all(rule.excludes for rule in notice.rules):
        return
    if other := next((rule for rule in rules if not rule.excludes and rule not in own and not rule.doubt), None):
        given = [number.text for number in unit.details if number.field == other.field]
        if (
            not own
            or not given
            or any(_holds(r, value) is not False for r in rules if r.field == other.field for value in given)
        ):
            yield f"the notice goes by {other.field}, and this is given as a {field}"
    if not own or _is_left_out(unit, notice):
        yield "the notice gives no serials for this model"
    yield from _misfits(serial, notice, own)


def _misfits(serial: str, notice: Notice, own: Sequence[Rule]) -> Iterator[str]:
    """Why the serial may be mistyped, or of a kind that the notice's rules are not written for."""
    results = [(rule, _holds(rule, serial)) for rule in own]
    spans = [span for rule in own for span in rule.spans]
    if all(result is None for _, result in results) or any(_may_hide(rule, serial) for rule, r in results if r is None):
        yield f"it is not shaped like the notice's serials, such as {spans[0].first or spans[0].last}. Check the label"
    letters = {series(span.first or span.last) for span in spans} | {series(span.last or span.first) for span in spans}
    if all(span.place == "whole" for span in spans) and len(letters) == 1 and series(serial) not in letters:
        yield f"it does not begin like the notice's serials, such as {spans[0].first or spans[0].last}. Check the label"
    for span in (span for span in spans if span.place == "start" and span.first == span.last):
        if looks_alike(compact(serial)[: len(compact(span.first))], span.first) and not holds(span, serial):
            yield f"its start could be a misreading of {span.first}. Check the label"
    for name in notice.mentions:
        shorter, longer = sorted((compact(name), compact(serial)), key=len)
        if form(name) == form(serial) or (len(shorter) > 4 and shorter in longer):
            yield f"the notice also names {name}, and I could not work out what for"


def _is_left_out(unit: Unit, notice: Notice) -> bool:
    """Whether the notice names the unit's model, but states all its serials for other models."""
    stated = {model for rule in notice.rules for model in rule.models}
    if any(not rule.models for rule in notice.rules if not rule.excludes):
        return False
    said = [name for name in (unit.subject.name, *identifiers(unit.subject.about)) if names(notice, name)]
    said += [unit.subject.product] if unit.subject.product in notice.products else []
    is_titled = any(compact(name) in compact(notice.title) for name in said) and len(stated) > 1
    is_stated = any(is_named_by(model, name, notice) for name in said for model in stated)
    is_stated = is_stated or bool(named_models([m for m in stated if m.isalpha()], unit.subject.about, notice))
    return bool(said) and not is_stated and not is_titled


def _may_hide(rule: Rule, serial: str) -> bool:
    """Whether a rule for serials of another shape could still be meant for this one."""
    for span in rule.spans:
        asked, written = compact(serial), compact(span.first or span.last)
        is_open = not (span.first and span.last)
        is_glued = span.first == span.last and len(written) > len(asked) + 2 and form(asked) in form(written)
        as_prefix = len(written) < len(asked) and any(
            holds(span.model_copy(update={"place": place}), serial) for place in ("start", "end")
        )
        is_near = span.place == "whole" and abs(len(written) - len(asked)) <= 1 and looks_alike(asked[:4], written[:4])
        is_misread = span.place != "whole" and looks_alike(asked[: len(written)], written)
        if (is_open and span.place == "whole") or is_glued or as_prefix or is_near or is_misread:
            return True
    return False
