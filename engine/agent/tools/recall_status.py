"""The `recall_status` tool."""

from engine.agent.tool import Arguments, Observation, Run, tool
from engine.answer.findings import Fact, Verdict
from engine.answer.lines import headline


class RecallStatus(Arguments):
    part: str = ""
    serials: list[str] = []


@tool("recall_status", RecallStatus, "Checking the recall notices")
def recall_status(run: Run, arguments: RecallStatus) -> Observation:
    """Compare serial numbers with the recall notices."""
    verdicts = tuple(Verdict(part=arguments.part, serial=serial, result="unknown") for serial in arguments.serials)
    return Observation(facts=(Fact((headline("Cannot tell."),)),), verdicts=verdicts)


TOOL = recall_status
