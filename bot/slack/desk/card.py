"""A review's card: in the review channel or, with none, in each supervisor's direct messages."""

from functools import partial

from bot.slack import photos
from bot.slack.api import Json
from bot.slack.app import App
from bot.slack.blocks import Page, actions, blocks, button, escape
from bot.slack.desk.parts import context, section
from bot.slack.desk.reach import show_card
from bot.slack.desk.visibility import Reader, Visibility, matter_lines, place_of, visibility_of
from engine.desk.kept import kept_for
from engine.desk.kept_answer import Kept
from engine.desk.queue import CARD, find_reviews
from engine.desk.review import Review, State
from engine.store.queue import Job
from engine.store.tables.reviews import reviews

_LABELS = {
    "claim": "Claim",
    "answer": "Answer",
    "ask_back": "Ask back",
    "details": "Details",
    "reassign": "Reassign",
    "dismiss": "Dismiss",
    "reopen": "Reopen",
    "keep": "Keep this answer",
}
_WHILE_HELD = ("answer", "details", "ask_back", "reassign", "dismiss")
_BUTTONS: dict[State, tuple[str, ...]] = {
    "open": ("claim", *_WHILE_HELD),
    "claimed": _WHILE_HELD,
    "waiting": _WHILE_HELD,
    "answered": ("keep", "details", "reopen"),
    "dismissed": ("details", "reopen"),
}
_STANDING: dict[State, str] = {
    "open": "Nobody has it yet",
    "claimed": "<@{owner}> has it",
    "waiting": "<@{owner}> has it, and waits for <@{person}>",
    "answered": "Answered by <@{owner}>",
    "dismissed": "Dismissed by <@{owner}>",
}


def install(app: App) -> None:
    app.on_delivery(CARD, partial(_deliver, app))


def desk_button(name: str, review_id: int, label: str = "", style: str | None = None) -> Json:
    return button(label or _LABELS[name], f"desk_{name}", str(review_id), style)


def title(review: Review) -> str:
    return f"{'🚨 DANGER · ' if review.urgent else ''}Request {review.id}"


def standing(review: Review) -> str:
    return _STANDING[review.state].format(owner=review.owner, person=review.person)


def card_blocks(review: Review, visibility: Visibility, kept: Kept | None = None, footnote: str = "") -> list[Json]:
    place = place_of(review)
    where = " in a direct message" if place.is_direct else f" in <#{place.channel}>"
    first, *others = _BUTTONS[review.state]
    if kept and first == "keep":
        lead = desk_button(first, review.id, "Edit kept answer")
        footnote = f"{kept.document_id} is retired" if kept.state == "retired" else f"Kept as {kept.document_id}"
    else:
        lead = desk_button(first, review.id, style=None if first == "details" else "primary")
    return [
        section(f"*{title(review)}* from <@{review.person}>{where if visibility.words else ''}"),
        *blocks(matter_lines(review, visibility)),
        context(" · ".join(filter(None, [escape(review.matter.why).rstrip("."), f"*{standing(review)}*", footnote]))),
        *actions([lead, *(desk_button(name, review.id) for name in others)]),
    ]


async def review_for(app: App, job: Job) -> Review | None:
    """None if it was erased while the delivery waited."""
    async with app.database.reading() as connection:
        return next(iter(await find_reviews(connection, reviews.c.id == job.payload["review"])), None)


def card_name(review: Review) -> str:
    return f"review:{review.id}:{review.created}"


async def _deliver(app: App, job: Job) -> None:
    if (review := await review_for(app, job)) is None:
        return
    async with app.database.reading() as connection:
        kept = await kept_for(connection, review.id)

    async def draw(reader: Reader) -> Page:
        body = card_blocks(review, await visibility_of(app, review, reader), kept)
        return Page(escape(f"{title(review)}: {review.matter.why}"), body)

    await show_card(app, job, card_name(review), draw)
    await photos.send_under(app, job, card_name(review), review.matter.reply)
