"""Conversations with the engine, with no chat platform."""

from contextlib import asynccontextmanager

import pytest

from bot.cli.asking import Request, ask
from bot.cli.config import Config
from bot.cli.wiring import open_assistant
from engine.ingest import ingest
from tests.support.heaters import HEATERS
from tests.support.library import write_folder


class Talk:
    def __init__(self, assistant, folder=None):
        self.assistant, self.folder = assistant, folder

    async def __call__(self, *messages, groups=("service",), thread="t"):
        """The reply to the last of the messages, sent in one thread."""
        for message in messages:
            reply = await ask(self.assistant, Request(question=message, groups=list(groups), thread=thread))
        return reply

    async def add(self, files):
        await ingest(write_folder(files, self.folder), self.assistant.database)


@asynccontextmanager
async def talking(db, config=None, folder=None, model=None):
    async with open_assistant(str(db), config or Config(), model) as assistant:
        yield Talk(assistant, folder)


def cited(reply):
    return [(citation.source, citation.section) for citation in reply.citations]


@pytest.fixture
async def heaters(tmp_path):
    async with talking(tmp_path / "heaters.db", folder=tmp_path / "heaters") as talk:
        await talk.add(HEATERS)
        yield talk


@pytest.fixture
async def dealer(dealer_db):
    async with talking(dealer_db) as talk:
        yield talk
