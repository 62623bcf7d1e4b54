"""Calls people to a review: for danger, a hand-over, the asker's reply, or a wait that has run too long."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.slack.api import Refused
from bot.slack.app import App
from bot.slack.blocks import Page, blocks, escape
from bot.slack.desk.asker import remind
from bot.slack.desk.card import card_blocks, cards_of, review_for, title
from bot.slack.desk.parts import excerpt, section
from bot.slack.desk.sight import Sight, sight_in, sight_of
from bot.slack.posts import Place
from engine.answer.lines import Line, note
from engine.desk.queue import MAX_TEXT, TO_SUPERVISORS, get_event
from engine.desk.report import duration
from engine.desk.review import Event, Review
from engine.desk.timers import CHASE, chase_overdue
from engine.store.queue import Job

_POLL_SECONDS = 20
_MOST_MENTIONS = 100
_NEWS = {
    "open": "<@{person}> needs help now.",
    "reassign": "<@{person}> handed this to you.",
    "add": "<@{person}> wrote:",
    "reopen": "<@{person}> reopened this.",
}


def install(app: App) -> None:
    app.on_delivery(TO_SUPERVISORS, partial(_deliver_news, app))
    app.on_delivery(CHASE, partial(_deliver_chase, app))
    app.every(_POLL_SECONDS, "chase reviews", lambda: chase_overdue(app.database, app.assistant.desk, time.time()))


async def _deliver_news(app: App, job: Job) -> None:
    if (review := await review_for(app, job)) is None:
        return
    async with app.database.reading() as connection:
        event = await get_event(connection, job.payload["event"])
    if event.owner:
        people = [event.owner]
    elif event.move == "add" and not review.urgent:
        people = []
    else:
        people = [person for person in await _supervisors(app) if person != event.person]
    news = _NEWS[event.move].format(person=event.person)
    await _call(
        app, job, review, people, f"{news} {escape(review.matter.why)}" if event.move == "open" else news, event
    )


async def _deliver_chase(app: App, job: Job) -> None:
    review, whom = await review_for(app, job), job.payload["whom"]
    if review is None or review.state != job.payload["state"]:
        return
    if whom == "asker":
        await remind(app, job, review)
        return
    people = [review.owner] if review.owner else await _supervisors(app)
    if whom == "backup":
        group = app.assistant.desk.backup_group
        people += (await app.directory.members(group) if group else []) or await _supervisors(app)
    lack = {"open": "nobody has claimed it", "claimed": "it has no answer", "waiting": "the asker has not replied"}
    waited = duration(time.time() - review.created)
    await _call(app, job, review, list(dict.fromkeys(people)), f"Open for {waited}, and {lack[review.state]}.")


async def _call(
    app: App, job: Job, review: Review, people: Sequence[str], news: str, event: Event | None = None
) -> None:
    """Under the card; and by direct message for whoever is not in its channel, where a mention would be lost."""
    spoken = f"{title(review)}: {news}"
    reached: list[str] = []
    for card in await cards_of(app, review):
        if card.channel == app.settings.review_channel:
            with suppress(Refused):
                members = await app.directory.workspace.members.get(card.channel)
                present = [person for person in people if person in members][:_MOST_MENTIONS]
                mentions = [" ".join(f"<@{person}>" for person in present)] if present else []
                words = _words(event, await sight_in(app, review, card.channel))
                page = Page(spoken, [section(" · ".join([*mentions, news])), *blocks(words)])
                await app.posts.send(job, Place(channel=card.channel, thread=card.message), [page])
                reached = present
    for absent in (person for person in people if person not in reached):
        sight = await sight_of(app, review, await app.directory.person(absent))
        body = [section(news), *blocks(_words(event, sight)), *card_blocks(review, sight)]
        await app.posts.send(job, await app.posts.direct(absent), [Page(spoken, body)])


def _words(event: Event | None, sight: Sight) -> list[Line]:
    if event is None or not event.text:
        return []
    if sight.private_words or (sight.words and not event.private):
        return excerpt(event.text, MAX_TEXT, rows=20)
    return [note("A supervisor can read it under Details.")]


async def _supervisors(app: App) -> list[str]:
    return await app.directory.members(app.settings.supervisors)
