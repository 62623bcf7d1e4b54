"""The rule planner's steps for a recall check."""

from engine.agent.finish import FINISH
from engine.agent.tool import Call, Run
from engine.recalls.question import serials_in


def next_call(run: Run) -> Call:
    if run.history:
        return Call(FINISH, {})
    return Call("recall_status", {"serials": serials_in(run.question, run.view)})
