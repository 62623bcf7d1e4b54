"""The `reread` tool: a model fills the `Request` where the rules misread a message, and code answers that."""

import asyncio
from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from engine.agent.loop import run_agent
from engine.agent.reasoner import TOOLS, Outcome, Reasoner
from engine.agent.tool import Arguments, Observation, Run, Tool, ToolError
from engine.answer import literals
from engine.answer.findings import Findings
from engine.answer.request import Request
from engine.llm.opening import offered
from engine.request.intent import with_intent, with_numbers
from engine.routes.router import choose_route, run_fixed_route
from engine.text.normalise import normalise

_DESCRIPTION = (
    "Have code answer: whether a serial is recalled, how revisions or products differ (compare), "
    "or which products use a part or are recalled (list)."
)


class Reread(Arguments):
    intent: Literal["recall", "compare", "list"]
    words: str = Field(max_length=300, description="The whole question, in plain English.")
    products: list[str] = Field(default=[], max_length=10)


async def _reread(run: Run, args: dict[str, Any]) -> Observation:
    arguments = Reread.model_validate(args)
    request = await asyncio.to_thread(_request, run, arguments)
    findings = await _answer(request, run)
    if any(verdict.result != "affected" for verdict in findings.verdicts) and request.assumes_product:
        # Only the asker's own words can clear a unit.
        request = replace(request, products=run.question.products, assumes_product=run.question.assumes_product)
        findings = await _answer(request, run)
    # The request keeps the model's words, which may come from anything that it has seen.
    seen = tuple(document for result in run.results for document in result.documents)
    run.offer = findings = replace(findings, consulted=(*findings.consulted, *(() if request.serials else seen)))
    behind = (*findings.consulted, *(passage.document for passage in findings.cited))
    return Observation(offered(findings), consulted=behind, data=Outcome(request, findings))


def _request(run: Run, arguments: Reread) -> Request:
    view, words = run.view, normalise(arguments.words)
    if unknown := [name for name in arguments.products if not view.products.named_in(normalise(name))]:
        raise ToolError(f"No product is called {unknown[0]!r}.", guard="unseen_choice")
    products = view.products.named_in(normalise(" and ".join(arguments.products))) or run.question.products
    known = "\n".join([run.question.text, run.typed, *view.products.names, *(result.text for result in run.results)])
    if strange := literals.unsupported(words, normalise(known), ""):
        raise ToolError(f"{strange[0]!r} is in neither the question nor a result.", guard="unseen_identifier")
    if arguments.intent == "recall":
        is_assumed = run.question.assumes_product or products != run.question.products
        asked = replace(run.question, intent="recall", products=products, query=None, assumes_product=is_assumed)
        if not (asked := with_numbers(asked, view)).serials:
            raise ToolError("The message gives no serial to check.", guard="wrong_serial")
        return asked
    lenders = tuple(dict.fromkeys(d.id for r in run.results for d in r.documents if view.document(d.id)))
    asked = with_intent(Request(words, products, borrowed_from=lenders), view)
    return asked if asked.query else with_numbers(replace(asked, intent=arguments.intent), view)


async def _answer(request: Request, run: Run) -> Findings:
    if (route := choose_route(request)) == "agent":
        return await run_agent(Run(request, run.view), Reasoner(), TOOLS)
    return await asyncio.to_thread(run_fixed_route, route, request, run.view)


def last_rereading(run: Run) -> Outcome | None:
    return next((result.data for result in reversed(run.results) if isinstance(result.data, Outcome)), None)


TOOL = Tool(
    "reread", _DESCRIPTION, Reread.model_json_schema(), _reread, "Working it out", ("words", "products"), essential=True
)
