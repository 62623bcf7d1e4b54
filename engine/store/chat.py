"""Reads and writes what is remembered about the chat platform."""

import time
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import sqlalchemy as sa

from engine.store.database import Connection, put
from engine.store.tables import chat_addresses, chat_changes, chat_posts, chat_questions, chat_threads, chat_values


@dataclass(frozen=True)
class Participant:
    """One person's part in one thread."""

    channel: str
    thread: str
    person: str
    conversation: str
    asking: str | None = None
    interrupted: float | None = None


@dataclass(frozen=True)
class Wording:
    """The version of a message that was last answered."""

    channel: str
    message: str
    person: str
    digest: str
    edited: float
    reply: str | None


@dataclass(frozen=True)
class Post:
    """One of the bot's messages. Something too long for one has several parts, from 0."""

    name: str
    part: int
    channel: str
    thread: str | None
    message: str
    person: str


_SEATS = sa.select(*chat_threads.c[tuple(Participant.__annotations__)]).order_by(chat_threads.c.created.desc()).limit(1)
_SEATS = _SEATS.where(chat_threads.c.created >= sa.bindparam("since"))
_WORDINGS = sa.select(*chat_questions.c[tuple(Wording.__annotations__)])
_POSTS = sa.select(*chat_posts.c[tuple(Post.__annotations__)]).order_by(chat_posts.c.part)
_ADDRESSES = sa.select(chat_addresses)
_CHANGES = sa.select(chat_changes).where(chat_changes.c.created >= sa.bindparam("since"))


async def find_participant(connection: Connection, *, since: float = 0, **columns: str) -> Participant | None:
    """The latest participant that has these values."""
    row = (await connection.execute(_having(_SEATS, *columns), {**columns, "since": since})).first()
    return Participant(*row) if row else None


async def save_participant(connection: Connection, participant: Participant) -> None:
    await put(connection, chat_threads, asdict(participant) | {"created": time.time()})


async def rethread(connection: Connection, channel: str, old: str, new: str) -> None:
    """Give a participant the id of their thread, unless they have already spoken there."""
    if await find_participant(connection, channel=channel, thread=new) is None:
        await connection.execute(chat_threads.update().filter_by(channel=channel, thread=old).values(thread=new))


async def stop_asking(connection: Connection, reply_id: str) -> None:
    await connection.execute(chat_threads.update().filter_by(asking=reply_id).values(asking=None))


async def interrupt(connection: Connection, channel: str, thread: str, at: float) -> None:
    await connection.execute(chat_threads.update().filter_by(channel=channel, thread=thread).values(interrupted=at))


async def known_channels(connection: Connection) -> list[str]:
    return list(await connection.scalars(sa.select(chat_threads.c.channel).distinct()))


async def find_wording(connection: Connection, channel: str, message: str) -> Wording | None:
    wanted = {"channel": channel, "message": message}
    row = (await connection.execute(_having(_WORDINGS, *wanted), wanted)).first()
    return Wording(*row) if row else None


async def save_wording(connection: Connection, wording: Wording) -> None:
    await put(connection, chat_questions, asdict(wording) | {"created": time.time()})


async def find_posts(connection: Connection, **columns: str) -> list[Post]:
    return [Post(*row) for row in await connection.execute(_having(_POSTS, *columns), columns)]


async def save_post(connection: Connection, post: Post) -> None:
    await put(connection, chat_posts, asdict(post) | {"created": time.time()})


async def note_change(connection: Connection, subject: str) -> None:
    await put(connection, chat_changes, {"subject": subject, "created": time.time()})


async def changes_since(connection: Connection, since: float) -> dict[str, float]:
    rows = await connection.execute(_CHANGES, {"since": since})
    return {row.subject: row.created for row in rows}


async def load_addresses(connection: Connection, **columns: str) -> dict[str, dict[str, Any]]:
    """By channel. A direct conversation's has its `person`."""
    rows = await connection.execute(_having(_ADDRESSES, *columns), columns)
    return {row.channel: row.address | {"person": row.person} for row in rows}


async def save_address(connection: Connection, channel: str, person: str, address: dict[str, Any]) -> None:
    await put(connection, chat_addresses, {"channel": channel, "person": person, "address": address})


async def load_value(connection: Connection, name: str) -> Any:
    return await connection.scalar(sa.select(chat_values.c.value).filter_by(name=name))


async def save_value(connection: Connection, name: str, value: Any) -> None:
    await put(connection, chat_values, {"name": name, "value": value})


@cache
def _having(select: sa.Select[*tuple[Any, ...]], *columns: str) -> sa.Select[*tuple[Any, ...]]:
    """Built once for each set of columns: building a statement takes longer than running it."""
    return select.filter_by(**{name: sa.bindparam(name) for name in columns})
