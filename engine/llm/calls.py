"""Tools as a model is offered them, and its reply read as calls."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic_ai import InlineDefsJsonSchemaTransformer
from pydantic_ai.messages import ModelResponse
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json

from engine.agent.finish import FINISH, FINISH_DESCRIPTION, Finish
from engine.agent.tool import Call, Tool

UNREADABLE = "(unreadable)"

_CUT_OFF = "The reply was cut off, so nothing was run. Make one short call."
_PROSE = "The asker is not shown plain text. Call finish, with a quote for each claim."
_NOT_JSON = "The arguments are not a JSON object, so nothing was run. Make the call again."
_NO_CALL = 'That is not a call. Reply like {"why":"...","call":{"tool":"NAME","args":{...}}}.'
_OPENS_AS_JSON = re.compile(r"\s*(?:```\w*|<tool_call>)?\s*(\{.*?)(?:```|</tool_call>)?\s*", re.DOTALL)
_LONGEST_REASON = 300
_LONGEST_JSON_REASON = 60
_LONGEST_NAME = 100
# llama.cpp makes a grammar of a schema, and cannot if a length is bounded much higher than this.
_LONGEST_BOUND = 500
_BOUNDS = {"string": ("maxLength", _LONGEST_BOUND), "array": ("maxItems", 5)}


def definitions(tools: Sequence[Tool]) -> list[ToolDefinition]:
    described = [(tool.name, tool.description, tool.parameters) for tool in tools]
    return [
        ToolDefinition(
            name=name,
            description=description,
            parameters_json_schema=_lean(InlineDefsJsonSchemaTransformer(schema).walk()),
            strict=False,
        )
        for name, description, schema in [*described, (FINISH, FINISH_DESCRIPTION, Finish.model_json_schema())]
    ]


def call_schema(tools: Sequence[ToolDefinition]) -> OutputObjectDefinition:
    """One call as a JSON reply, for a model with no tool calling."""
    calls = [_object(tool={"type": "string", "enum": [t.name]}, args=_bounded(t.parameters_json_schema)) for t in tools]
    schema = _object(why={"type": "string", "maxLength": _LONGEST_JSON_REASON}, call={"anyOf": calls})
    return OutputObjectDefinition(schema, name="step", strict=False)


def read(response: ModelResponse) -> list[Call]:
    text = response.text or ""
    made = [_call(part.tool_name, part.args, text) for part in response.tool_calls]
    if response.finish_reason == "length":
        # Arguments that were cut short may still parse, and mean something else.
        return [Call(call.tool, {}, fault=_CUT_OFF) for call in made or [Call(UNREADABLE, {})]]
    return made or [_written_call(text)]


def _written_call(text: str) -> Call:
    """The call that a reply spells as JSON, in our form or in the one that models are trained on."""
    if not (match := _OPENS_AS_JSON.fullmatch(text)):
        return Call(UNREADABLE, {}, fault=_PROSE)
    reply = _as_object(match[1]) or {}
    call = reply["call"] if isinstance(reply.get("call"), dict) else reply
    name = call.get("tool", call.get("name"))
    if not isinstance(name, str):
        return Call(UNREADABLE, {}, fault=_NO_CALL)
    return _call(name, call.get("args", call.get("arguments")), str(reply.get("why", "")))


def _call(name: str, args: Any, reason: str) -> Call:
    given = _as_object(args or {})
    reason = " ".join(reason.split())[:_LONGEST_REASON]
    return Call(name[:_LONGEST_NAME], given or {}, reason, fault=_NOT_JSON if given is None else "")


def _as_object(value: Any) -> dict[str, Any] | None:
    """Always through a strict parser: what it lets by can be stored and sent on, as NaN or half a character cannot."""
    try:
        parsed = from_json(value if isinstance(value, str) else json.dumps(value), allow_inf_nan=False)
    except (ValueError, TypeError):
        return None
    return parsed if isinstance(parsed, dict) else None


def _lean(schema: Any) -> Any:
    """Without what tells a model nothing, and is sent with every request: titles, and empty defaults."""
    if isinstance(schema, list):
        return list(map(_lean, schema))
    if not isinstance(schema, dict):
        return schema
    lean = {key: _lean(inner) for key, inner in schema.items() if key != "properties"}
    if isinstance(properties := schema.get("properties"), dict):
        lean["properties"] = {name: _lean(inner) for name, inner in properties.items()}
    lean.pop("title", None)
    if lean.get("maxLength", 0) > _LONGEST_BOUND:
        del lean["maxLength"]
    if lean.get("default") in (None, "", []):
        lean.pop("default", None)
    if len(choices := lean.get("anyOf", ())) == 2 and choices[1] == {"type": "null"}:
        return choices[0] | {key: inner for key, inner in lean.items() if key != "anyOf"}
    return lean


def _bounded(schema: Any) -> Any:
    """A small model that starts to repeat itself stops only where the schema makes it."""
    if isinstance(schema, list):
        return list(map(_bounded, schema))
    if not isinstance(schema, dict):
        return schema
    bounded = {key: _bounded(inner) for key, inner in schema.items()}
    if bound := _BOUNDS.get(str(schema.get("type"))):
        keyword, most = bound
        bounded.setdefault(keyword, most)
    return bounded


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
