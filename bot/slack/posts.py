"""The bot's messages: each posted once, however often its delivery is tried."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from bot.slack.api import Api, Json, RateLimited, Refused, SlackError, Unclear
from bot.slack.blocks import Page
from bot.slack.workspace import Identity
from engine.documents.model import Record
from engine.store.chat import Post, find_posts, save_post
from engine.store.database import Database
from engine.store.queue import Job, LeaseLost

log = logging.getLogger(__name__)

_EVENT_TYPE = "shoptalk_delivery"
# For how many attempts to press Slack on whether an earlier try arrived. After that, a double beats a loss.
_PATIENCE = {Refused: 0, Unclear: 4, RateLimited: 7}
_CLOCK_SKEW_SECONDS = 300


class Place(Record):
    """Where a message goes. As JSON, this is the `place` that the engine stores."""

    channel: str
    thread: str | None = None

    @property
    def is_direct(self) -> bool:
        return self.channel.startswith("D")

    @property
    def lane(self) -> str:
        """A direct conversation is one lane, since an unthreaded message there continues the last."""
        return self.channel if self.is_direct or self.thread is None else f"{self.channel}:{self.thread}"


class Posts:
    def __init__(self, api: Api, database: Database, me: Identity) -> None:
        self._api, self._database, self._me = api, database, me
        self._direct: dict[str, Place] = {}

    async def direct(self, person: str) -> Place:
        if person not in self._direct:
            opened = await self._api.insist("conversations.open", users=person)
            self._direct[person] = Place(channel=opened["channel"]["id"])
        return self._direct[person]

    async def find(self, name: str) -> list[Post]:
        async with self._database.glance() as connection:
            return await find_posts(connection, name=name)

    async def send(
        self, job: Job, place: Place, pages: Sequence[Page], name: str | None = None, *, ends_job: bool = False
    ) -> Post:
        """Post the pages in order, and return the first. One job's several sends each need a `name`.

        Anyone in the channel can read the name, which is the job's key by default.
        """
        name = name or job.key
        posted = [post for post in await self.find(name) if post.channel == place.channel]
        for part in range(len(posted), len(pages)):
            mark = {"event_type": _EVENT_TYPE, "event_payload": {"id": f"{name}/{part}"}}
            ts = await self._earlier_try(job, place, mark) if job.attempts > 1 else None
            ts = ts or await self._post(place, pages[part], mark)
            posted.append(Post(name, part, place.channel, place.thread, ts, job.person))
            await self._note(posted[-1], job if ends_job and part == len(pages) - 1 else None)
        return posted[0]

    async def _note(self, post: Post, ending: Job | None) -> None:
        """Ending the job in the same transaction saves a wait for the disk. The post is noted whoever has the job."""
        if ending:
            with suppress(LeaseLost):
                async with ending.finishing() as connection:
                    await save_post(connection, post)
                return
        async with self._database.transaction(brief=True) as connection:
            await save_post(connection, post)

    async def link(self, post: Post) -> str | None:
        """None if Slack will not say: nothing should wait for a link."""
        with suppress(SlackError):
            return str(
                (await self._api.call("chat.getPermalink", channel=post.channel, message_ts=post.message))["permalink"]
            )
        return None

    async def update(self, post: Post, page: Page) -> None:
        await self._api.insist(
            "chat.update", channel=post.channel, ts=post.message, text=page.text, blocks=page.blocks, parse="none"
        )

    async def _post(self, place: Place, page: Page, mark: Json) -> str:
        posted = await self._api.call(
            "chat.postMessage",
            channel=place.channel,
            thread_ts=place.thread,
            text=page.text,
            blocks=page.blocks,
            metadata=mark,
            mrkdwn=False,
            parse="none",
            unfurl_links=False,
            unfurl_media=False,
        )
        return str(posted["ts"])

    async def _earlier_try(self, job: Job, place: Place, mark: Json) -> str | None:
        try:
            messages = await read_place(self._api, place, job.created - _CLOCK_SKEW_SECONDS)
        except (Refused, RateLimited, Unclear) as error:
            if job.attempts <= _PATIENCE[type(error)]:
                raise Unclear("looking for an earlier try", error.code) from None
            log.warning("Cannot tell whether delivery %s arrived (%s), so it is posted again.", job.id, error)
            return None
        # Any app can write metadata.
        ours = (m for m in messages if m.get("bot_id") == self._me.bot or m.get("user") == self._me.user)
        return next(
            (m["ts"] for m in ours if m.get("metadata", {}).get("event_payload") == mark["event_payload"]), None
        )


async def read_place(api: Api, place: Place, since: float) -> list[Json]:
    """The messages of a thread, or those of a channel that are in no thread."""
    arguments: Json = {"channel": place.channel, "oldest": f"{since:.6f}", "include_all_metadata": True}
    if place.thread is None:
        return await api.collect("conversations.history", "messages", **arguments)
    return await api.collect("conversations.replies", "messages", ts=place.thread, **arguments)
