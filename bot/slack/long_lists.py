"""A long list from a table goes as one message with its first rows, and a CSV file with all of them."""

import asyncio
import logging
from contextlib import suppress

from bot.slack.api import Refused, SlackError
from bot.slack.app import App
from bot.slack.blocks import Page, pages
from bot.slack.posts import Place, read_place
from engine.answer.lines import Line, plain
from engine.answer.reply import Reply
from engine.store.chat import Post, save_post
from engine.store.queue import Job
from engine.tables.export import as_csv

log = logging.getLogger(__name__)

_MOST_ROWS = 20
_MOST_CHARACTERS = 3000
_FIRST_ROWS = 10
_FIRST_CHARACTERS = 1800
# After so many tries, the rows go as messages: the thread's later answers are waiting.
_TRIES = 3
_CLOCK_SKEW_SECONDS = 300


def split(reply: Reply) -> tuple[list[Line], list[Line]]:
    """The lines of the message, and those that the file stands for."""
    lines = list(reply.lines)
    rows = [place for place, line in enumerate(lines) if line.style == "item"]
    sizes = [len(lines[place].text) for place in rows]
    if not (reply.query and reply.query.digest) or (len(rows) <= _MOST_ROWS and sum(sizes) <= _MOST_CHARACTERS):
        return lines, []
    shown = sum(sum(sizes[: count + 1]) <= _FIRST_CHARACTERS for count in range(min(_FIRST_ROWS, len(rows))))
    start, end = rows[shown], rows[-1] + 1
    # A list that is cut short says so right under its last row.
    end += lines[end].style == "text"
    return [*lines[:start], plain("… and more, which follow this message."), *lines[end:]], lines[start:end]


async def send_rest(app: App, job: Job, reply: Reply, person: str, place: Place) -> None:
    """`place` is where the reply itself went, so its readers have been checked."""
    if not await app.posts.find(_rest(reply.id)):
        try:
            if await _share_file(app, job, reply, person, place):
                return
        except SlackError as error:
            if not isinstance(error, Refused) and job.attempts < _TRIES:
                raise
            log.warning("Cannot share a file (%s), so the list goes as messages. See `shoptalk doctor`.", error)
    await app.posts.send(job, place, pages(split(reply)[1]), _rest(reply.id))


async def withdraw(app: App, reply_id: str, instead: Page) -> None:
    """When the question was edited."""
    with suppress(SlackError):
        for post in await app.posts.find(_file(reply_id)):
            await app.api.insist("files.delete", file=post.message)
        for post in await app.posts.find(_rest(reply_id)):
            await app.posts.update(post, instead)


def _rest(reply_id: str) -> str:
    return f"{reply_id}:rest"


def _file(reply_id: str) -> str:
    return f"{reply_id}:file"


async def _share_file(app: App, job: Job, reply: Reply, person: str, place: Place) -> bool:
    if any(post.channel == place.channel for post in await app.posts.find(_file(reply.id))):
        return True
    name = f"list-{reply.id}.csv"
    file_id = await _earlier_try(app, job, place, name) if job.attempts > 1 else None
    if file_id is None:
        view = await app.assistant.view_cache.view((await app.directory.person(person)).groups)
        if not (reply.query and (content := await asyncio.to_thread(as_csv, reply.query, view))):
            return False
        slot = await app.api.insist("files.getUploadURLExternal", filename=name, length=len(content))
        await app.api.upload(slot["upload_url"], content)
        file_id = slot["file_id"]
        files = [{"id": file_id, "title": name}]
        await app.api.call(
            "files.completeUploadExternal", files=files, channel_id=place.channel, thread_ts=place.thread
        )
    async with app.database.transaction(brief=True) as connection:
        # In no thread, since a file's id is no message's time.
        await save_post(connection, Post(_file(reply.id), 0, place.channel, None, file_id, job.person))
    return True


async def _earlier_try(app: App, job: Job, place: Place, name: str) -> str | None:
    """Slack may have shared the file, and then failed to say so."""
    messages = await read_place(app.api, place, job.created - _CLOCK_SKEW_SECONDS)
    files = (file for message in messages if message.get("user") == app.me.user for file in message.get("files", []))
    return next((file["id"] for file in files if file.get("name") == name), None)
