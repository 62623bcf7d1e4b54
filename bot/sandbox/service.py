"""The parts that the Web API and the people share."""

import secrets
import time
from dataclasses import dataclass, field

from bot.sandbox.app import Installation, Timing
from bot.sandbox.courier import Courier
from bot.sandbox.faults import Faults, RateLimits
from bot.sandbox.messaging import Messaging
from bot.sandbox.model import BOT_USER, ApiError, Call, Message, Upload, User
from bot.sandbox.workspace import Saved, Workspace


@dataclass
class Trigger:
    user: str
    issued: float = field(default_factory=time.monotonic)
    used: bool = False


@dataclass
class ResponseUrl:
    user: str
    channel: str
    message: Message | None
    issued: float = field(default_factory=time.monotonic)
    uses: int = 0


class Service:
    def __init__(self, app: Installation, timing: Timing, rate_limits: bool, saved: Saved) -> None:
        self.app, self.timing = app, timing
        self.url = ""
        self.workspace = Workspace(saved)
        self.workspace.users[BOT_USER] = User(BOT_USER, app.name, "bot")
        self.faults = Faults()
        self.rate_limits = RateLimits(timing, rate_limits)
        self.courier = Courier(app, self.workspace, self.faults, timing)
        self.sockets = self.courier.sockets
        self.messaging = Messaging(self.workspace, self.courier)
        self.log: list[Call] = []
        self.page_size = 1000
        """The most items on a page, whatever limit was asked for."""
        self.response_urls: dict[str, ResponseUrl] = {}
        self.uploads: dict[str, Upload] = {}
        """The files that the app has begun to upload."""
        self._triggers: dict[str, Trigger] = {}

    def new_trigger(self, user: str) -> str:
        id = f"{self.workspace.next_ts()}.{secrets.token_hex(8)}"
        self._triggers[id] = Trigger(user)
        return id

    def spend_trigger(self, id: str) -> str:
        """The person whose action made the trigger."""
        trigger = self._triggers.get(id)
        if trigger is None:
            raise ApiError("invalid_trigger_id")
        if trigger.used:
            raise ApiError("exchanged_trigger_id")
        if time.monotonic() - trigger.issued > self.timing.deadline:
            raise ApiError("expired_trigger_id")
        trigger.used = True
        return trigger.user

    def new_response_url(self, user: str, channel: str, message: Message | None = None) -> str:
        key = secrets.token_hex(16)
        self.response_urls[key] = ResponseUrl(user, channel, message)
        return f"{self.url}/respond/{key}"
