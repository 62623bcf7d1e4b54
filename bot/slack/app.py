"""What every part of the Slack service shares, and where each plugs in."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.slack.api import Api, Json, SlackError
from bot.slack.blocks import escape
from bot.slack.directory import Directory, Person
from bot.slack.posts import Place, Posts
from bot.slack.settings import SlackSettings, Timing
from bot.slack.tasks import Tasks
from bot.slack.worker import GiveUp, Kind, Work, Worker
from bot.slack.workspace import Identity
from engine.actions.changes import Amendment
from engine.answer.reply import Reply
from engine.conversation.assistant import Assistant
from engine.documents.access import Access
from engine.documents.model import Record
from engine.store.database import Connection
from engine.store.inbox import INBOX
from engine.store.outbox import OUTBOX
from engine.store.queue import Job
from engine.store.replies import load_reply

LOOKUP_FAILED = (
    "Slack would not tell me which documents you may read, so I stopped there. Please try again in a minute."
)
# Slack shows an error unless a command or a submission is answered in 3 seconds.
ACK_SECONDS = 2


class Gesture(Record):
    """A click or a modal's submission. Whoever can see a button can press it, so trust only `user`."""

    user: str
    # The button's action_id up to any ":", or the modal's callback_id.
    name: str
    # The button's value, the chosen option's, or the modal's private_metadata.
    value: str
    # A modal's inputs by block_id: text, the chosen option's value, or a list of those.
    inputs: dict[str, str | list[str] | None] = {}
    # The thread of the clicked message, and its ts. None in a modal or on the Home tab.
    place: Place | None = None
    message: str | None = None


@dataclass(frozen=True)
class Said:
    """A message in a thread or a direct conversation, before the engine sees it."""

    person: Person
    text: str
    place: Place
    mentions_bot: bool
    # Typed in a direct conversation, outside any thread.
    is_unthreaded: bool


Handler = Callable[[Job, Person, Gesture], Awaitable[None]]
ModalBuilder = Callable[[Person, Gesture], Awaitable[Json]]
Check = Callable[[Person, Gesture], Awaitable[dict[str, str]]]


class App:
    # Answers the form under a proposal like a message in that place. `Questions` sets it.
    amend: Callable[[Job, Person, Place, Amendment], Awaitable[None]]

    def __init__(
        self,
        assistant: Assistant,
        settings: SlackSettings,
        timing: Timing,
        api: Api,
        me: Identity,
        directory: Directory,
    ) -> None:
        self.assistant, self.database = assistant, assistant.database
        self.access_today = assistant.access_today
        self.settings, self.timing = settings, timing
        self.api, self.me, self.directory = api, me, directory
        self.posts = Posts(api, self.database, me)
        self.tasks = Tasks()
        self.inbox = Worker(INBOX, self.database, timing)
        self.outbox = self.inbox.feeds = Worker(OUTBOX, self.database, timing)
        self.handlers: dict[str, Handler] = {}
        self.checks: dict[str, Check] = {}
        self.modals: dict[str, ModalBuilder] = {}
        self.periodic: dict[str, tuple[float, Callable[[], Awaitable[object]]]] = {}
        # Each gives buttons to go under a reply.
        self.reply_buttons: list[Callable[[Reply], Sequence[Json]]] = []
        # The same, for buttons that go once `replies.close_choices` is called.
        self.reply_choices: list[Callable[[Reply], Sequence[Json]]] = []
        # Each may take a message for itself, by ending its job.
        self.listeners: list[Callable[[Job, Said], Awaitable[None]]] = []
        # Called when someone opens the Home tab.
        self.home: list[Callable[[Person], Awaitable[None]]] = []

    def on_delivery(self, kind: str, deliver: Work, give_up: GiveUp | None = None) -> None:
        """`deliver` may be run more than once: post through `posts.send`, and let SlackError rise."""
        self.outbox.kinds[kind] = Kind(deliver, give_up, is_patient=True)

    def on_click(self, action_id: str, handler: Handler) -> None:
        """The click is stored before it is acknowledged. Write its effects in `job.finishing()`."""
        self.handlers[action_id] = handler

    def on_submit(self, callback_id: str, handler: Handler, check: Check | None = None) -> None:
        """As `on_click`. `check` gives errors by block_id, which keep the modal open. It is skipped if slow."""
        self.handlers[callback_id] = handler
        if check:
            self.checks[callback_id] = check

    def on_open(self, action_id: str, build: ModalBuilder) -> None:
        """For a button that opens a modal. A placeholder opens at once, so `build` may take its time."""
        self.modals[action_id] = build

    def every(self, seconds: float, name: str, work: Callable[[], Awaitable[object]]) -> None:
        """One process of all those on the database runs `work` in each period."""
        self.periodic[name] = (seconds, work)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        """For queueing a delivery outside a job, so that it goes out at once."""
        async with self.database.transaction() as connection:
            yield connection
        self.outbox.wake()

    async def reply_access(self, reply: Reply) -> Access:
        return Access.all_of([reply.access, await self.access_today(reply.documents)])

    async def load_reply(self, reply_id: str) -> tuple[Reply, str] | None:
        """A reply and who asked for it."""
        async with self.database.glance() as connection:
            stored = await load_reply(connection, reply_id)
        return (Reply.model_validate(stored.reply), stored.person) if stored else None

    async def whisper(self, gesture: Gesture, text: str) -> None:
        """Tell only the person who clicked. It is not assured, and is never stored."""
        with suppress(SlackError):
            place = gesture.place or await self.posts.direct(gesture.user)
            arguments = {"channel": place.channel, "user": gesture.user, "text": escape(text), "parse": "none"}
            # In a thread that has no replies yet, it would be invisible.
            thread = place.thread if place.thread != gesture.message else None
            await self.api.insist("chat.postEphemeral", thread_ts=thread, **arguments)
