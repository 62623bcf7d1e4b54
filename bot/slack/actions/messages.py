"""What the requester and the supervisors see of an action. An amount shows only where its table may be read."""

import logging
from collections.abc import Callable

from bot.slack.api import Json
from bot.slack.app import App, Gesture
from bot.slack.blocks import Page, blocks, button, modal, pages
from bot.slack.directory import Person
from bot.slack.posts import Place
from engine.answer.lines import Line, headline, note, plain
from engine.answer.reply import Reply
from engine.desk.actions.action import STANDING, Action, Move, State
from engine.desk.actions.machine import get_action
from engine.desk.review import NOT_A_SUPERVISOR
from engine.documents.access import Access
from engine.store.queue import Job

log = logging.getLogger(__name__)

MOVE = "action"
DETAILS = "action_details"

_CHECKING: dict[Move, str] = {"mark_done": "It went through", "mark_not_done": "It did not", "retry": "Send it again"}
# A card is posted on reaching one of these, and keeps up with the action afterwards.
_CARDS: dict[State, dict[Move, str]] = {
    "waiting": {"approve": "Approve", "reject": "Reject"},
    "unclear": _CHECKING,
    "undo_unclear": _CHECKING,
}
_STYLES = {"confirm": "primary", "approve": "primary", "reject": "danger"}

MayRead = Callable[[Access], bool]


def confirm_buttons(reply: Reply) -> list[Json]:
    moves: dict[Move, str] = {"confirm": "Confirm", "cancel": "Cancel"}
    return _buttons(moves, f"{reply.action_id} {reply.id}") if reply.action_id else []


async def tell_requester(app: App, job: Job) -> None:
    action, state = await _load(app, job.payload["action"]), job.payload["state"]
    place, proposal = Place.model_validate(action.place), action.proposal
    may_read = await _readers(app, place, action.person)
    wording = proposal.wording if may_read(await app.access_today(proposal.documents)) else proposal.title
    lines = [plain(f"{STANDING[state]}. {wording}."), note(job.payload["detail"])]
    moves: dict[Move, str] = {"cancel": "Cancel"} if state == "waiting" else {}
    if state == "done" and (settings := app.assistant.actions.get(proposal.name)) and action.due:
        moves = {"undo": "Undo"}
        lines.append(note(f"It can be undone for {settings.undo_minutes:g} minutes."))
    await app.posts.send(job, place, pages(lines, _buttons(moves, action.id)))


async def show_card(app: App, job: Job) -> None:
    action = await _load(app, job.payload["action"])
    for state in _CARDS:
        name = f"{action.id}:{state}"
        posted = await app.posts.find(name)
        for post in posted:
            await app.posts.update(post, await _card(app, action, state, Place(channel=post.channel)))
        if action.state == state:
            for place in await _supervisors_places(app):
                await app.posts.send(job, place, [await _card(app, action, state, place)], name)


async def details(app: App, viewer: Person, click: Gesture) -> Json:
    if not viewer.is_supervisor:
        return modal("Request", blocks([plain(NOT_A_SUPERVISOR)]))
    action = await _load(app, click.value)
    lines = await _describe(app, action, lambda access: access.allows(viewer.groups), "You may not read it.")
    return modal("Request", blocks(lines))


async def _card(app: App, action: Action, posted_for: State, place: Place) -> Page:
    lines = await _describe(app, action, await _readers(app, place), "See Details.")
    moves = _CARDS[posted_for] if action.state == posted_for else {}
    if action.state == "done" and action.due:
        moves = {"undo": "Undo"}
    return pages(lines, [*_buttons(moves, action.id), button("Details", DETAILS, action.id)])[0]


async def _describe(app: App, action: Action, may_read: MayRead, otherwise: str) -> list[Line]:
    proposal = action.proposal
    shows_key = may_read(await app.access_today(proposal.documents))
    shows_amount = shows_key and may_read(await app.access_today(filter(None, [proposal.table])))
    requester = await app.directory.person(action.person)
    approver = f" Approved by {(await app.directory.person(action.approver)).name}." if action.approver else ""
    return [
        headline(proposal.wording if shows_key else proposal.title),
        plain(f"Asked by {requester.name}. Amount: {f'{proposal.amount_text}.' if shows_amount else otherwise}"),
        plain(f"{STANDING[action.state]}.{approver} {action.detail}".strip()),
        note(f"Request {action.id}"),
    ]


async def _readers(app: App, place: Place, person: str | None = None) -> MayRead:
    if not place.is_direct:
        return (await app.directory.audience(place.channel)).may_read
    groups = (await app.directory.person(person)).groups if person else frozenset()
    return lambda access: access.allows(groups)


async def _supervisors_places(app: App) -> list[Place]:
    if app.settings.review_channel:
        return [Place(channel=app.settings.review_channel)]
    supervisors = await app.directory.members(app.settings.supervisors)
    if not supervisors:
        log.warning("An action waits for a supervisor, and there is none. Set review_channel under [slack].")
    return [await app.posts.direct(supervisor) for supervisor in supervisors]


async def _load(app: App, action_id: str) -> Action:
    async with app.database.reading() as connection:
        return await get_action(connection, action_id)


def _buttons(moves: dict[Move, str], subject: str) -> list[Json]:
    return [button(label, f"{MOVE}:{move}", f"{move} {subject}", _STYLES.get(move)) for move, label in moves.items()]
