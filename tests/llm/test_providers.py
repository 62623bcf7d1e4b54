"""What today's providers need of a request. The names of real models only pick pydantic-ai's profile for them."""

import asyncio
import json
import re

import pytest
from pydantic_ai.messages import ModelRequest

from engine.llm.client import Meter, open_client
from engine.llm.probe import probe
from engine.llm.settings import ModelSettings
from tests.support.models import Anthropic, OpenAI, Responses, calls, serving

NATIVE = [calls("read", document="manual"), calls("finish", evidence=["manual#2"])]
IN_JSON = [
    '{"why": "", "call": {"tool": "read", "args": {"document": "manual"}}}',
    '```json\n{"why": "", "call": {"tool": "finish", "args": {"evidence": ["manual#2"]}}}\n```',
]


@pytest.fixture
def requests_to(monkeypatch):
    async def requests_to(kind, model, script, **settings):
        async with serving(kind(), monkeypatch) as server, open_client(model, ModelSettings(**settings)) as client:
            server.script = [*script]
            assert await probe(client)
        return server.requests

    return requests_to


async def test_openai_stores_nothing_and_reasons_briefly_with_room_to_do_so(requests_to):
    for request in await requests_to(Responses, "openai:gpt-5.6", NATIVE):
        assert (request["store"], request["reasoning"]["effort"], request["max_output_tokens"]) == (False, "low", 8192)


@pytest.mark.parametrize(("model", "settings"), [("fake", {}), ("gpt-6.1-sol", {"reasoning": "default"})])
async def test_no_effort_is_asked_of_a_model_that_does_not_reason_or_if_the_admin_says(requests_to, model, settings):
    assert "reasoning_effort" not in (await requests_to(OpenAI, f"openai-chat:{model}", IN_JSON, **settings))[0]


async def test_a_model_whose_profile_rules_out_tools_writes_json(requests_to):
    first, _ = await requests_to(OpenAI, "openai-chat:gpt-5.6", IN_JSON)
    assert ("tools" in first, first["response_format"]["type"], first["store"]) == (False, "json_schema", False)


@pytest.mark.parametrize("model", ["claude-sonnet-5-5", "claude-sonnet-4-6"])
async def test_json_calls_work_on_claude(requests_to, model):
    first, _ = await requests_to(Anthropic, f"anthropic:{model}", IN_JSON, tool_calls="json")
    assert ("tools" in first, "thinking" in first) == (False, True)


async def test_requests_wait_their_turn_and_the_wait_is_not_counted(openai):
    openai.script = ["ready"]
    settings = ModelSettings(concurrent_requests=1, question_seconds=30)
    async with open_client(openai.model, settings) as client:
        meter = Meter(client)
        async with client.turns:
            waiting = asyncio.create_task(meter.ask([ModelRequest.user_text_prompt("Say ready.")]))
            deadline = meter._deadline
            await asyncio.sleep(0.2)
            assert openai.requests == []
        assert (await waiting).text == "ready"
    assert meter._deadline - deadline >= 0.15


@pytest.mark.parametrize(("script", "mode"), [(NATIVE, "native"), (IN_JSON, "json")])
async def test_no_schema_has_a_bound_too_high_for_llama_cpps_grammars(requests_to, script, mode):
    first, _ = await requests_to(OpenAI, "openai-chat:fake", script, tool_calls=mode)
    assert max(map(int, re.findall(r'"maxLength": (\d+)', json.dumps(first)))) <= 500
