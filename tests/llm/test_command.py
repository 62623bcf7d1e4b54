"""`--model` on the command line."""

import asyncio
import json
import subprocess
import sys

import pytest

from engine.errors import SetupError
from engine.llm.client import open_client
from engine.llm.settings import ModelSettings
from tests.support.models import PROVIDER_VARIABLES, Says, calls

pytestmark = pytest.mark.slow


async def shoptalk(*arguments):
    command = [sys.executable, "-m", "bot.cli", *arguments]
    return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, check=True)


async def test_a_local_server_needs_only_its_address_and_the_trace_draws_the_run(openai, dealer_db):
    openai.script = [Says("Check it.", [("read", {"document": "ZZ-99"})]), calls("finish", evidence=["SPEC-C3-R5#10"])]
    asked = await shoptalk("ask", "C-3 rear axle torque", "--db", dealer_db, "--json", "--model", openai.model)
    reply = json.loads(asked.stdout)
    assert ([step["ok"] for step in reply["steps"]], "38 Nm" in reply["text"]) == ([False, True], True)
    assert "Warning" not in asked.stderr
    trace = (await shoptalk("trace", reply["id"], "--db", dealer_db)).stdout
    for words in ("Why: Check it.", "Guard: unseen_identifier", "15 tokens (30 so far)", "2 model calls, 30 tokens"):
        assert words in trace


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("gpt", "PROVIDER:NAME"),
        ("test", "PROVIDER:NAME"),
        ("openai-chat:", "PROVIDER:NAME"),
        ("nobody:x", "PROVIDER:NAME"),
        ("openai-chat:x", "OPENAI_API_KEY"),
        ("anthropic:x", "ANTHROPIC_API_KEY"),
        ("ollama:x", "OLLAMA_BASE_URL"),
        ("groq:x", "install"),
    ],
)
async def test_a_bad_name_or_a_missing_key_is_one_line_with_the_fix(monkeypatch, name, fix):
    for variable in (*PROVIDER_VARIABLES, "OLLAMA_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(SetupError, match=fix) as raised:
        async with open_client(name, ModelSettings()):
            pass
    assert "\n" not in str(raised.value)


def test_with_no_model_no_model_library_is_imported():
    check = "import sys, bot.cli.wiring; sys.exit(bool({'pydantic_ai', 'openai', 'anthropic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
