"""With no language model to follow a skill, its steps are shown to the asker."""

from engine.agent.finish import FINISH
from engine.agent.tool import Call, Run
from engine.documents.skill import Skill


def next_call(run: Run, skill: Skill) -> Call:
    if not run.history:
        return Call("load_skill", {"name": skill.name}, "The question asks how this process goes.")
    labels = [passage.label for passage in run.history[-1].observation.evidence]
    return Call(FINISH, {"evidence": labels}, "Its steps are the answer.")
