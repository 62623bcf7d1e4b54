"""The agent loop. A planner proposes one call at a time; this runs it, under guards that no planner can lift."""

import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from pydantic import ValidationError

from engine.agent.ending import finish, give_up
from engine.agent.finish import FINISH, Finish
from engine.agent.planner import Planner
from engine.agent.tool import Call, Exchange, Observation, Run, Tool, ToolError
from engine.answer.findings import Findings, Step
from engine.documents.access import Access
from engine.text.normalise import fold

MAX_STEPS = 6
_LONGEST_STORED_RESULT = 2000

# Told each step's number and kind, for the thread's status.
OnStep = Callable[[int, str], Awaitable[None]]


async def run_agent(run: Run, planner: Planner, tools: Sequence[Tool], on_step: OnStep | None = None) -> Findings:
    steps: list[Step] = []
    while len(steps) < MAX_STEPS:
        started = time.perf_counter()
        call = await planner.next_call(run, tools)
        if any(_signature(call) == _signature(earlier.call) for earlier in run.history):
            steps.append(_step(run, call, started, "This call was made before.", ok=False, guard="repeat"))
            return replace(give_up(run, "The same step came up twice."), steps=tuple(steps))
        try:
            if call.tool == FINISH:
                findings, dropped = finish(run, Finish.model_validate(call.args))
                result = f"Dropped, as no tool showed them: {', '.join(dropped)}" if dropped else findings.status
                steps.append(_step(run, call, started, result, guard="unseen_evidence" if dropped else None))
                return replace(findings, steps=tuple(steps))
            observation = await _run_tool(run, call, tools, on_step)
        except (ToolError, ValidationError) as failure:
            error = failure if isinstance(failure, ToolError) else _malformed(call, tools, failure)
            run.history.append(Exchange(call, Observation(str(error)), ok=False))
            steps.append(_step(run, call, started, str(error), ok=False, guard=error.guard))
        else:
            run.history.append(Exchange(call, observation))
            steps.append(_step(run, call, started, observation.text))
    return replace(give_up(run, f"No answer within {MAX_STEPS} steps."), steps=tuple(steps))


async def _run_tool(run: Run, call: Call, tools: Sequence[Tool], on_step: OnStep | None) -> Observation:
    chosen = next((tool for tool in tools if tool.name == call.tool), None)
    if chosen is None:
        names = ", ".join([*(tool.name for tool in tools), FINISH])
        raise ToolError(f"There is no tool {call.tool!r}. The tools are: {names}.", guard="unknown_tool")
    if on_step:
        await on_step(len(run.history) + 1, chosen.activity)
    return await chosen.call(run, call.args)


def _malformed(call: Call, tools: Sequence[Tool], error: ValidationError) -> ToolError:
    schema = next((tool.parameters for tool in tools if tool.name == call.tool), None) or Finish.model_json_schema()
    faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    valid = ", ".join(schema.get("properties", {}))
    return ToolError(f"Bad arguments for {call.tool}. {faults}. Its arguments are: {valid}.", guard="bad_arguments")


def _signature(call: Call) -> str:
    given = {name: value for name, value in call.args.items() if value not in (None, [], "")}
    return fold(json.dumps([call.tool, given], sort_keys=True, ensure_ascii=False, default=str))


def _step(run: Run, call: Call, started: float, result: str, *, ok: bool = True, guard: str | None = None) -> Step:
    # A call's arguments and reason can repeat any earlier result, so a step needs the access of all of them.
    documents = [document for exchange in run.history for document in exchange.observation.documents]
    return Step(
        tool=call.tool,
        args=call.args,
        ok=ok,
        reason=call.reason,
        result=result[:_LONGEST_STORED_RESULT],
        seconds=time.perf_counter() - started,
        tokens=call.tokens,
        guard=guard,
        access=Access.all_of(document.access for document in documents),
        documents=tuple(dict.fromkeys(document.id for document in documents)),
    )
