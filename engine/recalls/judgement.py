"""A unit, and what the notices say of it."""

from dataclasses import dataclass

from engine.answer.asked_unit import Number
from engine.answer.findings import Result
from engine.documents.notice import Notice, Passage
from engine.recalls.matching import Subject

CLEAR: tuple[Result, ...] = ("not_affected", "no_recall")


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
