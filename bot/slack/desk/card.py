"""A review's card: in the review channel or, with none, in each supervisor's direct messages."""

from collections.abc import Sequence
from functools import partial

from bot.slack import photos
from bot.slack.api import Json
from bot.slack.app import App
from bot.slack.blocks import Page, actions, blocks, button, escape
from bot.slack.desk.parts import context, excerpt, section
from bot.slack.desk.reach import show_card
from bot.slack.desk.visibility import Reader, Visibility, matter_lines, place_of, visibility_of
from engine.desk.disputes import at_issue
from engine.desk.kept_answer import Kept
from engine.desk.queue import CARD, find_reviews, history
from engine.desk.review import Event, Review, State
from engine.store.queue import Job
from engine.store.tables.reviews import reviews

_REMARKS_SHOWN = 2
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


def card_blocks(
    review: Review, visibility: Visibility, kept: Kept | None = None, footnote: str = "", events: Sequence[Event] = ()
) -> list[Json]:
    """`kept` is the answer at issue. Its id, author and standing tell nothing of what it says."""
    place = place_of(review)
    where = " in a direct message" if place.is_direct else f" in <#{place.channel}>"
    notes = [escape(review.matter.why).rstrip("."), f"*{standing(review)}*", escape(_about(review, kept)), footnote]
    return [
        section(f"*{title(review)}* from <@{review.person}>{where if visibility.words else ''}"),
        *blocks(matter_lines(review, visibility)),
        *_remarks(events, visibility),
        context(" · ".join(filter(None, notes))),
        *actions(_buttons(review, kept)),
    ]


def _about(review: Review, kept: Kept | None) -> str:
    if kept is None:
        return ""
    if kept.review != review.id:
        return f"The bot gave {kept.document_id} by {kept.author}" + f", now {kept.state}" * (kept.state != "kept")
    return f"Kept as {kept.document_id}" if kept.state == "kept" else f"{kept.document_id} is {kept.state}"


def _buttons(review: Review, kept: Kept | None) -> list[Json]:
    first, *others = _BUTTONS[review.state]
    made = [desk_button(first, review.id, style=None if first == "details" else "primary")]
    if kept and first == "keep" and kept.state == "suspended":
        made = [desk_button("replace", review.id, f"Replace {kept.document_id}", "primary")]
    elif kept and first == "keep" and (kept.review == review.id or kept.changed > review.changed):
        made = []
    if kept:
        label = "Edit kept answer" if kept.review == review.id else f"Open {kept.document_id}"
        made.append(button(label, "desk_keep:open", str(kept.review)))
    return [*made, *(desk_button(name, review.id) for name in others)]


def _remarks(events: Sequence[Event], visibility: Visibility) -> list[Json]:
    """The last things that were added since a supervisor closed it."""
    closed = max((event.id for event in events if event.move in ("answer", "dismiss")), default=0)
    said = [
        event for event in events if event.id > closed and event.text and event.move in ("add", "comment", "reopen")
    ]
    shown = [event for event in said if visibility.shows(event)][-_REMARKS_SHOWN:]
    return [block for e in shown for block in (context(f"<@{e.person}> added:"), *blocks(excerpt(e.text)))]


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
        kept, events = await at_issue(connection, review), await history(connection, review.id)

    async def draw(reader: Reader) -> Page:
        body = card_blocks(review, await visibility_of(app, review, reader), kept, events=events)
        return Page(escape(f"{title(review)}: {review.matter.why}"), body)

    await show_card(app, job, card_name(review), draw)
    await photos.send_under(app, job, card_name(review), review.matter.reply)
