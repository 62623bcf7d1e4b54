"""What a message amounts to."""

from dataclasses import dataclass
from typing import Literal

Hazard = Literal["fire", "smoke", "gas", "shock", "injury", "other"]


@dataclass(frozen=True)
class Alarm:
    """A sure alarm calls the supervisors. Any other is answered as usual, with a button that calls them."""

    hazard: Hazard
    is_sure: bool
    # The words that raised it: a short message, or the passage of a long one.
    words: str
