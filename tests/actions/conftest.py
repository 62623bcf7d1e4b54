import pytest

from bot.cli.config import load_config
from engine.actions.actor import Actor
from engine.actions.machine import confirm, get_action, make_move
from engine.actions.runner import Runner
from engine.conversation.message import Message
from engine.store.tables import actions
from tests.support.library import DEALER
from tests.support.receiver import receiving
from tests.support.talk import talking


class Counter:
    """The engine's side of actions, with three people whose groups a test can change."""

    def __init__(self, talk):
        self.talk, self.assistant, self.database = talk, talk.assistant, talk.assistant.database
        self.groups = {"tech": {"service"}, "boss": {"supervisors"}, "deputy": {"supervisors"}}
        self.call_tool = None

    def declare(self, name, **changes):
        settings = self.assistant.actions[name]
        self.assistant.actions[name] = type(settings).model_validate(settings.model_dump() | changes)

    async def groups_of(self, person):
        return frozenset({"everyone", *self.groups[person]})

    async def ask(self, text, person="tech"):
        turn = await self.assistant.answer(Message(text, person, await self.groups_of(person), "t"))
        async with self.database.transaction() as connection:
            await turn.save(connection, place={"channel": "C1"})
        return turn.reply

    async def confirmed(self, text, person="tech"):
        action_id = (await self.ask(text, person)).action_id
        await self.move(action_id, "confirm", person)
        return action_id

    async def move(self, action_id, move, person):
        actor, declared = Actor(person, "supervisors" in self.groups[person], person.title()), self.assistant.actions
        async with self.database.transaction() as connection:
            if move == "confirm":
                return await confirm(connection, action_id, actor, await self.groups_of(person), declared)
            return await make_move(connection, action_id, move, actor, declared)

    async def tick(self, action_id):
        view_cache, declared = self.assistant.view_cache, self.assistant.actions
        await Runner(self.database, view_cache, declared, self.groups_of, "supervisors", self.call_tool).tick()
        async with self.database.reading() as connection:
            return await get_action(connection, action_id)

    async def let_time_run_out(self):
        async with self.database.transaction() as connection:
            await connection.execute(actions.update().where(actions.c.due.is_not(None)).values(due=1))


@pytest.fixture
async def counter(dealer_db, tmp_path):
    async with talking(dealer_db, load_config(DEALER / "shoptalk.toml"), tmp_path / "docs") as talk:
        yield Counter(talk)


@pytest.fixture
async def receiver(counter, monkeypatch):
    monkeypatch.setenv("SHOPTALK_WEBHOOK_SECRET", "s3cret")
    async with receiving() as receiver:
        counter.declare("refund_order", url=receiver.url)
        yield receiver
