"""A kept answer that someone says is wrong is suspended until a supervisor has looked."""

from collections.abc import Iterable

from engine.actions.actor import Actor
from engine.answer.reply import Reply
from engine.desk.kept import find_kept, is_about, kept_for, set_suspended
from engine.desk.kept_answer import Kept
from engine.desk.queue import find_reviews, make_move
from engine.desk.review import UNFINISHED, Move, Review
from engine.store.database import Connection
from engine.store.tables import kept_answers, reviews


async def given_in(connection: Connection, reply: Reply) -> Kept | None:
    """The kept answer that a reply opens with."""
    return next(iter(await _kept_among(connection, [citation.source for citation in reply.citations[:1]])), None)


async def at_issue(connection: Connection, review: Review) -> Kept | None:
    """The review's own kept answer, or else the one that the bot gave and the asker was not content with."""
    own = await kept_for(connection, review.id)
    return own or (await kept_for(connection, review.matter.kept) if review.matter.kept else None)


async def as_supervisors_need(connection: Connection, documents: Iterable[str]) -> list[str]:
    """These ids, with each kept answer's sources in its place. Who may read those may manage it, in any group."""
    documents = list(documents)
    kept = {each.document_id: each.basis for each in await _kept_among(connection, documents)}
    return [source for name in documents for source in kept.get(name, [name])]


async def move_review(
    connection: Connection,
    review_id: int,
    move: Move,
    actor: Actor,
    text: str = "",
    *,
    to: Actor | None = None,
    private: bool = False,
) -> Review:
    """`make_move`, and what follows from it for a kept answer."""
    review = await make_move(connection, review_id, move, actor, text, to=to, private=private)
    if move == "reopen" and (kept := await kept_for(connection, review.id)):
        await set_suspended(connection, kept, suspended=True)
    kept = await at_issue(connection, review) if move == "dismiss" else None
    if kept and not await find_reviews(connection, is_about(kept), reviews.c.state.in_(UNFINISHED)):
        await set_suspended(connection, kept, suspended=False)
    return review


async def _kept_among(connection: Connection, documents: Iterable[str]) -> list[Kept]:
    ids = [number for name in documents if (number := Kept.number_in(name))]
    return await find_kept(connection, kept_answers.c.id.in_(ids)) if ids else []
