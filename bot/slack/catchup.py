"""Reads back what was said while no process was listening. Slack stops retrying an event after about 5 minutes."""

import logging
import time

from bot.slack.api import Json, RateLimited, Refused
from bot.slack.app import App
from bot.slack.incoming import read_message, store_message, stored_messages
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
# A silence this long means that the machine slept, or could not reach its database.
_LONG_GAP_SECONDS = 120
_FURTHEST_BACK = 24 * 3600


class CatchUp:
    """One job for each request, all in one lane, so that rate limits slow it and nothing else."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._noted = 0.0
        self._session: object = None
        app.inbox.kinds[_KIND] = Kind(self._work, is_patient=True)

    async def listening(self, session: object) -> None:
        """Call this often while Slack can reach the process. A new `session` means that for a time it could not."""
        now, is_new = time.time(), session is not self._session
        if not is_new and now < self._noted + _NOTE_EVERY_SECONDS:
            return
        async with self._app.database.reading() as connection:
            heard = await chat.load_value(connection, _HEARD)
        if heard and (is_new or now > heard["last"] + _LONG_GAP_SECONDS):
            await self._queue(max(heard["last"] - _MARGIN_SECONDS, heard["first"], now - _FURTHEST_BACK), now, None)
            self._app.inbox.wake()
        async with self._app.database.transaction() as connection:
            await chat.save_value(connection, _HEARD, {"first": heard["first"] if heard else now, "last": now})
        self._noted, self._session = now, session

    async def rate_limited(self, minute: float) -> None:
        """Slack drops events in the minute that began then. One job reads it back, once it is over."""
        async with self._app.database.reading() as connection:
            heard = await chat.load_value(connection, _HEARD)
        await self._queue(max(minute - _MARGIN_SECONDS, heard["first"] if heard else minute), minute + 60, None)
        self._app.inbox.wake()

    async def _queue(self, since: float, until: float, place: Place | None) -> None:
        payload = {"since": since, "until": until, "place": place and place.model_dump()}
        key = f"{_KIND}:{until}:{place and place.channel}:{place and place.thread}"
        await receive(self._app.database, _KIND, _KIND, payload, key=key, person="", sent=time.time())

    async def _work(self, job: Job) -> None:
        since, until = job.payload["since"], job.payload["until"]
        if (early := until - time.time()) > 0:
            # The limit is still on. This puts the job back until it ends.
            raise RateLimited(_KIND, early)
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
            incoming = read_message(message | {"channel": place.channel}, self._app.me, self._app.settings.workflows)
            if incoming and (incoming.edited or float(incoming.ts)) >= since:
                await store_message(self._app.database, incoming)
        parents = [] if place.thread else [m for m in messages if await self._has_news(place.channel, m, since)]
        return [Place(channel=place.channel, thread=parent["ts"]) for parent in parents]

    async def _has_news(self, channel: str, parent: Json, since: float) -> bool:
        """Reading threads has a low rate limit, which deliveries need too, so those known in full are passed over."""
        if not parent.get("reply_count") or float(parent.get("latest_reply", since)) < since:
            return False
        place = Place(channel=channel, thread=parent["ts"])
        if place.is_direct:
            return True
        async with self._app.database.reading() as connection:
            known = await stored_messages(connection, place) - {parent["ts"]}
            known |= {post.message for post in await chat.find_posts(connection, channel=channel, thread=parent["ts"])}
        return len(known) != parent["reply_count"] or parent.get("latest_reply") not in known
