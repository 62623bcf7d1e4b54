"""The rule planner's steps for a chain of look-ups."""

from engine.agent.finish import FINISH
from engine.agent.tool import Call, Run


def next_call(run: Run) -> Call:
    return Call(FINISH, {})
