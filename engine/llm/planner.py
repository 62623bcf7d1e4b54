"""A model picks each step of one run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from engine.agent.finish import FINISH
from engine.agent.planner import BudgetSpent
from engine.agent.tool import Call, Run, Tool
from engine.llm import calls, prompts
from engine.llm.client import Meter, ModelFailure, ToolsRejected, characters

_MOST_AT_ONCE = 3
_NOT_RUN = "Not run. Read the other results first, then make one call."
# No tokenizer gets this many characters into a token, on average.
_CHARACTERS_A_TOKEN = 8


@dataclass(frozen=True)
class _Round:
    """A reply, and its calls in order."""

    response: ModelResponse
    calls: list[Call]


class ModelPlanner:
    def __init__(self, meter: Meter, run: Run) -> None:
        self.run = run
        self._meter = meter
        self._native = meter.client.native is not False
        self._rounds: list[_Round] = []
        self._waiting: list[Call] = []

    async def next_call(self, tools: Sequence[Tool]) -> Call:
        """Raises ModelFailure, or BudgetSpent."""
        if self._waiting:
            return self._waiting.pop(0)
        if spent := self._meter.spent:
            raise BudgetSpent(spent)
        before = self._meter.tokens
        response = await self._ask(calls.definitions(tools))
        made = self._read(response)
        if all(call.fault for call in made) and any(exchange.call.fault for exchange in self.run.history):
            raise ModelFailure("its replies were cut off or malformed; see reply_tokens and tool_calls under [model]")
        first = made.index(_runnable(made)[0])
        made[first] = replace(made[first], tokens=self._meter.tokens - before)
        self._rounds.append(_Round(_replayable(response, made), made))
        self._waiting = _runnable(made)
        return self._waiting.pop(0)

    async def _ask(self, tools: list[ToolDefinition]) -> ModelResponse:
        if not self._native:
            return await self._ask_for_json(tools)
        client = self._meter.client
        untried = client.native is None and not self._rounds
        messages = self._messages(prompts.PLAN)
        try:
            response = await self._meter.ask(messages, ModelRequestParameters(function_tools=tools))
        except ToolsRejected:
            if not untried:
                raise
        else:
            if response.tool_calls:
                client.native = True
            if response.tool_calls or not (untried and _were_dropped(tools, messages, response)):
                return response
        self._native = False
        response = await self._ask_for_json(tools)
        if calls.written_call(response.text or ""):
            client.native = False
        return response

    async def _ask_for_json(self, tools: list[ToolDefinition]) -> ModelResponse:
        parameters = None
        if self._meter.client.model.profile.get("supports_json_schema_output"):
            parameters = ModelRequestParameters(output_mode="native", output_object=calls.call_schema(tools))
        return await self._meter.ask(self._messages(prompts.plan_in_json(tools)), parameters)

    def _read(self, response: ModelResponse) -> list[Call]:
        text = response.text or ""
        made = [calls.native_call(part, text) for part in response.tool_calls]
        if response.finish_reason == "length":
            # Arguments that were cut short may still parse, and mean something else.
            return [Call(call.tool, {}, fault=calls.CUT_OFF) for call in made or [Call(calls.UNREADABLE, {})]]
        return made or [calls.written_call(text) or calls.finishing_call(text, self.run)]

    def _messages(self, instructions: str) -> list[ModelMessage]:
        opening: list[ModelRequestPart] = [
            SystemPromptPart(instructions),
            UserPromptPart(prompts.asked(self.run.question)),
        ]
        messages: list[ModelMessage] = [ModelRequest(opening)]
        for earlier in self._rounds:
            messages += [earlier.response, ModelRequest(self._results(earlier))]
        return messages

    def _results(self, earlier: _Round) -> list[ModelRequestPart]:
        """Providers reject a conversation in which any call lacks its result."""
        results = [self._result(call) for call in earlier.calls]
        if not earlier.response.tool_calls:
            text, ok = results[0]
            return [UserPromptPart(f"{'Result' if ok else 'Error'}: {text}")]
        return [
            ToolReturnPart(part.tool_name, text, part.tool_call_id, outcome="success" if ok else "failed")
            for part, (text, ok) in zip(earlier.response.tool_calls, results, strict=True)
        ]

    def _result(self, call: Call) -> tuple[str, bool]:
        exchange = next((exchange for exchange in self.run.history if exchange.call is call), None)
        if exchange is None:
            return _NOT_RUN, False
        text, room = exchange.observation.text or "Done.", self._meter.client.settings.result_characters
        # At a space, so that no identifier or number is cut into another.
        return text if len(text) <= room else text[:room].rsplit(" ", 1)[0] + " …", exchange.ok


def _runnable(made: list[Call]) -> list[Call]:
    """Of several calls at once, the first few that differ. A finish among them came before their results."""
    distinct = {call.signature: call for call in reversed(made)}
    kept = [call for call in made if distinct[call.signature] is call]
    return [call for call in kept if call.tool != FINISH][:_MOST_AT_ONCE] or kept[:1]


def _replayable(response: ModelResponse, made: list[Call]) -> ModelResponse:
    """Servers parse the arguments of earlier calls, and reject a conversation that holds broken ones."""
    broken = [part for part, call in zip(response.tool_calls, made, strict=False) if call.fault]
    parts = [replace(p, args="{}") if isinstance(p, ToolCallPart) and p in broken else p for p in response.parts]
    return replace(response, parts=parts)


def _were_dropped(tools: list[ToolDefinition], messages: list[ModelMessage], response: ModelResponse) -> bool:
    """A chat template with no place for tools drops them silently. The server's own count of tokens shows it."""
    without = characters(messages)
    described = sum(len(f"{tool.description}{json.dumps(tool.parameters_json_schema)}") for tool in tools)
    return without <= response.usage.input_tokens * _CHARACTERS_A_TOKEN < without + described
