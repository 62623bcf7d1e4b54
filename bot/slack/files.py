"""Files from Slack and to it. None is ever given a public address."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.slack.api import Refused, SlackError
from bot.slack.app import App
from bot.slack.incoming import Incoming
from bot.slack.posts import Place, read_place
from bot.slack.shared import SharedFile, shared_file
from engine.attachments.model import MAX_ATTACHMENTS, MAX_LIST_BYTES, MAX_PHOTO_BYTES, Attachment, too_large
from engine.attachments.reader import PHOTO_ENDINGS, refusal
from engine.documents.limits import Unreadable
from engine.documents.reading import ending
from engine.store.chat import Post, save_post
from engine.store.queue import Job

log = logging.getLogger(__name__)

Make = Callable[[], Awaitable[bytes | None]]

# After so many tries, the reply goes without the file: the thread's later answers are waiting.
TRIES = 3
_CLOCK_SKEW_SECONDS = 300
_NO_SCOPE = "Slack does not let me open files here (an admin can add the scope files:read)"


def is_picture(file: SharedFile) -> bool:
    return file.mimetype.startswith("image/") or ending(file.name) in PHOTO_ENDINGS


async def attachments_of(app: App, job: Job, incoming: Incoming) -> tuple[Attachment, ...]:
    names = ["the table"] if len(incoming.tables) == 1 else [f"table {n + 1}" for n in range(len(incoming.tables))]
    tables = [Attachment(name, rows=rows) for name, rows in zip(names, incoming.tables, strict=True)]
    fetched = [await fetch(app, job, file) for file in incoming.files[:MAX_ATTACHMENTS]]
    return (*tables, *fetched, *(Attachment(file.name) for file in incoming.files[MAX_ATTACHMENTS:]))


async def fetch(app: App, job: Job, file: SharedFile) -> Attachment:
    """Its bytes, or why there are none. Brief trouble at Slack rises, so that the job is tried again."""
    try:
        if not file.url:
            # In a channel that is shared with another organisation, a message holds only the file's id.
            file = shared_file((await app.api.insist("files.info", file=file.id))["file"])
        return Attachment(file.name, await _bytes_of(app, file))
    except Unreadable as error:
        return Attachment(file.name, fault=str(error))
    except SlackError as error:
        if not isinstance(error, Refused) and job.attempts < TRIES:
            raise
        log.warning("Cannot fetch a file (%s). See `shoptalk doctor`.", error)
        return Attachment(file.name, fault=_NO_SCOPE if error.code == "missing_scope" else "Slack did not hand it over")


async def _bytes_of(app: App, file: SharedFile) -> bytes:
    limit = MAX_PHOTO_BYTES if is_picture(file) else MAX_LIST_BYTES
    if file.is_external:
        raise Unreadable("it is kept outside Slack; attach the file itself")
    if fault := (too_large(limit) if file.size > limit else "") if is_picture(file) else refusal(file.name, file.size):
        raise Unreadable(fault)
    data, kind = await app.api.download(file.url, limit + 1)
    if len(data) > limit:
        raise Unreadable(too_large(limit))
    if kind == "text/html" and (file.mimetype != kind or len(data) != file.size):
        # Without the scope, Slack answers 200 with its login page.
        raise Refused("download", "missing_scope")
    if file.thumbnail and ending(file.name) in (".heic", ".heif"):
        from engine.attachments.photos import is_photo

        if not await asyncio.to_thread(is_photo, data):
            return (await app.api.download(file.thumbnail, limit))[0]
    return data


async def share(app: App, job: Job, place: Place, post: str, name: str, content: bytes | Make, title: str = "") -> bool:
    """Shares a file once, whose readers have been checked. `post` names it in the store. False with no content."""
    if any(each.channel == place.channel for each in await app.posts.find(post)):
        return True
    file_id = await _earlier_try(app, job, place, name) if job.attempts > 1 else None
    if file_id is None:
        if not (data := content if isinstance(content, bytes) else await content()):
            return False
        slot = await app.api.insist("files.getUploadURLExternal", filename=name, length=len(data))
        await app.api.upload(slot["upload_url"], data)
        file_id = slot["file_id"]
        files = [{"id": file_id, "title": title or name}]
        await app.api.call(
            "files.completeUploadExternal", files=files, channel_id=place.channel, thread_ts=place.thread
        )
    async with app.database.transaction(brief=True) as connection:
        # In no thread, since a file's id is no message's time.
        await save_post(connection, Post(post, 0, place.channel, None, file_id, job.person))
    return True


async def delete(app: App, post: str) -> None:
    with suppress(SlackError):
        for each in await app.posts.find(post):
            await app.api.insist("files.delete", file=each.message)


async def _earlier_try(app: App, job: Job, place: Place, name: str) -> str | None:
    """Slack may have shared the file, and then failed to say so."""
    messages = await read_place(app.api, place, job.created - _CLOCK_SKEW_SECONDS)
    files = (file for message in messages if message.get("user") == app.me.user for file in message.get("files", []))
    return next((file["id"] for file in files if file.get("name") == name), None)
