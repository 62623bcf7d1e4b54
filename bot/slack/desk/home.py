"""The Home tab: a technician's groups and requests, and a supervisor's queue."""

import time
from contextlib import suppress
from functools import partial

from bot.slack.api import Json, SlackError
from bot.slack.app import App
from bot.slack.blocks import actions, blocks, button, escape, plain_text
from bot.slack.desk.actions import card as action_card
from bot.slack.desk.card import card_blocks, desk_button, standing, title
from bot.slack.desk.parts import context, excerpt, section
from bot.slack.desk.visibility import visibility_of
from bot.slack.directory import Person
from engine.actions.action import STANDING, Action
from engine.actions.machine import awaiting_supervisor
from engine.answer.lines import headline, item, note, plain
from engine.desk.examples import example_questions
from engine.desk.kept import find_kept, may_manage
from engine.desk.queue import unfinished
from engine.desk.report import duration
from engine.desk.review import Review
from engine.search.view import View

REPORT = "desk_report"

_OLDER = "desk_older"
# A view holds 100 blocks.
_QUEUE_BLOCKS = 52
_KEPT_SHOWN = 10
_OWN_SHOWN = 4
_DIVIDER = {"type": "divider"}


def install(app: App) -> None:
    app.home.append(partial(show_home, app))
    app.on_click(_OLDER, lambda _job, person, click: show_home(app, person, kept_from=int(click.value)))


async def show_home(app: App, person: Person, banner: str = "", kept_from: int = 0) -> None:
    view = await app.assistant.view_cache.view(person.groups)
    body = blocks([headline(banner)])
    if person.is_supervisor:
        body += await _queue(app, person)
        if kept := await _kept_list(app, view, kept_from):
            body += [_header("Kept answers"), *kept]
    body += [*await _own_requests(app, person), *_about(person, view)]
    # It is drawn again whenever the tab is opened.
    with suppress(SlackError):
        await app.api.insist("views.publish", user_id=person.id, view={"type": "home", "blocks": body})


def _header(text: str) -> Json:
    return {"type": "header", "text": plain_text(text)}


def _age(request: Review | Action) -> str:
    return f"asked {duration(time.time() - request.created)} ago"


async def _waiting(app: App, asker: str | None = None) -> list[Review | Action]:
    """Danger first, then the oldest."""
    async with app.database.reading() as connection:
        found: list[Review | Action] = [
            *await unfinished(connection, asker),
            *await awaiting_supervisor(connection, asker),
        ]
    return sorted(found, key=lambda request: (not (isinstance(request, Review) and request.urgent), request.created))


async def _queue(app: App, person: Person) -> list[Json]:
    requests = await _waiting(app)
    body = [_header(f"Review queue: {len(requests) or 'nothing'} waiting")]
    for shown, request in enumerate(requests):
        if isinstance(request, Review):
            card = card_blocks(request, await visibility_of(app, request, person), footnote=_age(request))
        else:
            card = await action_card.card_blocks(app, request, request.state, person, _age(request))
        if len(body) + len(card) >= _QUEUE_BLOCKS:
            body.append(context(f"{len(requests) - shown} newer ones appear here as these are closed."))
            break
        body += [*card, _DIVIDER]
    return [*body, *actions([button("Last 7 days", REPORT, "week")])]


async def _kept_list(app: App, view: View, start: int) -> list[Json]:
    """A page of the kept answers that this supervisor may manage, with a button for the next."""
    async with app.database.reading() as connection:
        answers = await find_kept(connection)
        shown = [kept for kept in answers[start : start + _KEPT_SHOWN] if await may_manage(connection, kept, view)]
    body = []
    for kept in shown:
        question = {"type": "section", "text": plain_text(kept.content.question)}
        body.append(question | {"accessory": desk_button("keep", kept.review, "Edit")})
        body.append(context(escape(f"{kept.document_id} by {kept.author} · {kept.standing}")))
    if len(answers) > start + _KEPT_SHOWN:
        body += actions([button("Older answers", _OLDER, str(start + _KEPT_SHOWN))])
    return body


async def _own_requests(app: App, person: Person) -> list[Json]:
    requests = await _waiting(app, person.id)
    if not requests:
        return [] if person.is_supervisor else [_header("Your open requests"), *blocks([plain("None.")])]
    body = [_header("Your open requests")]
    for request in sorted(requests, key=lambda r: not (isinstance(r, Review) and r.state == "waiting"))[:_OWN_SHOWN]:
        body += _own_review(request) if isinstance(request, Review) else await _own_action(app, request, person)
    return [*body, context(f"And {len(requests) - _OWN_SHOWN} more.")] if len(requests) > _OWN_SHOWN else body


def _own_review(review: Review) -> list[Json]:
    label = "Reply" if review.state == "waiting" else "Add detail"
    return [
        section(f"*{title(review)}*") | {"accessory": desk_button("add", review.id, label)},
        *blocks(excerpt(" ".join(review.matter.typed.split()), 200)),
        context(f"{standing(review)} · {_age(review)}"),
    ]


async def _own_action(app: App, action: Action, person: Person) -> list[Json]:
    [wording] = blocks((await action_card.arguments(app, action, person))[:1])
    if action.state == "waiting":
        wording["accessory"] = action_card.move_buttons({"cancel": "Cancel"}, action.id)[0]
    return [wording, context(f"{escape(STANDING[action.state])} · {_age(action)}")]


def _about(person: Person, view: View) -> list[Json]:
    groups = ", ".join(sorted(person.groups)) or "none"
    lines = [plain(f"Your groups: {groups}"), note(f"Documents that you may read: {len(view.documents)}")]
    if examples := example_questions(view):
        lines += [headline("Ask me in a direct message, or mention me in a channel"), *map(item, examples)]
    return [_header("You and shoptalk"), *blocks([*lines, note('Type "get me a person" at any time.')])]
