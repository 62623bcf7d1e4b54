"""The workspace's state, indexed so that a look-up does not grow with the number of messages."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from bot.sandbox.model import BOT_USER, Channel, Message, Status, Upload, User, UserGroup, View

T = TypeVar("T")
Thread = tuple[str, str]


@dataclass
class Saved:
    """What outlives a restart. As in Slack, ephemeral messages and modals do not."""

    users: list[User] = field(default_factory=list)
    groups: list[UserGroup] = field(default_factory=list)
    channels: list[Channel] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)


class Workspace:
    def __init__(self, saved: Saved) -> None:
        self.users = {user.id: user for user in saved.users}
        self.groups = {group.id: group for group in saved.groups}
        self.channels = {channel.id: channel for channel in saved.channels}
        self.messages: dict[str, dict[str, Message]] = defaultdict(dict)
        self.ephemerals: dict[str, list[Message]] = defaultdict(list)
        self.statuses: dict[Thread, Status] = {}
        self.modals: dict[str, list[View]] = defaultdict(list)
        self.homes: dict[str, View] = {}
        self.version = 0
        self.url = ""
        self._replies: dict[Thread, list[Message]] = defaultdict(list)
        self._waiting: dict[Thread | None, asyncio.Event] = {}
        self._microseconds = 0
        for message in saved.messages:
            self.add(message)

    def saved(self) -> Saved:
        messages = [message for channel in self.messages.values() for message in channel.values()]
        return Saved([*self.users.values()], [*self.groups.values()], [*self.channels.values()], messages)

    def next_ts(self) -> str:
        self._microseconds = max(self._microseconds + 1, time.time_ns() // 1000)
        return "{}.{:06}".format(*divmod(self._microseconds, 1_000_000))

    def new_id(self, prefix: str) -> str:
        """Unique across restarts too, as it comes from the clock."""
        return f"{prefix}{int(self.next_ts().replace('.', '')):X}"

    def conversation_of(self, people: Iterable[str]) -> Channel:
        """The direct message, or group direct message, of exactly these people."""
        members = sorted(set(people))
        id = ("D" if len(members) <= 2 else "G") + "".join(member[1:] for member in members if member != BOT_USER)
        id += "" if BOT_USER in members else "X"
        if id not in self.channels:
            name = ", ".join(self.users[member].name for member in members)
            self.channels[id] = Channel(id, name, "im" if len(members) <= 2 else "mpim", members)
        return self.channels[id]

    def may_read(self, user: str, channel: Channel) -> bool:
        return user in channel.members or (channel.kind == "public" and self.users[user].kind == "member")

    def upload_for(self, user: str, id: str) -> Upload | None:
        """A file is for the readers of a conversation that it was shared in."""
        readable = (channel for channel in self.channels.values() if self.may_read(user, channel))
        messages = (message for channel in readable for message in self.messages[channel.id].values())
        return next((upload for message in messages for upload in message.uploads if upload.id == id), None)

    def replies(self, channel: str, root: str) -> list[Message]:
        return self._replies.get((channel, root), [])

    def current(self, message: Message) -> Message | None:
        """The message as it stands now, given it or an old copy of it."""
        if message.only_for:
            return next((each for each in self.ephemerals[message.only_for] if each.ts == message.ts), None)
        return self.messages[message.channel].get(message.ts)

    def add(self, message: Message) -> None:
        if message.only_for:
            self.ephemerals[message.only_for].append(message)
        else:
            self.messages[message.channel][message.ts] = message
            if message.thread_ts:
                self._replies[message.channel, message.thread_ts].append(message)
        self.changed((message.channel, message.root))

    def remove(self, message: Message) -> None:
        if message.only_for:
            self.ephemerals[message.only_for].remove(message)
        else:
            del self.messages[message.channel][message.ts]
            if message.thread_ts:
                self._replies[message.channel, message.thread_ts].remove(message)
        self.changed((message.channel, message.root))

    def move(self, channel: Channel, new_id: str) -> None:
        messages = list(self.messages[channel.id].values())
        for message in messages:
            self.remove(message)
            message.channel = new_id
            self.add(message)
        self.channels[new_id] = self.channels.pop(channel.id)
        channel.id = new_id

    def status(self, channel: str, root: str) -> str:
        status = self.statuses.get((channel, root))
        return status.text if status and status.expires > time.monotonic() else ""

    def changed(self, thread: Thread | None = None) -> None:
        self.version += 1
        for topic in (thread, None):
            if event := self._waiting.pop(topic, None):
                event.set()

    async def until(self, condition: Callable[[], T | None], thread: Thread | None = None) -> T:
        """The condition's first true value. With a thread, only changes there wake the waiter."""
        while not (value := condition()):
            await self._waiting.setdefault(thread, asyncio.Event()).wait()
        return value
