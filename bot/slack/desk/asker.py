"""The technician's side of a review: what they are told."""

from functools import partial

from bot.slack.api import Json
from bot.slack.app import App
from bot.slack.blocks import Page, pages
from bot.slack.desk.card import desk_button, review_for
from bot.slack.desk.reach import name_of, point_to, tell_asker
from bot.slack.desk.visibility import place_of
from bot.slack.posts import Place
from engine.answer.lines import Line, headline, note, plain, quoted
from engine.desk.queue import TO_ASKER, get_event, note_asked_in
from engine.desk.review import Event, Review
from engine.store.queue import Job

_NEWS = {
    "open": "I have passed this to the supervisors. You will see here who takes it.",
    "claim": "{owner} has your request.",
    "reassign": "{owner} has your request now.",
    "add": "I have passed your reply on request {id} to {owner}.",
    "reopen": "Your request is open again, and the supervisors have been told.",
    "ask_back": "{owner} asks:",
    "answer": "{owner} answers:",
    "dismiss": "{owner} closed your request:",
}
_BUTTONS = {"ask_back": ("add", "Reply"), "answer": ("reopen", "Not solved"), "dismiss": ("reopen", "Reopen")}


def install(app: App) -> None:
    app.on_delivery(TO_ASKER, partial(_deliver, app))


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
        await point_to(app, job, post, origin, f"{owner} has written to you in a direct message.")


def _render(review: Review, event: Event, owner: str, *, echo: bool) -> list[Page]:
    news = _NEWS[event.move].format(owner=owner, id=review.id)
    buttons: list[Json] = []
    lines: list[Line] = [plain(news)]
    if event.move in _BUTTONS:
        name, label = _BUTTONS[event.move]
        buttons = [desk_button(name, review.id, label)]
        lines = [headline(news), *quoted(event.text)]
    about = f": {' '.join(review.matter.typed.split())}" if echo else ""
    hint = " · Type your reply here, or press Reply." if event.move == "ask_back" else ""
    if echo or hint or event.move == "open":
        lines.append(note(f"Request {review.id}{about}{hint}"))
    return pages(lines, buttons)


async def _name(app: App, person: str | None) -> str:
    return await name_of(app, person) if person else "the supervisors"
