"""A review's card: in the review channel or, with none, in each supervisor's direct messages."""

from collections.abc import Sequence
from functools import partial

from bot.chat import photos
from bot.chat.app import App
from bot.chat.cards import (
    Block,
    Bold,
    Button,
    Buttons,
    Card,
    ChannelName,
    Mention,
    Span,
    Style,
    Text,
    bold,
    dotted,
    naming,
    small,
)
from bot.chat.desk.parts import excerpt
from bot.chat.desk.reach import show_card
from bot.chat.desk.visibility import Reader, Visibility, matter_lines, place_of, visibility_of
from engine.desk.disputes import at_issue
from engine.desk.kept_answer import Kept
from engine.desk.queue import CARD, find_reviews, history
from engine.desk.review import Event, Review, State
from engine.store.queue import Job
from engine.store.tables import reviews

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
    "claimed": "{owner} has it",
    "waiting": "{owner} has it, and waits for {person}",
    "answered": "Answered by {owner}",
    "dismissed": "Dismissed by {owner}",
}


def install(app: App) -> None:
    app.on_delivery(CARD, partial(_deliver, app))


def desk_button(name: str, review_id: int, label: str = "", style: Style | None = None) -> Button:
    return Button(label or _LABELS[name], f"desk_{name}", str(review_id), style)


def title(review: Review) -> str:
    return f"{'🚨 DANGER · ' if review.urgent else ''}Request {review.id}"


def byline(review: Review, *more: Span) -> Text:
    return Text([bold(title(review)), " from ", Mention(review.person), *more])


def standing(review: Review) -> list[Span]:
    return naming(_STANDING[review.state], owner=review.owner, person=review.person)


def card_blocks(
    app: App,
    review: Review,
    visibility: Visibility,
    kept: Kept | None = None,
    footnote: str = "",
    events: Sequence[Event] = (),
) -> list[Block]:
    """`kept` is the answer at issue. Its id, author and standing tell nothing of what it says."""
    place = place_of(review)
    where: Span = "a direct message" if app.is_direct(place) else ChannelName(place.channel)
    return [
        byline(review, " in ", where) if visibility.words else byline(review),
        *matter_lines(review, visibility),
        *_remarks(events, visibility),
        small(*dotted(review.matter.why.rstrip("."), Bold(standing(review)), _about(review, kept), footnote)),
        Buttons(_buttons(review, kept)),
    ]


def _about(review: Review, kept: Kept | None) -> str:
    if kept is None:
        return ""
    if kept.review != review.id:
        return f"The bot gave {kept.document_id} by {kept.author}" + f", now {kept.state}" * (kept.state != "kept")
    return f"Kept as {kept.document_id}" if kept.state == "kept" else f"{kept.document_id} is {kept.state}"


def _buttons(review: Review, kept: Kept | None) -> list[Button]:
    first, *others = _BUTTONS[review.state]
    made = [desk_button(first, review.id, style=None if first == "details" else "primary")]
    if kept and first == "keep" and kept.state == "suspended":
        made = [desk_button("replace", review.id, f"Replace {kept.document_id}", "primary")]
    elif kept and first == "keep" and (kept.review == review.id or kept.changed > review.changed):
        made = []
    if kept:
        label = "Edit kept answer" if kept.review == review.id else f"Open {kept.document_id}"
        made.append(Button(label, "desk_keep:open", str(kept.review)))
    return [*made, *(desk_button(name, review.id) for name in others)]


def _remarks(events: Sequence[Event], visibility: Visibility) -> list[Block]:
    """The last things that were added since a supervisor closed it."""
    closed = max((event.id for event in events if event.move in ("answer", "dismiss")), default=0)
    said = [
        event for event in events if event.id > closed and event.text and event.move in ("add", "comment", "reopen")
    ]
    shown = [event for event in said if visibility.shows(event)][-_REMARKS_SHOWN:]
    blocks: list[Block] = []
    for event in shown:
        blocks += [small(Mention(event.person), " added:"), *excerpt(event.text)]
    return blocks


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

    async def draw(reader: Reader) -> Card:
        body = card_blocks(app, review, await visibility_of(app, review, reader), kept, events=events)
        return Card(blocks=body, summary=[f"{title(review)}: {review.matter.why}"])

    await show_card(app, job, card_name(review), draw)
    await photos.send_under(app, job, card_name(review), review.matter.reply)
