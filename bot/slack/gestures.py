"""Clicks and submitted modals. Each is authorised afresh."""

import time
from contextlib import suppress

from bot.slack.api import Json, SlackError
from bot.slack.app import ACK_SECONDS, LOOKUP_FAILED, App, Gesture
from bot.slack.blocks import blocks, modal
from bot.slack.notices import say
from bot.slack.posts import Place
from bot.slack.worker import Kind
from engine.answer.lines import plain
from engine.store.inbox import receive
from engine.store.queue import Job
from engine.text.normalise import well_formed

_KIND = "gesture"
_FAILED = "Something went wrong on my side, and that did not go through. Please try again."


class Gestures:
    def __init__(self, app: App) -> None:
        self._app = app
        app.inbox.kinds[_KIND] = Kind(self._work, self._give_up)

    async def on_click(self, body: Json) -> None:
        action = body["actions"][0]
        container = body.get("container") or {}
        message = body.get("message") or {"ts": container.get("message_ts")}
        thread = message.get("thread_ts") or container.get("thread_ts") or message["ts"]
        click = Gesture(
            user=body["user"]["id"],
            name=action["action_id"].partition(":")[0],
            value=str(_entered(action) or ""),
            place=Place(channel=body["channel"]["id"], thread=thread) if thread else None,
            message=message["ts"],
        )
        if click.name in self._app.modals:
            self._app.tasks.start(self._open(click, body))
        if click.name in self._app.handlers:
            await self._store(click, body["trigger_id"], float(action.get("action_ts") or time.time()))

    async def on_submit(self, body: Json) -> dict[str, str]:
        """The errors to show in the modal, if any."""
        view = body["view"]
        values = view["state"]["values"]
        submission = Gesture(
            user=body["user"]["id"],
            name=view["callback_id"],
            value=view.get("private_metadata", ""),
            inputs={block: _entered(element) for block in values for element in values[block].values()},
        )
        errors: dict[str, str] = {}
        if submission.name in self._app.checks:
            with suppress(SlackError, TimeoutError):
                errors = await self._app.tasks.within(ACK_SECONDS, self._check(submission))
        if not errors and submission.name in self._app.handlers:
            await self._store(submission, view["id"], time.time())
        return errors

    async def _check(self, submission: Gesture) -> dict[str, str]:
        return await self._app.checks[submission.name](await self._app.directory.person(submission.user), submission)

    async def _store(self, gesture: Gesture, key: str, sent: float) -> None:
        lane = gesture.place.lane if gesture.place else gesture.user
        await receive(self._app.database, _KIND, lane, gesture.model_dump(), key=key, person=gesture.user, sent=sent)
        self._app.inbox.wake()

    async def _work(self, job: Job) -> None:
        gesture = Gesture.model_validate(job.payload)
        await self._app.handlers[gesture.name](job, await self._app.directory.person(gesture.user), gesture)

    async def _give_up(self, job: Job, error: Exception) -> None:
        gesture = Gesture.model_validate(job.payload)
        text = LOOKUP_FAILED if isinstance(error, SlackError) else _FAILED
        if gesture.place:
            await self._app.whisper(gesture, text)
            return
        # The modal has closed, so what was typed into it is handed back.
        typed = [value for value in gesture.inputs.values() if isinstance(value, str) and " " in value]
        place = await self._app.posts.direct(gesture.user)
        async with job.finishing() as connection:
            await say(connection, job, place, f"{text} You wrote: {' '.join(typed)}" if typed else text)

    async def _open(self, click: Gesture, body: Json) -> None:
        # A trigger lasts 3 seconds, which a look-up may outlast.
        method = "views.push" if (body.get("view") or {}).get("type") == "modal" else "views.open"
        opened = await self._app.api.insist(method, trigger_id=body["trigger_id"], view=_message("One moment…"))
        view = _message(_FAILED)
        try:
            view = await self._app.modals[click.name](await self._app.directory.person(click.user), click)
        except SlackError:
            view = _message(LOOKUP_FAILED)
        finally:
            with suppress(SlackError):
                await self._app.api.insist("views.update", view_id=opened["view"]["id"], view=view)


def _message(text: str) -> Json:
    return modal("shoptalk", blocks([plain(text)]))


def _entered(element: Json) -> str | list[str] | None:
    if "selected_options" in element:
        return [option["value"] for option in element["selected_options"]]
    if chosen := element.get("selected_option"):
        return str(chosen["value"])
    fields = ("value", "selected_date", "selected_user", "selected_conversation")
    return next((well_formed(element[field]) for field in fields if element.get(field)), None)
