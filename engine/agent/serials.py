"""The serials that the asker gave are checked, all of them and no others."""

from collections.abc import Iterable

from engine.agent.finish import Finish
from engine.agent.tool import Run, ToolError
from engine.answer.findings import Verdict
from engine.recalls.question import serials_in
from engine.text.identifiers import identifier_key

RECALL_STATUS = "recall_status"
_MOST_NAMED = 10


def check_serials(run: Run, serials: Iterable[str]) -> None:
    """A serial from a document, such as the end of a range, would get a verdict about some other unit."""
    asked = _asked(run)
    for serial in serials:
        if identifier_key(serial) not in asked:
            advice = f"They gave: {_named(asked.values())}." if asked else "They gave none."
            raise ToolError(f"The asker never gave the serial {serial!r}. {advice}", guard="unasked_serial")


def check_ending(run: Run, arguments: Finish) -> None:
    """Until each serial has a verdict, a run may end only by asking which product or part it belongs to."""
    if arguments.clarify == "product" and len(run.question.products) == 1:
        raise ToolError(f"The asker named the product: {run.question.products[0]}.", guard="needless_question")
    if arguments.clarify in ("product", "part"):
        return
    checked = {identifier_key(verdict.serial) for verdict in in_order_asked(run)}
    if unchecked := [serial for key, serial in _asked(run).items() if key not in checked]:
        advice = f"Call {RECALL_STATUS} with the part's number, from a search, and that serial."
        raise ToolError(f"No check was made of {_named(unchecked)}. {advice}", guard="unchecked_serial")


def in_order_asked(run: Run) -> tuple[Verdict, ...]:
    """The run's verdicts, each once."""
    verdicts = {(identifier_key(v.serial), v.part, v.result): v for result in run.results for v in result.verdicts}
    places = {key: place for place, key in enumerate(_asked(run))} if verdicts else {}
    return tuple(verdicts[key] for key in sorted(verdicts, key=lambda key: places.get(key[0], 0)))


def _asked(run: Run) -> dict[str, str]:
    return {identifier_key(serial): serial for serial in serials_in(run.question, run.view)}


def _named(serials: Iterable[str]) -> str:
    names = list(serials)
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
