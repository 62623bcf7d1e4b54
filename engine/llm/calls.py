"""Tools as a model is offered them, and its reply read as calls."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic_ai import InlineDefsJsonSchemaTransformer
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json

from engine.agent.finish import FINISH, FINISH_DESCRIPTION, Finish
from engine.agent.tool import Call, Run, Tool
from engine.text.terms import terms

UNREADABLE = "(unreadable)"
CUT_OFF = "The reply was cut off, so nothing was run. Make one short call."

_NOT_JSON = "The arguments are not a JSON object, so nothing was run. Make the call again."
_NO_CALL = 'That is not a call. Reply like {"why":"...","call":{"tool":"NAME","args":{...}}}.'
_OPENS_AS_JSON = re.compile(r"\s*(?:```\w*|<tool_call>)?\s*(\{.*?)(?:```|</tool_call>)?\s*", re.DOTALL)
_LABEL = re.compile(r"\[([^\[\]\n]{1,200}#\d+)\]")
_LONGEST_REASON = 300
_LONGEST_JSON_REASON = 60
_LONGEST_NAME = 100
_BOUNDS = {"string": ("maxLength", 100), "array": ("maxItems", 5)}
_SHARED_WORDS = 0.6


def definitions(tools: Sequence[Tool]) -> list[ToolDefinition]:
    described = [(tool.name, tool.description, tool.parameters) for tool in tools]
    return [
        ToolDefinition(
            name=name,
            description=description,
            parameters_json_schema=InlineDefsJsonSchemaTransformer(schema).walk(),
            strict=False,
        )
        for name, description, schema in [*described, (FINISH, FINISH_DESCRIPTION, Finish.model_json_schema())]
    ]


def call_schema(tools: Sequence[ToolDefinition]) -> OutputObjectDefinition:
    """One call as a JSON reply, for a model with no tool calling."""
    calls = [_object(tool={"type": "string", "enum": [t.name]}, args=_bounded(t.parameters_json_schema)) for t in tools]
    schema = _object(why={"type": "string", "maxLength": _LONGEST_JSON_REASON}, call={"anyOf": calls})
    return OutputObjectDefinition(schema, name="step", strict=False)


def native_call(part: ToolCallPart, text: str) -> Call:
    return _call(part.tool_name, part.args, text)


def written_call(text: str) -> Call | None:
    """The call that a reply spells as JSON, in our form or in the one that models are trained on. None for prose."""
    if not (match := _OPENS_AS_JSON.fullmatch(text)):
        return None
    reply = _as_object(match[1]) or {}
    call = reply["call"] if isinstance(reply.get("call"), dict) else reply
    name = call.get("tool", call.get("name"))
    if not isinstance(name, str):
        return Call(UNREADABLE, {}, fault=_NO_CALL)
    return _call(name, call.get("args", call.get("arguments")), str(reply.get("why", "")))


def finishing_call(text: str, run: Run) -> Call:
    """Prose means finish. It cites the labels that it names, or else the passage whose words it uses."""
    shown = [passage for result in run.results for passage in result.citable]
    named = (passage.label for passage in shown if re.search(rf"{re.escape(passage.label)}(?!\d)", text))
    labels = list(dict.fromkeys([*_LABEL.findall(text), *named]))
    said = set(terms(text)) - set(terms(run.question.text))
    if not labels and shown and said:
        nearest = max(shown, key=lambda passage: len(said.intersection(terms(passage.quote))))
        if len(said.intersection(terms(nearest.quote))) >= _SHARED_WORDS * len(said):
            labels = [nearest.label]
    return Call(FINISH, {"evidence": labels}, "The model replied with text and no call.")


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


def _bounded(schema: Any) -> Any:
    """A small model that starts to repeat itself stops only where the schema makes it."""
    if isinstance(schema, list):
        return list(map(_bounded, schema))
    if not isinstance(schema, dict):
        return schema
    bounded = {key: _bounded(inner) for key, inner in schema.items()}
    if bound := _BOUNDS.get(str(schema.get("type"))):
        keyword, most = bound
        bounded[keyword] = min(most, schema.get(keyword, most))
    return bounded


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
