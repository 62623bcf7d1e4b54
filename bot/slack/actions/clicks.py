"""A press of an action's button. Whether this person may make the move is the state machine's to say."""

from collections.abc import Callable, Coroutine
from typing import Any

from bot.slack.app import App, Gesture
from bot.slack.directory import Person
from bot.slack.replies import close_choices
from engine.desk.actions.action import TRANSITIONS
from engine.desk.actions.machine import confirm, make_move
from engine.desk.review import Actor, Refused
from engine.store.queue import Job

# `send_up` is chosen by code, from Confirm.
_MOVES = [move for move, (roles, _) in TRANSITIONS.items() if "code" not in roles and move != "send_up"]


async def make(
    app: App, run_actions: Callable[[], Coroutine[Any, Any, None]], job: Job, person: Person, click: Gesture
) -> None:
    name, action_id, *reply_id = click.value.split()
    move = next(move for move in _MOVES if move == name)
    actor, declared = Actor(person.id, person.is_supervisor), app.assistant.actions
    try:
        async with job.finishing() as connection:
            if move == "confirm":
                await confirm(connection, action_id, actor, person.groups, declared)
            else:
                await make_move(connection, action_id, move, actor, declared)
            if reply_id:
                await close_choices(connection, reply_id[0], person.id)
    except Refused as refusal:
        await app.whisper(click, str(refusal))
    else:
        app.tasks.start(run_actions())
