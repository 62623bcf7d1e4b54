"""Keeps, edits, retires and flags answers. Each enters the library as a document."""

import asyncio
import hashlib
import time
from collections.abc import Iterable

import sqlalchemy as sa

from engine.actions.actor import NOT_A_SUPERVISOR, Actor, Refused
from engine.desk.grounds import new_grounds
from engine.desk.kept_answer import FLAG_WORDS, ORIGIN, Content, Flag, Kept, Passage, title_by
from engine.desk.queue import find_reviews, get_review, history, redraw_card
from engine.documents.access import EVERYONE, NO_ONE, Access, group_set
from engine.documents.model import Block, Document, Section
from engine.search.view import View
from engine.store.database import Connection, Database, put
from engine.store.library import put_document, remove_document
from engine.store.outbox import enqueue
from engine.store.replies import load_reply
from engine.store.tables import documents, kept_answers, reviews
from engine.text.dates import day_of
from engine.text.normalise import normalise

FLAGGED = "kept_flagged"

_IN_DISPUTE = "A supervisor corrected the documents on this, and that is now disputed. Ask a supervisor before you act."


class Invalid(Refused):
    """A refusal that is about one field of `Content`."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


async def find_kept(connection: Connection, *conditions: sa.ColumnElement[bool]) -> list[Kept]:
    """Suspended and flagged ones first, then the newest."""
    order = kept_answers.c.state != "suspended", kept_answers.c.flag.is_(None), kept_answers.c.id.desc()
    query = sa.select(kept_answers).where(*conditions).order_by(*order)
    return [Kept.model_validate(row) for row in (await connection.execute(query)).mappings()]


async def kept_for(connection: Connection, review_id: int) -> Kept | None:
    return next(iter(await find_kept(connection, kept_answers.c.review == review_id)), None)


async def may_manage(connection: Connection, kept: Kept, view: View) -> bool:
    """A supervisor sees and changes a kept answer only if they may read all that it rests on."""
    return all(document.access.allows(view.groups) for document in await _stored(connection, kept.basis))


async def keep(
    connection: Connection, review_id: int, content: Content, actor: Actor, author: str, view: View, version: int = 0
) -> Kept:
    """Keeps a review's answer, or edits the `version` that was kept. Saving clears a flag and puts it back in use."""
    if not actor.is_supervisor:
        raise Refused(NOT_A_SUPERVISOR)
    content = await checked(connection, review_id, content, view)
    now = time.time()
    basis = {document.id: _digest(document) for document in await _stored(connection, content.rests_on)}
    row = {"person": actor.person, "author": author, "content": content.model_dump(mode="json"), "basis": basis}
    changes = {**row, "state": "kept", "flag": None, "version": version + 1, "changed": now}
    if version:
        before = await managed(connection, review_id, view)
        if (before.content.question, before.content.answer) == (content.question, content.answer):
            changes |= {"person": before.person, "author": before.author, "changed": before.changed}
        is_saved = (await connection.execute(_at_version(review_id, version).values(changes))).rowcount > 0
    elif (await get_review(connection, review_id)).state == "answered":
        is_saved = await put(connection, kept_answers, changes | {"review": review_id, "created": now}, replace=False)
    else:
        raise Refused("Answer the request first.")
    if not is_saved:
        raise Refused("Someone else changed this answer meanwhile. Open it again to see their version.")
    [kept] = await find_kept(connection, kept_answers.c.review == review_id)
    await publish(connection, kept)
    await _redraw(connection, kept)
    return kept


async def retire(connection: Connection, review_id: int, actor: Actor, view: View) -> Kept:
    if not actor.is_supervisor:
        raise Refused(NOT_A_SUPERVISOR)
    kept = await managed(connection, review_id, view)
    changes = {"state": "retired", "flag": None, "version": kept_answers.c.version + 1}
    await connection.execute(kept_answers.update().where(kept_answers.c.id == kept.id).values(changes))
    await remove_document(connection, kept.document_id)
    await _redraw(connection, kept.model_copy(update={"version": kept.version + 1}))
    return kept


async def set_suspended(connection: Connection, kept: Kept, *, suspended: bool) -> None:
    """A retired answer stays retired."""
    old, new = ("kept", "suspended") if suspended else ("suspended", "kept")
    moving = (
        kept_answers.update().filter_by(id=kept.id, state=old).values(state=new, version=kept_answers.c.version + 1)
    )
    if (await connection.execute(moving)).rowcount:
        [kept] = await find_kept(connection, kept_answers.c.id == kept.id)
        await publish(connection, kept)
        await _redraw(connection, kept)


async def correctable(connection: Connection, review_id: int, view: View) -> list[Passage]:
    """The passages that a review's kept answer corrects or may correct: those that the bot answered with."""
    kept = await kept_for(connection, review_id)
    found = list(kept.content.corrects) if kept else []
    for review in await find_reviews(connection, reviews.c.id == review_id):
        stored = await load_reply(connection, review.matter.reply or "")
        if stored and stored.reply["route"] in ("search", "follow"):
            found += [(citation["source"], citation["quote"]) for citation in stored.reply["citations"]]
    return [each for each in dict.fromkeys(found) if (document := view.document(each[0])) and not document.quoted_whole]


async def flag_outdated(database: Database, now: float) -> None:
    """Flags each answer whose documents changed or whose date has come, and tells the supervisors once."""
    async with database.reading() as connection:
        answers = await find_kept(connection, kept_answers.c.state == "kept")
        if not answers:
            return
        rested_on = await _stored(connection, {name for kept in answers for name in kept.basis})
        withdrawals: Iterable[list[str]] = await connection.scalars(sa.select(documents.c.supersedes))
    withdrawn = {name.casefold() for names in withdrawals for name in names}
    digests = {document.id: _digest(document) for document in rested_on if document.id.casefold() not in withdrawn}
    for kept in answers:
        basis = {name: digests.get(name, "") for name in kept.basis}
        if basis != kept.basis:
            await _flag(database, kept, "changed", basis)
        elif kept.flag is None and kept.content.review_date <= day_of(now):
            await _flag(database, kept, "due", basis)


async def _flag(database: Database, kept: Kept, flag: Flag, basis: dict[str, str]) -> None:
    async with database.transaction() as connection:
        changes = {"flag": flag, "basis": basis, "version": kept.version + 1}
        if not (await connection.execute(_at_version(kept.review, kept.version).values(changes))).rowcount:
            return
        await publish(connection, kept.model_copy(update=changes))
        if kept.flag != flag:
            await enqueue(connection, FLAGGED, FLAGGED, {"review": kept.review}, f"{FLAGGED}:{kept.id}:{kept.version}")


async def checked(connection: Connection, review_id: int, content: Content, view: View) -> Content:
    """The content, tidied. Raises Invalid, above all for an audience wider than that of a document it rests on.

    The form ticks the documents behind the figures that it opens with. Those behind a figure typed in are added here.
    """
    question, answer = " ".join(normalise(content.question).split()), content.answer.strip()
    groups = tuple(sorted(group_set(content.groups)))
    for field, value in {"question": question, "answer": answer, "groups": groups}.items():
        if not value:
            raise Invalid(field, "This cannot be empty.")
    if content.review_date <= day_of(time.time()):
        raise Invalid("review_date", "Choose a day after today.")
    added = await asyncio.to_thread(new_grounds, question, answer, await _last_wording(connection, review_id), view)
    rests_on = tuple(dict.fromkeys([*content.rests_on, *(source for source, _ in content.corrects), *added]))
    for name in rests_on:
        if (document := view.document(name)) is None:
            raise Invalid("rests_on", f"{name} is no longer among your documents.")
        if shut_out := [group for group in groups if not document.access.allows(frozenset({group, EVERYONE}))]:
            raise Invalid("groups", f"It rests on {document.title}, which {' and '.join(shut_out)} may not read.")
    return content.model_copy(update={"question": question, "answer": answer, "groups": groups, "rests_on": rests_on})


async def _last_wording(connection: Connection, review_id: int) -> str:
    if kept := await kept_for(connection, review_id):
        return f"{kept.content.question}\n{kept.content.answer}"
    answers = [event.text for event in await history(connection, review_id) if event.move == "answer"]
    return "\n".join([(await get_review(connection, review_id)).matter.typed, *answers[-1:]])


async def managed(connection: Connection, review_id: int, view: View) -> Kept:
    """The review's kept answer. Raises Refused unless this reader may manage it."""
    kept = await kept_for(connection, review_id)
    if kept is None or not await may_manage(connection, kept, view):
        raise Refused("There is no kept answer here that you may read.")
    return kept


async def _redraw(connection: Connection, kept: Kept) -> None:
    # The answer may outlive its review, which is erased with the person who asked.
    for review in await find_reviews(connection, is_about(kept)):
        await redraw_card(connection, review, f"kept:{kept.id}:{kept.version}:{review.id}")


def is_about(kept: Kept) -> sa.ColumnElement[bool]:
    """For reviews: the one that it came from, and those in which it was the bot's answer."""
    return sa.or_(reviews.c.id == kept.review, reviews.c.matter["kept"].as_integer() == kept.review)


def _at_version(review_id: int, version: int) -> sa.Update:
    return kept_answers.update().where(kept_answers.c.review == review_id, kept_answers.c.version == version)


async def publish(connection: Connection, kept: Kept) -> None:
    """A suspended correction leaves a warning, or the passage that it corrected would stand alone again."""
    content = kept.content
    if kept.state == "suspended" and not content.corrects:
        await remove_document(connection, kept.document_id)
        return
    text = _IN_DISPUTE if kept.state == "suspended" else content.answer
    limits = [document.access for document in await _stored(connection, kept.basis)]
    if len(limits) < len(kept.basis):
        # Deleting a restricted document must not open up what rests on it.
        limits += [document.access for document in await _stored(connection, [kept.document_id])] or [NO_ONE]
    doubt = f" (awaits review: {FLAG_WORDS[kept.flag]})" if kept.flag else ""
    document = Document(
        id=kept.document_id,
        file=kept.file,
        title=title_by(kept.author) + doubt,
        access=Access.all_of([Access.any_of(content.groups), *limits]),
        sections=(Section(number=1, path=(content.question,), blocks=(Block(kind="paragraph", text=text),)),),
        products=content.products,
        date=kept.date,
        rests_on=tuple(kept.basis),
        quoted_whole=True,
        corrects=content.corrects,
    )
    await put_document(connection, document, ORIGIN)


async def _stored(connection: Connection, ids: Iterable[str]) -> list[Document]:
    query = sa.select(documents.c.body).where(documents.c.id.in_([name.casefold() for name in ids]))
    return [Document.model_validate_json(body) for body in await connection.scalars(query)]


def _digest(document: Document) -> str:
    """Moving a file is no change to what it says."""
    return hashlib.sha256(document.model_dump_json(include={"sections", "access", "products"}).encode()).hexdigest()
