"""How the bot and the desk did over a period, and what the documents could not answer."""

import asyncio
import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import get_args

import sqlalchemy as sa

from engine.answer.lines import Line, headline, item
from engine.answer.reply import Reply
from engine.desk.intercept import ASKED_FOR_PERSON
from engine.desk.kept import find_kept
from engine.desk.review import UNFINISHED, Matter
from engine.desk.settings import DeskSettings, Weekday
from engine.desk.similar_questions import group_alike
from engine.documents.model import Record
from engine.store.database import Connection, Database, put
from engine.store.outbox import enqueue
from engine.store.tables import digests, feedback, kept_answers, replies, review_events, reviews
from engine.text.dates import day_of
from engine.text.normalise import words

DIGEST = "review_digest"
DAY = 86_400

_NEWEST_UNANSWERED = 5000
_WORDS = {
    "clarify": "asked back",
    "asked": "asked for a person",
    "wrong": "marked wrong",
    "waiting": "waiting for the asker",
}


class Report(Record):
    """Counts only, so that any channel may see it."""

    since: float
    until: float
    replies: dict[str, int]
    people: int
    helpful: int
    wrong: int
    causes: dict[str, int]
    outcomes: dict[str, int]
    median_seconds_to_claim: float | None
    median_seconds_to_answer: float | None
    longest_seconds_to_answer: float | None
    # These two stand as they are now, whenever they began.
    unfinished: int
    flagged_answers: int

    def lines(self) -> list[Line]:
        said = [
            f"Replies: {_tally(self.replies)}",
            f"People who asked: {self.people}",
            f"Feedback: {self.helpful} helpful, {self.wrong} wrong",
            f"Sent to supervisors: {_tally(self.causes)}",
        ]
        if self.outcomes:
            said.append(f"What became of them: {_tally(self.outcomes)}")
        if self.median_seconds_to_claim is not None:
            said.append(f"Time until a supervisor took it: median {duration(self.median_seconds_to_claim)}")
        if self.median_seconds_to_answer is not None and self.longest_seconds_to_answer is not None:
            usual, longest = duration(self.median_seconds_to_answer), duration(self.longest_seconds_to_answer)
            said.append(f"Time to answer: median {usual}, longest {longest}")
        said += [f"Waiting now: {self.unfinished}", f"Kept answers that need review: {self.flagged_answers}"]
        return [headline(f"shoptalk from {day_of(self.since)} to {day_of(self.until)}"), *map(item, said)]


def duration(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes < 60:
        return f"{minutes} min" if minutes > 0 else "under a minute"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


async def make_report(connection: Connection, since: float, until: float) -> Report:
    def within(table: sa.Table) -> sa.ColumnElement[bool]:
        return sa.and_(table.c.created >= since, table.c.created < until)

    async def count(column: sa.Column[object], *conditions: sa.ColumnElement[bool]) -> Counter[object]:
        query = sa.select(column, sa.func.count()).where(*conditions).group_by(column)
        return Counter(dict((await connection.execute(query)).all()))

    async def waits(*conditions: sa.ColumnElement[bool]) -> list[float]:
        query = sa.select(sa.func.min(review_events.c.created - reviews.c.created)).group_by(reviews.c.id)
        return list(
            await connection.scalars(query.where(review_events.c.review == reviews.c.id, within(reviews), *conditions))
        )

    ratings = await count(feedback.c.helpful, within(feedback))
    claims, answers = await waits(review_events.c.owner.is_not(None)), await waits(review_events.c.move == "answer")
    return Report(
        since=since,
        until=until,
        replies=await count(replies.c.status, within(replies)),
        people=len(await count(replies.c.person, within(replies))),
        helpful=ratings[True],
        wrong=ratings[False],
        causes=await count(reviews.c.cause, within(reviews)),
        outcomes=await count(reviews.c.state, within(reviews)),
        median_seconds_to_claim=median(claims) if claims else None,
        median_seconds_to_answer=median(answers) if answers else None,
        longest_seconds_to_answer=max(answers, default=None),
        unfinished=(await count(reviews.c.state, reviews.c.state.in_(UNFINISHED))).total(),
        flagged_answers=(await count(kept_answers.c.flag, kept_answers.c.flag.is_not(None))).total(),
    )


async def unanswered(
    database: Database, since: float, until: float, may_read: Callable[[Sequence[str]], bool] = lambda _: True
) -> list[list[str]]:
    """What the bot could not answer, in groups of like questions, the largest first. Kept answers close theirs.

    A question holds details from the thread's documents. Where `may_read` refuses those, the typed words stand in.
    """
    query = sa.select(replies.c.reply).where(
        replies.c.status.in_(("not_found", "gave_up")), replies.c.created >= since, replies.c.created < until
    )
    async with database.reading() as connection:
        stored = (await connection.scalars(query.order_by(replies.c.created.desc()).limit(_NEWEST_UNANSWERED))).all()
        standing = kept_answers.c.state == "kept"
        asked = sa.select(reviews.c.matter).where(reviews.c.id == kept_answers.c.review, standing)
        matters = [Matter.model_validate(matter) for matter in await connection.scalars(asked)]
        texts = [kept.content.question for kept in await find_kept(connection, standing)]
    # The same words only: a question that is merely alike may be about another product.
    closed = {tuple(words(text)) for text in (*texts, *(matter.question or matter.typed for matter in matters))}

    def questions() -> Iterable[str]:
        for reply in map(Reply.model_validate, reversed(stored)):
            is_closed = tuple(words(reply.question or reply.message)) in closed
            if not (is_closed or reply.urgent) and reply.stop_reason != ASKED_FOR_PERSON:
                yield reply.question if reply.question and may_read(reply.documents) else reply.message

    return await asyncio.to_thread(group_alike, questions())


def unanswered_lines(groups: Sequence[Sequence[str]], limit: int) -> list[Line]:
    lines = [headline("Unanswered questions" if groups else "No unanswered questions")]
    for group in groups[:limit]:
        first, *others = (" ".join(text.split())[:200] for text, _ in Counter(group).most_common(3))
        also = f" (also: {' / '.join(others)})" if others else ""
        lines.append(item(f"{len(group)} × {first}{also}"))
    return [*lines, item(f"and {len(groups) - limit} more")] if len(groups) > limit else lines


async def send_digest_when_due(database: Database, settings: DeskSettings, now: float) -> None:
    """Queues the digest of the last full week, once, however many processes ask. A week with no use has none."""
    if settings.digest_day == "never":
        return
    today = datetime.datetime.fromtimestamp(now, datetime.UTC)
    due = today.replace(hour=settings.digest_hour_utc, minute=0, second=0, microsecond=0)
    due -= datetime.timedelta(days=(today.weekday() - get_args(Weekday).index(settings.digest_day)) % 7)
    if due > today:
        due -= datetime.timedelta(days=7)
    week, until = f"{due:%G-W%V}", due.timestamp()
    async with database.reading() as connection:
        if await connection.scalar(sa.select(digests.c.week).where(digests.c.week == week)):
            return
        report = await make_report(connection, until - 7 * DAY, until)
    async with database.transaction() as connection:
        is_first = await put(connection, digests, {"week": week, "created": now}, replace=False)
        if is_first and (report.replies or report.causes):
            await enqueue(connection, DIGEST, DIGEST, report.model_dump(), f"{DIGEST}:{week}")


def _tally(counts: dict[str, int]) -> str:
    parts = [f"{number} {_WORDS.get(name, name.replace('_', ' '))}" for name, number in Counter(counts).most_common()]
    return f"{sum(counts.values())} ({', '.join(parts)})" if parts else "0"
