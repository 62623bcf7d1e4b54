"""What is to be done with the rows, while a question is being read."""

from dataclasses import dataclass, field
from typing import Literal

from engine.answer.query import Filter, Operation, Period
from engine.tables.columns import Column


@dataclass
class Intent:
    operation: Operation = "list"
    column: Column | None = None
    per: Column | None = None
    by: Column | None = None
    period: Period | None = None
    order: Literal["highest", "lowest"] | None = None
    limit: int | None = None
    share: list[Filter] = field(default_factory=list)
