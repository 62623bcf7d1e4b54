"""What the person who asked for an action is told."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from bot.slack.api import Json, Refused, SlackError
from bot.slack.app import App
from bot.slack.blocks import pages
from bot.slack.desk.actions.card import load, move_buttons
from bot.slack.desk.reach import tell_asker
from bot.slack.posts import Place
from engine.actions.action import Action, Move
from engine.actions.machine import TO_REQUESTER, messages_before
from engine.answer.lines import Line, note, plain
from engine.answer.reply import Reply
from engine.store.queue import Job


def install(app: App) -> None:
    app.reply_choices.append(_confirm_buttons)
    app.on_delivery(TO_REQUESTER, partial(_deliver, app))


def _confirm_buttons(reply: Reply) -> list[Json]:
    moves: dict[Move, str] = {"confirm": "Confirm", "cancel": "Cancel"}
    return move_buttons(moves, f"{reply.action_id} {reply.id}") if reply.action_id else []


async def _deliver(app: App, job: Job) -> None:
    action, state = await load(app, job.payload["action"]), job.payload["state"]
    place = Place.model_validate(action.place)
    wording = await _wording(app, action, place)
    lines = _lines(job.payload, wording)
    moves: dict[Move, str] = {"cancel": "Cancel"} if state == "waiting" else {}
    if state == "done" and (settings := app.assistant.actions.get(action.proposal.name)) and action.due:
        moves = {"undo": "Undo"}
        lines.append(note(f"It can be undone for {settings.undo_minutes:g} minutes."))
    await tell_asker(app, job, action.person, place, pages(lines, move_buttons(moves, action.id)))
    await _remove_old_button(app, action, job.payload["event"], wording)


async def _wording(app: App, action: Action, place: Place) -> str:
    access, may_read = await app.access_today(action.proposal.documents), False
    if place.is_direct:
        may_read = access.allows((await app.directory.person(action.person)).groups)
    else:
        with suppress(Refused):
            may_read = await app.directory.may_show(place.channel, access)
    return action.proposal.wording if may_read else action.proposal.title


def _lines(news: Mapping[str, Any], wording: str) -> list[Line]:
    return [plain(f"{news['standing']}. {wording}."), note(news["detail"])]


async def _remove_old_button(app: App, action: Action, event: int, wording: str) -> None:
    async with app.database.reading() as connection:
        earlier = await messages_before(connection, action.id, event)
    if earlier and earlier[0]["state"] in ("waiting", "done"):
        for post in await app.posts.find(f"{TO_REQUESTER}:{earlier[0]['event']}"):
            # If it stays, pressing it changes nothing and says so.
            with suppress(SlackError):
                await app.posts.update(post, pages(_lines(earlier[0], wording))[0])
