"""Questions from the command line: one, or JSON Lines."""

import asyncio
import json
import logging
import secrets
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from engine.answer.lines import headline, plain
from engine.answer.reply import Reply
from engine.attachments.model import MAX_PHOTO_BYTES, Attachment, too_large
from engine.conversation.assistant import Assistant
from engine.conversation.message import Message
from engine.desk.intercept import GET_CLEAR, HANDED_OVER
from engine.documents.access import EVERYONE, group_set
from engine.errors import SetupError
from engine.pictures.drawing import draw
from engine.text.normalise import well_formed

PERSON = "command-line"

# From here nothing reaches the supervisors, so no reply may say that it did.
_WITH_NO_DESK = {
    GET_CLEAR[0]: headline("Get everyone clear of the danger. Call a supervisor yourself: I cannot from here."),
    HANDED_OVER.facts[0].lines[0]: plain("I cannot reach the supervisors from here. Please ask one yourself."),
}

log = logging.getLogger(__name__)


class Request(BaseModel, coerce_numbers_to_str=True):
    question: str
    groups: list[str] | None = None
    thread: str | None = None
    attachments: list[Path] | None = None


async def ask(assistant: Assistant, request: Request) -> Reply:
    groups = group_set([EVERYONE, *(request.groups or [])])
    thread = request.thread or secrets.token_hex(8)
    attached = tuple([await asyncio.to_thread(_load, path) for path in request.attachments or ()])
    turn = await assistant.answer(Message(well_formed(request.question), PERSON, groups, thread, attachments=attached))
    lines = tuple(_WITH_NO_DESK.get(line, line) for line in turn.reply.lines)
    turn = replace(turn, reply=turn.reply.model_copy(update={"lines": lines}))
    async with assistant.database.transaction() as connection:
        await turn.save(connection)
    return turn.reply


def _load(path: Path) -> Attachment:
    name = well_formed(path.name)
    try:
        if not path.is_file():
            return Attachment(name, fault="there is no such file")
        if path.stat().st_size > MAX_PHOTO_BYTES:
            return Attachment(name, fault=too_large(MAX_PHOTO_BYTES))
        return Attachment(name, path.read_bytes())
    except OSError as error:
        return Attachment(name, fault=str(error.strerror).lower())


async def save_pictures(assistant: Assistant, reply: Reply, folder: Path | None) -> None:
    """As ID-1.png, ID-2.png and so on."""
    if folder is None:
        if reply.pictures:
            print("The reply has a picture. With --pictures FOLDER, it is saved.", file=sys.stderr)
        return
    drawn = [png for picture in reply.pictures for png in await draw(assistant.database, picture)]
    for number, png in enumerate(drawn, 1):
        await asyncio.to_thread(_save, folder / f"{reply.id}-{number}.png", png)


def _save(file: Path, png: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
    print(f"Saved {file}", file=sys.stderr)


def print_json(reply: Reply) -> None:
    print(json.dumps(reply.as_contract()), flush=True)


async def ask_batch(assistant: Assistant, pictures: Path | None = None) -> None:
    """Every line gets a reply, a bad one too, so that a caller never waits for ever or falls out of step."""
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        if not line.strip():
            continue
        try:
            reply = await ask(assistant, _read(line))
            await save_pictures(assistant, reply, pictures)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = " ".join([*map(str, fault["loc"]), fault["msg"]])
            reply = _failure(f'This line is not like {{"question": "...", "groups": ["a"], "thread": "t"}}: {cause}.')
        except Exception:
            log.exception("A question failed.")
            reply = _failure("Something went wrong with this question. The log says what.")
        print_json(reply)


def _read(line: bytes) -> Request:
    text = line.decode("utf-8-sig", "replace")
    # pydantic's own parser refuses the half of an emoji that cutting a text short can leave.
    with suppress(ValueError, RecursionError):
        text = well_formed(json.dumps(json.loads(text), ensure_ascii=False))
    return Request.model_validate_json(text)


def _failure(text: str) -> Reply:
    return Reply(id="", status="gave_up", lines=(plain(text),))
