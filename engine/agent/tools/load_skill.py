"""The `load_skill` tool. A planner sees only names and descriptions until it asks for a body."""

from dataclasses import replace

from pydantic import Field

from engine.agent.tool import Arguments, Observation, Run, Tool, ToolError, tool
from engine.answer.findings import Evidence
from engine.search.view import View

_BUDGET = 6000


class LoadSkill(Arguments):
    name: str
    file: str | None = Field(default=None, description="A reference file that the skill lists, in place of its steps.")


@tool("load_skill", LoadSkill, "Reading the process", free_text=("name", "file"), essential=True)
def _load_skill(run: Run, arguments: LoadSkill) -> Observation:
    """Load the steps of a process, then follow them, or cite them if the asker wants to know them."""
    skill = next((skill for skill in run.view.skills if skill.name == arguments.name.strip().casefold()), None)
    if skill is None:
        names = ", ".join(skill.name for skill in run.view.skills)
        raise ToolError(f"There is no skill {arguments.name!r}. The skills are: {names}.")
    files = {name: document for name, document in skill.references.items() if document.access.allows(run.view.groups)}
    document = files.get(arguments.file.removeprefix("./")) if arguments.file else skill.body
    if document is None:
        raise ToolError(f"{skill.name} has no file {arguments.file!r}. Its files are: {', '.join(files) or 'none'}.")
    [section] = document.sections
    text = section.text if len(section.text) <= _BUDGET else section.text[:_BUDGET].rsplit("\n", 1)[0] + "\n…"
    return Observation(
        f"Reference files: {', '.join(files)}." if files and not arguments.file else "",
        (Evidence(document, section, text, lead="" if arguments.file else "The steps to follow"),),
        allowed_tools=None if skill.allowed_tools is None else frozenset(skill.allowed_tools),
        skill=f"{skill.name} {skill.version}".strip(),
    )


def skill_tools(view: View) -> list[Tool]:
    listing = "".join(f"\n- {skill.name}: {skill.description}" for skill in view.skills)
    return [replace(_load_skill, description=_load_skill.description + listing)] if view.skills else []
