"""One line of the doctor's report."""

from collections.abc import AsyncIterator
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """Unless it is ok, the text ends in what to do. With a fault, something that was set up does not work."""

    level: Literal["ok", "warning", "fault"]
    subject: str
    text: str


Findings = AsyncIterator[Finding]
