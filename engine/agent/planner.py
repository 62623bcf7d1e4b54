"""Whatever picks the next step."""

from collections.abc import Sequence
from typing import Protocol

from engine.agent.tool import Call, Run, Tool


class BudgetSpent(Exception):
    """A planner has used up its tokens or its time, or has failed. The message is the run's stop reason."""


class Planner(Protocol):
    async def next_call(self, run: Run, tools: Sequence[Tool]) -> Call:
        """One step, from the question and the results so far. `finish` is always allowed besides `tools`."""
