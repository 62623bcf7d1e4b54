from contextlib import AsyncExitStack

import pytest

from bot.cli.asking import Request, ask
from bot.cli.config import Config
from bot.cli.wiring import open_assistant
from engine.llm.settings import ModelSettings
from tests.support.models import Anthropic, OpenAI, serving


@pytest.fixture(params=[OpenAI, Anthropic])
async def server(request, monkeypatch):
    async with serving(request.param(), monkeypatch) as running:
        yield running


@pytest.fixture
async def openai(monkeypatch):
    async with serving(OpenAI(), monkeypatch) as running:
        yield running


@pytest.fixture
async def asking(dealer_db):
    """Gives a function that asks one assistant, whose model is the server's."""
    async with AsyncExitStack() as stack:

        async def start(server, model=None, **settings):
            config = Config(model=ModelSettings(**settings))
            assistant = await stack.enter_async_context(open_assistant(dealer_db, config, model or server.model))
            return lambda text, groups=("service",), **more: ask(
                assistant, Request(question=text, groups=list(groups), **more)
            )

        yield start
