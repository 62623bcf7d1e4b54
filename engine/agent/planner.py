"""Whatever picks the next step."""

from collections.abc import Sequence
from typing import Protocol

from engine.agent.tool import Call, Run, Tool
from engine.answer.findings import RouteName


class BudgetSpent(Exception):
    """A planner has used up its tokens or its time. The message is the run's stop reason."""


class Rerouted(Exception):
    """A model chose the loop and then failed, and the rules would answer this question by a fixed route."""

    def __init__(self, route: RouteName) -> None:
        self.route = route


class Planner(Protocol):
    async def next_call(self, run: Run, tools: Sequence[Tool]) -> Call:
        """One step, from the question and the results so far. `finish` is always allowed besides `tools`."""
