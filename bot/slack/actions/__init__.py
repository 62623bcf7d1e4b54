"""Actions in Slack: confirm, approve, undo."""

from functools import partial

from bot.slack.actions import clicks, messages
from bot.slack.app import App
from engine.desk.actions.machine import CARD, TO_REQUESTER
from engine.desk.actions.runner import Runner
from engine.documents.access import Groups

_TICK_SECONDS = 5


def install(app: App) -> None:
    async def groups_of(person: str) -> Groups:
        return (await app.directory.person(person)).groups

    assistant = app.assistant
    runner = Runner(
        app.database, assistant.shelf, assistant.actions, groups_of, app.settings.supervisors, assistant.outside.act
    )

    async def run_actions() -> None:
        await runner.tick()
        app.outbox.wake()

    app.reply_choices.append(messages.confirm_buttons)
    app.on_click(messages.MOVE, partial(clicks.make, app, run_actions))
    app.on_open(messages.DETAILS, partial(messages.details, app))
    app.on_delivery(TO_REQUESTER, partial(messages.tell_requester, app))
    app.on_delivery(CARD, partial(messages.show_card, app))
    app.every(_TICK_SECONDS, "run actions", run_actions)
