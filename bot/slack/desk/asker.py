"""The technician's side of a review: what they are told, and their reply to a supervisor's question."""

import time
from contextlib import suppress
from functools import partial

from bot.slack.api import Json, Refused
from bot.slack.app import App, Said
from bot.slack.blocks import Page, pages
from bot.slack.desk.card import desk_button, review_for
from bot.slack.desk.reach import tell_asker
from bot.slack.desk.visibility import actor, place_of
from bot.slack.posts import Place
from engine.actions.actor import Refused as MoveRefused
from engine.answer.lines import Line, headline, note, plain, quoted
from engine.desk.queue import TO_ASKER, get_event, make_move, note_asked_in, unfinished
from engine.desk.review import Event, Review
from engine.request.utterance import reads_as_question
from engine.store import chat
from engine.store.queue import Job

# People send a reply in several messages.
_REPLY_RUNS_ON_SECONDS = 300
_ECHO_LENGTH = 200
_NEWS = {
    "open": "I have passed this to the supervisors. You will see here who takes it.",
    "claim": "{owner} has your request.",
    "reassign": "{owner} has your request now.",
    "add": "I have passed your reply to {owner}.",
    "reopen": "Your request is open again, and the supervisors have been told.",
    "ask_back": "{owner} asks:",
    "answer": "{owner} answers:",
    "dismiss": "{owner} closed your request:",
}
_BUTTONS = {"ask_back": ("add", "Reply"), "answer": ("reopen", "Not solved"), "dismiss": ("reopen", "Reopen")}


def install(app: App) -> None:
    app.on_delivery(TO_ASKER, partial(_deliver, app))
    app.listeners.append(partial(_listen, app))


async def remind(app: App, job: Job, review: Review) -> None:
    text = f"{await _name(app, review.owner)} is still waiting for your reply to request {review.id}."
    message = pages([plain(text)], [desk_button("add", review.id, "Reply")])
    await tell_asker(app, job, review.person, Place.model_validate(review.asked_in or review.place), message)


async def _deliver(app: App, job: Job) -> None:
    if (review := await review_for(app, job)) is None:
        return
    async with app.database.reading() as connection:
        event = await get_event(connection, job.payload["event"])
    owner, origin = await _name(app, event.owner), place_of(review)
    place = origin
    if event.move == "add":
        place = Place.model_validate(review.asked_in or review.place)
    elif event.private and event.move in _BUTTONS and not origin.is_direct:
        place = await app.posts.direct(review.person)
    post = await tell_asker(app, job, review.person, place, _render(review, event, owner, echo=place.thread is None))
    if event.move == "ask_back":
        thread = Place(channel=post.channel, thread=post.thread or post.message)
        async with app.database.transaction() as connection:
            await note_asked_in(connection, review.id, thread.model_dump())
    if place != origin and event.move in _BUTTONS:
        with suppress(Refused):
            pointer = pages([plain(f"{owner} has written to you in a direct message.")])
            await app.posts.send(job, origin, pointer, f"{job.key}:pointer")


def _render(review: Review, event: Event, owner: str, *, echo: bool) -> list[Page]:
    news = _NEWS[event.move].format(owner=owner)
    buttons: list[Json] = []
    lines: list[Line] = [plain(news)]
    if event.move in _BUTTONS:
        name, label = _BUTTONS[event.move]
        buttons = [desk_button(name, review.id, label)]
        lines = [headline(news), *quoted(event.text)]
    about = f": {' '.join(review.matter.typed.split())[:_ECHO_LENGTH]}" if echo else ""
    hint = " · Type your reply here, or press Reply." if event.move == "ask_back" else ""
    if echo or hint or event.move == "open":
        lines.append(note(f"Request {review.id}{about}{hint}"))
    return pages(lines, buttons)


async def _name(app: App, person: str | None) -> str:
    """A name and not a mention, which would notify the supervisor of their own doing."""
    return (await app.directory.workspace.user.get(person)).name if person else "the supervisors"


async def _listen(app: App, job: Job, said: Said) -> None:
    async with app.database.reading() as connection:
        reviews = await unfinished(connection, said.person.id)
    for review in sorted(reviews, key=lambda review: -review.changed):
        if await _replies_to(app, said, review):
            text = said.text or "(A message with no words, such as a photo.)"
            # If the review was closed this instant, the message goes to the bot like any other.
            with suppress(MoveRefused):
                async with job.finishing() as connection:
                    private = said.place != place_of(review)
                    await make_move(connection, review.id, "add", actor(said.person), text, private=private)
                    await note_asked_in(connection, review.id, said.place.model_dump())
            return


async def _replies_to(app: App, said: Said, review: Review) -> bool:
    if review.asked_in is None:
        return False
    asked_in, is_awaited = Place.model_validate(review.asked_in), review.state == "waiting"
    if said.place == asked_in and is_awaited and not said.mentions_bot:
        return True
    if reads_as_question(said.text):
        return False
    if said.place == asked_in:
        is_fresh = review.chases == 0 and time.time() - review.changed < _REPLY_RUNS_ON_SECONDS
        return is_awaited or (is_fresh and not said.mentions_bot)
    if not (is_awaited and said.is_unthreaded and said.place.channel == asked_in.channel):
        return False
    # Outside the thread, it is the reply only if they have not talked with the bot since the question.
    async with app.database.reading() as connection:
        return await chat.find_participant(connection, since=review.changed, channel=asked_in.channel) is None
