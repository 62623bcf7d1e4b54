"""The ways into the review queue."""

import time
from collections.abc import Mapping
from typing import Any

from engine.actions.actor import Actor
from engine.answer.reply import Reply
from engine.desk.disputes import given_in, move_review
from engine.desk.intercept import ASKED_FOR_PERSON
from engine.desk.kept import set_suspended
from engine.desk.queue import find_reviews, get_review, make_move, open_review, unfinished
from engine.desk.review import UNFINISHED, Cause, Matter, Move, Review
from engine.store.database import Connection, put
from engine.store.replies import load_resting_on
from engine.store.tables import feedback, reviews
from engine.text.normalise import fold

Place = Mapping[str, Any]

_RECENT_SECONDS = 600
_WHY: dict[Cause, str] = {
    "asked": "The bot could not answer, and they asked for a supervisor.",
    "wrong": "They marked the bot's answer as wrong.",
    "failed": "The bot failed on this message each time it tried.",
    "gave_up": "The bot gave up.",
}


async def on_reply(connection: Connection, reply: Reply, person: str, place: Place | None, about: Reply | None) -> None:
    """Opens a review if the reply calls for one. `about` is this person's previous reply in the thread.

    With no `place`, as on the command line, no answer could reach the asker, and nothing is opened.
    """
    if place is None or not (reply.urgent or reply.status == "gave_up"):
        return
    if reply.urgent:
        await _open_or_add(connection, reply, person, place, "danger")
    elif reply.stop_reason != ASKED_FOR_PERSON:
        matter = _matter(reply, reply.stop_reason or _WHY["gave_up"])
        await open_review(connection, reply.id, person, place, "gave_up", matter, tell=False)
    elif about is not None:
        matter = _matter(about, ASKED_FOR_PERSON).model_copy(update={"typed": f"{about.message}\n{reply.message}"})
        review, is_new = await open_review(connection, about.id, person, place, "asked", matter, tell=False)
        if not is_new:
            is_open = (await get_review(connection, review.id, lock=True)).state in UNFINISHED
            move: Move = "add" if is_open else "reopen"
            await move_review(connection, review.id, move, Actor(person), reply.message, private=review.place != place)
    else:
        await _open_or_add(connection, reply, person, place, "asked")


async def on_failure(connection: Connection, key: str, text: str, person: str, place: Place) -> None:
    """Hands over a message that always fails. `key` names the message. The caller tells the asker."""
    await open_review(
        connection, f"failed:{key}", person, place, "failed", Matter(typed=text, why=_WHY["failed"]), tell=False
    )


async def escalate(
    connection: Connection, reply: Reply, person: str, place: Place, cause: Cause, why: str = ""
) -> tuple[Review, bool]:
    """For a button under the reply to `person`. Gives its one review, and whether that is new."""
    kept = await given_in(connection, reply)
    matter = _matter(reply, why or _WHY[cause]).model_copy(update={"kept": kept.review if kept else None})
    review, is_new = await open_review(connection, reply.id, person, place, cause, matter, tell=True)
    # If it was only offered as similar, it may well be right for its own question.
    if kept and is_new and cause == "wrong" and reply.sure:
        await set_suspended(connection, kept, suspended=True)
    return review, is_new


async def review_of(connection: Connection, reply_id: str) -> Review | None:
    return next(iter(await find_reviews(connection, reviews.c.key == reply_id)), None)


async def on_edit(connection: Connection, old_reply: str, reply: Reply, person: str) -> None:
    """A request follows its question when that is edited. Call it before `on_reply`, which then opens no second one."""
    outdated = {each["id"] for each in await load_resting_on(connection, old_reply)}
    may_take_key = not reply.urgent
    for review in await unfinished(connection, person):
        # An emergency's first words stay on its card.
        if review.matter.reply in outdated and not review.urgent:
            matter = _matter(reply, review.matter.why).model_copy(update={"kept": review.matter.kept})
            changes = {"matter": matter.model_dump(mode="json"), **({"key": reply.id} if may_take_key else {})}
            await connection.execute(reviews.update().filter_by(id=review.id).values(changes))
            await make_move(connection, review.id, "edit", Actor(person), review.matter.typed)
            may_take_key = False


async def rate(connection: Connection, reply: Reply, person: str, *, helpful: bool) -> None:
    """A person's last word on a reply counts."""
    theirs = {"reply": reply.id, "person": person}
    if not await put(connection, feedback, theirs | {"helpful": helpful, "created": time.time()}, replace=False):
        await connection.execute(feedback.update().filter_by(**theirs).values(helpful=helpful))


async def _open_or_add(connection: Connection, reply: Reply, person: str, place: Place, cause: Cause) -> None:
    """Someone impatient asks several times, and that is one review.

    Nothing tells a second emergency from more words on the first, so only the very same words share a card.
    """
    for review in await unfinished(connection, person):
        is_same = cause != "danger" or (review.urgent and fold(review.matter.typed) == fold(reply.message))
        if is_same and review.place == place and time.time() - review.created < _RECENT_SECONDS:
            if review.matter.reply != reply.id:
                await make_move(connection, review.id, "add", Actor(person), reply.message)
            return
    await open_review(connection, reply.id, person, place, cause, _matter(reply, reply.stop_reason), tell=False)


def _matter(reply: Reply, why: str) -> Matter:
    checks = (f"{verdict.part} {verdict.serial}: {verdict.result.replace('_', ' ')}" for verdict in reply.verdicts)
    return Matter(
        typed=reply.message,
        why=why,
        question=reply.question,
        details=(*reply.products, *checks),
        products=reply.products,
        documents=reply.documents,
        reply=reply.id,
    )
