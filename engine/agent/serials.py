"""A run does not end before each serial that the asker gave has its verdict."""

from engine.agent.finish import Finish
from engine.agent.tool import Run, ToolError
from engine.answer.findings import Verdict
from engine.recalls.question import MOST_SERIALS
from engine.recalls.serials import compact

_CHECK = "recall_status"
_MOST_NAMED = 10


def check_ending(run: Run, arguments: Finish) -> None:
    """Until then, it may only ask which product or part they belong to."""
    if arguments.clarify == "product" and len(run.question.products) == 1 and not run.question.assumes_product:
        raise ToolError(f"The asker named the product: {run.question.products[0]}.", guard="needless_question")
    if arguments.clarify in ("product", "part") or run.question.intent != "recall":
        return
    serials = unchecked(run)
    called = any(exchange.ok and exchange.call.tool == _CHECK for exchange in run.history)
    shows_process = any(result.skill for result in run.results)
    if not (serials or called or shows_process or arguments.clarify):
        raise ToolError(f'No check was made. Call {_CHECK}, or finish with clarify="serial".', guard="unchecked_serial")
    if serials and not (called and len(serials) > MOST_SERIALS):
        named = ", ".join(serials[:_MOST_NAMED]) + (" and more" if len(serials) > _MOST_NAMED else "")
        raise ToolError(f"No check was made of {named}. Call {_CHECK} first.", guard="unchecked_serial")


def unchecked(run: Run) -> list[str]:
    checked = {compact(verdict.serial) for result in run.results for verdict in result.verdicts}
    return [serial for serial in run.question.serials if compact(serial) not in checked]


def in_order_asked(run: Run) -> tuple[Verdict, ...]:
    """The run's verdicts. One that a later call repeats is given once."""
    verdicts: list[Verdict] = []
    for result in run.results:
        verdicts += [verdict for verdict in result.verdicts if verdict not in verdicts]
    asked = [compact(serial) for serial in run.question.serials]
    return tuple(sorted(verdicts, key=lambda v: asked.index(key) if (key := compact(v.serial)) in asked else 0))
