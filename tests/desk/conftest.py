import pytest

from engine.conversation.assistant import Assistant
from engine.conversation.message import Message
from engine.documents.access import group_set
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from tests.support.desk import ASKER, PLACE


@pytest.fixture
async def assistant(dealer_db):
    async with Database.open(dealer_db) as database:
        yield Assistant(database, ViewCache(database))


@pytest.fixture
def say(assistant):
    async def say(text, groups=("service",), thread="t", place=PLACE):
        turn = await assistant.answer(Message(text, ASKER.person, group_set([*groups, "everyone"]), thread))
        async with assistant.database.transaction() as connection:
            await turn.save(connection, place=place)
        return turn.reply

    return say
