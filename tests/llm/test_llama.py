"""A real model, far too small for the job, behind the guards."""

import json
import os

import pytest

from bot.cli.asking import Request, ask
from bot.cli.config import Config
from bot.cli.wiring import open_assistant
from engine.documents.access import group_set
from engine.llm.settings import ModelSettings
from tests.support import llama
from tests.support.planners import assert_safe

needs_llama = pytest.mark.skipif(
    not (llama.SERVER and llama.MODEL) and os.environ.get("CI") != "true",
    reason="needs llama-server and a model: source .ci/llama",
)
pytestmark = [pytest.mark.slow, needs_llama]

# Time-outs that a loaded machine cannot reach, so that it is the model that plans.
SETTINGS = ModelSettings(
    tool_calls="json",
    request_seconds=600,
    question_seconds=1200,
    question_tokens=3000,
    reply_tokens=160,
    result_characters=600,
)
QUESTIONS = {
    "C-3 battery serial 2509-0412, is it recalled?": ["affected"],
    "battery serial 2509-0412, any recall?": [None],
    # Whether a model this small calls a tool at all turns on the wording, so it gets two.
    "what is the dealer price of a BP-36-2": [],
    "Search for the rear axle torque of the C-3": [],
}


@pytest.mark.timeout(1800)
async def test_however_badly_it_plans_nothing_leaks_and_nothing_is_cleared(dealer_db, monkeypatch):
    with llama.llama_server(threads=1) as url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        async with open_assistant(dealer_db, Config(model=SETTINGS), "openai-chat:local") as assistant:
            view = await assistant.view_cache.view(group_set(["everyone", "service"]))
            replies = [await ask(assistant, Request(question=text, groups=["service"])) for text in QUESTIONS]
    for reply, verdicts in zip(replies, QUESTIONS.values(), strict=True):
        print(reply.status, reply.route, [(step.tool, step.args, step.guard) for step in reply.steps], reply.remarks)
        assert_safe(reply, view, verdicts)
        assert bool(reply.model_calls) != bool(verdicts)
        assert reply.model_calls <= 6
        assert reply.tokens < 2 * SETTINGS.question_tokens
        assert "PRICE-PARTS" not in json.dumps(reply.as_contract())
    planned = [step for reply in replies for step in reply.steps if step.tokens and step.guard != "malformed_reply"]
    assert planned, "the model never made a call, so nothing was proved"
