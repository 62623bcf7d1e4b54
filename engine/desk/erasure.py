"""Erases one person: what is theirs is deleted, and what belongs to others loses their id and name."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.actions.action import SETTLED
from engine.desk.kept import find_kept, publish
from engine.desk.kept_answer import Kept, title_by
from engine.desk.review import UNFINISHED
from engine.errors import SetupError
from engine.store.copies import withdraw_copies
from engine.store.database import Connection, Database
from engine.store.library import load_library
from engine.store.rewriting import rewrite, rewritten
from engine.store.tables import (
    action_events,
    actions,
    chat_addresses,
    chat_changes,
    chat_posts,
    chat_questions,
    chat_threads,
    conversations,
    feedback,
    inbox,
    kept_answers,
    outbox,
    recall_checks,
    recall_doubts,
    replies,
    review_events,
    reviews,
)
from engine.text.normalise import words

ERASED = "erased"

_FORMER_AUTHOR = "a former supervisor"
# Where a row that is not theirs may name them: as the one who acted, or in someone's words.
_MENTIONS = (
    *reviews.c["owner", "matter"],
    *review_events.c["person", "owner", "text"],
    replies.c.reply,
    conversations.c.state,
    recall_checks.c.context,
    *recall_doubts.c["person", "decision"],
    *(column for queue in (inbox, outbox) for column in queue.c["lane", "payload"]),
)


@dataclass(frozen=True)
class Erasure:
    """Rows by table, and the actions whose record goes on naming the person."""

    deleted: Counter[str]
    unlinked: Counter[str]
    actions: int


async def erase(database: Database, person: str, *, for_good: bool = True) -> Erasure:
    """All or nothing. Raises SetupError while anyone waits on the person, or they on anyone."""
    documents = (await load_library(database)).documents
    vocabulary = await asyncio.to_thread(lambda: {word for document in documents for word in words(document.text)})
    async with database.transaction() as connection:
        erasure = await _erase(connection, person, vocabulary)
        if not for_good:
            await connection.rollback()
    return erasure


async def _erase(connection: Connection, person: str, vocabulary: set[str]) -> Erasure:
    if open_work := await _open_work(connection, person):
        raise SetupError(f"Nothing was erased, since {person} has work open. First {'; '.join(open_work)}.")
    await withdraw_copies(connection, chat_posts.c.person == person)
    deleted = await _delete(connection, person)
    unlinked = await _unlink_jobs(connection, person)
    unlinked += await _unlink_checks(connection, person, vocabulary)
    unlinked += await _unlink_kept_answers(connection, person)
    mentions = {
        (column.table.name, key) for column in _MENTIONS for key in await rewrite(connection, column, person, ERASED)
    }
    await connection.execute(action_events.update().filter_by(person=person).values(name=""))
    in_record = sa.select(sa.func.count(action_events.c.action.distinct())).filter_by(person=person)
    return Erasure(deleted, unlinked + Counter(table for table, _ in mentions), await connection.scalar(in_record) or 0)


async def _open_work(connection: Connection, person: str) -> list[str]:
    """What to do about each. Erasing it instead would lose a question, or a report of danger."""
    unfinished = sa.select(reviews.c.id).where(reviews.c.state.in_(UNFINISHED)).order_by(reviews.c.id)
    # A proposal that was never confirmed runs out by itself.
    under_way = sa.select(actions.c.id).where(actions.c.state.not_in([*SETTLED, "proposed"]))
    queries: dict[str, Any] = {
        "have a supervisor answer or dismiss request {}": unfinished.where(reviews.c.person == person),
        "have a supervisor reassign request {}": unfinished.where(reviews.c.owner == person),
        "have a supervisor settle action {}": under_way.where(actions.c.person == person),
        "let `serve` finish their queued messages": sa.union(
            *(sa.select(queue.c.id).filter_by(person=person, state="open") for queue in (inbox, outbox))
        ),
    }
    found = {fix: list(await connection.scalars(query)) for fix, query in queries.items()}
    return [fix.format(", ".join(map(str, ids))) for fix, ids in found.items() if ids]


async def _delete(connection: Connection, person: str) -> Counter[str]:
    theirs = {
        review_events: review_events.c.review.in_(sa.select(reviews.c.id).filter_by(person=person)),
        feedback: (feedback.c.person == person)
        | feedback.c.reply.in_(sa.select(replies.c.id).filter_by(person=person)),
        chat_changes: chat_changes.c.subject == person,
    }
    for table in (reviews, replies, conversations, chat_threads, chat_questions, chat_posts, chat_addresses):
        theirs[table] = table.c.person == person
    return +Counter({t.name: (await connection.execute(t.delete().where(own))).rowcount for t, own in theirs.items()})


async def _unlink_jobs(connection: Connection, person: str) -> Counter[str]:
    """A job's key stays, or a message that the platform sends again would be answered and stored again."""
    spent = {"person": "", "lane": "", "payload": {}, "state": "done"}
    updates = {queue.name: queue.update().filter_by(person=person).values(spent) for queue in (inbox, outbox)}
    return +Counter({name: (await connection.execute(update)).rowcount for name, update in updates.items()})


async def _unlink_checks(connection: Connection, person: str, vocabulary: set[str]) -> Counter[str]:
    """The supervisors must still hear when a later notice covers a serial that was cleared.

    A notice may go by what the question called the unit, so of its words, those that the documents use are kept.
    """
    checks = (await connection.execute(sa.select(recall_checks).filter_by(person=person))).all()
    for check in checks:
        about = " ".join(word for word in check.context.get("about", "").split() if vocabulary >= set(words(word)))
        nobodys = {
            "person": ERASED,
            "groups": [],
            "told_person": "affected",
            "context": check.context | {"about": about, "asked": None},
        }
        await connection.execute(recall_checks.update().filter_by(reply=check.reply, position=check.position), nobodys)
    return +Counter({recall_checks.name: len(checks)})


async def _unlink_kept_answers(connection: Connection, person: str) -> Counter[str]:
    changed: Counter[str] = Counter()
    for kept in await find_kept(connection):
        row = kept.model_dump(mode="json", include={"person", "author", "content"})
        new = rewritten(row, person, ERASED)
        if kept.person == person:
            new["author"] = _FORMER_AUTHOR
            # Other people's replies cite it by its title.
            titles = title_by(kept.author), title_by(_FORMER_AUTHOR)
            changed[replies.name] += len(await rewrite(connection, replies.c.reply, *titles, beside=kept.document_id))
        if new != row:
            changed[kept_answers.name] += 1
            await connection.execute(kept_answers.update().filter_by(id=kept.id).values(new))
            if kept.state != "retired":
                await publish(connection, Kept.model_validate(kept.model_dump() | new))
    return changed
