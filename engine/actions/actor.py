"""Who makes a move on an action or a review, and the refusal of one that they may not make."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Actor:
    person: str
    is_supervisor: bool = False
    name: str = ""


class Refused(Exception):
    """Nothing was changed. The message is for the person who tried; `holder`, if set, is who has the review."""

    def __init__(self, message: str, holder: str | None = None) -> None:
        super().__init__(message)
        self.holder = holder


NOT_A_SUPERVISOR = "Only a supervisor can do that. Nothing was changed."
