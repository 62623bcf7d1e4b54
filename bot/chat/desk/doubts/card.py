"""The card of a doubtful file, or of many unread ones. Names and words show only where all who read may read them."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.chat.app import App
from bot.chat.cards import Block, Button, Buttons, Card, bold, naming, small
from bot.chat.desk.reach import show_card
from bot.chat.desk.visibility import Reader
from bot.chat.directory import Person
from bot.chat.errors import ChatError
from engine.answer.lines import Line, headline, item, note, plain
from engine.desk.erasure import ERASED
from engine.desk.notice_drafts import drafted
from engine.desk.recall_doubts import CARD, LAPSED, PILE, Waiting, decision_in, doubt_rows, raise_cards, waiting
from engine.documents.access import Access
from engine.documents.library import Library
from engine.recalls.report import doubt_lines, reading_lines
from engine.recalls.settling import Entries, can_be_confirmed, proposed
from engine.store.library import library_generation
from engine.store.queue import Job
from engine.store.tables import recall_checks, recall_doubts

CONFIRM, CORRECT, DISMISS, REOPEN = "doubt_confirm", "doubt_correct", "doubt_dismiss", "doubt_reopen"
READ, SORT = "doubt_read", "doubt_sort"

ENTRIES = TypeAdapter(Entries)

# The most that a button carries on every platform.
_LONGEST_VALUE = 2000
_POLL_SECONDS = 5
_MOST_NAMED = 8
_DECIDED = {"confirmed": "Confirmed", "corrected": "Corrected", "dismissed": "Marked as not a notice"}


def install(app: App) -> None:
    seen: object = None

    async def if_anything_changed() -> None:
        nonlocal seen
        async with app.database.reading() as connection:
            latest = await connection.scalar(sa.select(sa.func.max(recall_checks.c.created)))
        if (now := (await library_generation(app.database), latest)) != seen:
            await raise_cards(app.database, await app.assistant.view_cache.library())
            seen = now

    app.on_delivery(CARD, partial(_deliver, app))
    app.every(_POLL_SECONDS, "raise doubts", if_anything_changed)


def name_of(card: str) -> str:
    return f"doubt:{card}"


async def doubt_blocks(one: Waiting, library: Library, with_buttons: bool = True) -> list[Block]:
    proposal = await asyncio.to_thread(proposed, one.doubt, library)
    is_unread = one.doubt.kind == "unread"
    held = "no serial is cleared" if is_unread else "serials that it may concern are not cleared"
    lines = [headline(f"Is this a recall? {one.doubt.file}"), *doubt_lines(one.doubt, proposal)]
    buttons = [Button("Confirm", CONFIRM, one.key, "primary")] if can_be_confirmed(proposal) else []
    buttons.append(Button("Correct" if proposal else "Enter its serials", CORRECT, one.key))
    buttons.append(Button("Not a notice", DISMISS, one.key, "danger"))
    return [*lines, note(f"Until this is settled, {held}."), Buttons(buttons if with_buttons else [])]


async def _deliver(app: App, job: Job) -> None:
    card, library = job.payload["card"], await app.assistant.view_cache.library()
    async with app.database.reading() as connection:
        rows, open_ = await doubt_rows(connection, recall_doubts.c.card == card), await waiting(connection, library)

    async def draw(reader: Reader) -> Card:
        if card.startswith(PILE):
            return Card(blocks=await _pile(app, reader, card, rows, open_), summary=["Some files could not be read."])
        if card in open_:
            return Card(
                blocks=await _open(app, reader, open_[card], library), summary=["A file may be a recall notice."]
            )
        return Card(
            blocks=await _closed(app, reader, rows[card], library),
            summary=["A file that may have been a recall notice."],
        )

    # What was settled before its card went out needs none.
    await show_card(app, job, name_of(card), draw, may_post=any(key in open_ for key in rows))


async def _may_show(app: App, reader: Reader, access: Access) -> bool:
    try:
        return (
            access.allows(reader.groups) if isinstance(reader, Person) else await app.directory.may_show(reader, access)
        )
    except ChatError:
        return False


async def _open(app: App, reader: Reader, one: Waiting, library: Library) -> list[Block]:
    if await _may_show(app, reader, one.access):
        return [*await doubt_blocks(one, library), *await _draft_blocks(app, one, library)]
    lines = [
        headline("Is this a recall? A file that is not shown here"),
        plain("It keeps serials from being cleared. A supervisor who may read it can settle it."),
        note("So can the admin, with the command: shoptalk recalls --unsure"),
    ]
    return [*lines, Buttons([Button("Open it", READ, one.key, "primary")])]


async def _draft_blocks(app: App, one: Waiting, library: Library) -> list[Block]:
    """The button carries the draft, so the form holds what the card showed, whichever process opens it."""
    draft = await drafted(one.doubt, library, app.assistant.new_reasoner())
    if draft is None or len(value := f"{one.key} {ENTRIES.dump_json(draft).decode()}") > _LONGEST_VALUE:
        return []
    said = {"About": draft.subjects, "Covers": draft.serials, "Except": draft.exceptions}
    lines = [item(f"{name}: {'; '.join(entries)}") for name, entries in said.items() if entries]
    heading = note("A language model reads it so. It may have left something out, so compare it with the file:")
    return [heading, *lines, Buttons([Button("Check this reading", f"{CORRECT}:1", value)])]


async def _closed(app: App, reader: Reader, row: sa.Row[Any], library: Library) -> list[Block]:
    decision = decision_in(row)
    if decision is None or library.fingerprints.get(row.file) != decision.fingerprint:
        return [note(LAPSED)]
    lines: list[Line] = [headline("A file that may have been a recall notice")]
    if await _may_show(app, reader, library.access_of(row.file)):
        lines = [headline(row.file), *(reading_lines(decision.notices) if decision.notices else ())]
    who = {"": "from the command line", ERASED: "by a former supervisor"}.get(row.person, "by {person}")
    standing = small(
        bold(_DECIDED[decision.outcome]), *naming(f" {who}. It holds until the file changes.", person=row.person)
    )
    return [*lines, standing, Buttons([Button("Reopen", REOPEN, row.key)])]


async def _pile(
    app: App, reader: Reader, card: str, rows: Mapping[str, sa.Row[Any]], open_: Mapping[str, Waiting]
) -> list[Block]:
    if not (left := [open_[key] for key in rows if key in open_]):
        return [note("Some files could not be read. Each is now settled, read, or on a card of its own.")]
    shown = [one.doubt.file for one in left[: _MOST_NAMED * 4] if await _may_show(app, reader, one.access)]
    shown = shown[:_MOST_NAMED]
    lines = [
        headline(f"{len(left):,} {'file' if len(left) == 1 else 'files'} could not be read"),
        plain("No serial is cleared until each is read, or a supervisor says that it is no recall notice."),
        *map(item, shown),
    ]
    lines += [note(f"And {len(left) - len(shown):,} more.")] if shown and len(left) > len(shown) else []
    return [*lines, Buttons([Button("Sort them", SORT, card, "primary")])]
