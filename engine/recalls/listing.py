"""Everything that the reader's notices recall."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.answer.findings import Evidence
from engine.search.view import View


@dataclass(frozen=True)
class Recalled:
    name: str
    evidence: tuple[Evidence, ...]


def recalled(view: View, products: Sequence[str] = ()) -> list[Recalled]:
    return []
