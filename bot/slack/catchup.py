"""Reads back what was said while no process was listening. Slack stops retrying an event after about 5 minutes."""

import logging
import time
from collections.abc import Iterable

from bot.slack.api import Json, Refused
from bot.slack.app import App
from bot.slack.incoming import read_message, store_message
from bot.slack.posts import Place, read_place
from bot.slack.worker import Kind
from engine.store import chat
from engine.store.inbox import receive
from engine.store.queue import Job

log = logging.getLogger(__name__)

_KIND = "catch-up"
_HEARD = "heard"
_NOTE_EVERY_SECONDS = 30
# A connection may be dead for this long before anyone can tell.
_MARGIN_SECONDS = 60
# Slack's own retries cover a gap shorter than this, with minutes to spare.
_SHORT_GAP_SECONDS = 120
_FURTHEST_BACK = 24 * 3600


class CatchUp:
    """One job for each request, all in one lane, so that rate limits slow it and nothing else."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._noted: float | None = None
        app.inbox.kinds[_KIND] = Kind(self._work, is_patient=True)

    async def listening(self) -> None:
        """Call this often while Slack can reach the process."""
        now = time.time()
        if self._noted is not None and now < self._noted + _NOTE_EVERY_SECONDS:
            return
        async with self._app.database.reading() as connection:
            heard = await chat.load_value(connection, _HEARD)
        # A start always looks: a process that was killed cannot say what reached it.
        if heard and (self._noted is None or now > heard["last"] + _SHORT_GAP_SECONDS):
            await self._queue(max(heard["last"] - _MARGIN_SECONDS, heard["first"], now - _FURTHEST_BACK), now, None)
        async with self._app.database.transaction() as connection:
            await chat.save_value(connection, _HEARD, {"first": heard["first"] if heard else now, "last": now})
        self._noted = now

    async def _queue(self, since: float, until: float, place: Place | None) -> None:
        payload = {"since": since, "until": until, "place": place and place.model_dump()}
        key = f"{_KIND}:{until}:{place and place.channel}:{place and place.thread}"
        await receive(self._app.database, _KIND, _KIND, payload, key=key, person="", sent=time.time())

    async def _work(self, job: Job) -> None:
        since, until = job.payload["since"], job.payload["until"]
        if job.payload["place"] is None:
            further = [Place(channel=channel) for channel in await self._channels()]
        else:
            further = await self._read(Place.model_validate(job.payload["place"]), since)
        for place in further:
            await self._queue(since, until, place)

    async def _channels(self) -> list[str]:
        try:
            types = "public_channel,private_channel,im,mpim"
            found = await self._app.api.collect("users.conversations", "channels", types=types, exclude_archived=True)
            return [channel["id"] for channel in found]
        except Refused:
            async with self._app.database.reading() as connection:
                return await chat.known_channels(connection)

    async def _read(self, place: Place, since: float) -> list[Place]:
        """Stores what is new there, and returns the threads to look into."""
        try:
            # A thread that began before the gap may have new replies.
            messages = await read_place(self._app.api, place, since if place.thread else since - _FURTHEST_BACK)
        except Refused as refusal:
            log.warning("Cannot catch up on %s: %s", place.channel, refusal)
            return []
        for message in sorted(messages, key=lambda message: float(message["ts"])):
            incoming = read_message(message | {"channel": place.channel}, self._app.me)
            if incoming and (incoming.edited or float(incoming.ts)) >= since:
                await store_message(self._app.database, incoming)
        return [] if place.thread else [Place(channel=place.channel, thread=ts) for ts in _stirred(messages, since)]


def _stirred(messages: Iterable[Json], since: float) -> list[str]:
    return [m["ts"] for m in messages if m.get("reply_count") and float(m.get("latest_reply", since)) >= since]
