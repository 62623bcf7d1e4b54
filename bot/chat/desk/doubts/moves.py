"""The buttons and forms of those cards. Only a supervisor who may read a file decides on it."""

import asyncio
from collections.abc import Callable
from functools import partial

from bot.chat.app import App
from bot.chat.cards import Block, Field, Form, OneOf, Option, SomeOf, TextBox
from bot.chat.desk.doubts.card import CONFIRM, CORRECT, DISMISS, ENTRIES, READ, REOPEN, SORT, doubt_blocks
from bot.chat.desk.gates import acting, checking, opening, require_supervisor, typed
from bot.chat.directory import Person
from bot.chat.events import Gesture
from engine.actions.actor import Refused
from engine.answer.lines import headline, note, plain, quoted
from engine.desk.kept import Invalid
from engine.desk.recall_doubts import Waiting, decide, doubt_rows, raise_cards, reopen, single_out, waiting
from engine.documents.doubt import Decision, Doubt
from engine.documents.library import Library
from engine.recalls.settling import (
    Entries,
    Unusable,
    can_be_confirmed,
    confirmation,
    correction,
    dismissal,
    entries_of,
    proposed,
    split_names,
)
from engine.store.queue import Job
from engine.store.tables import recall_doubts

_CORRECT_FORM, _READ_FORM, _SORT_FORM = "doubt_correct_form", "doubt_read_form", "doubt_sort_form"
_GONE = "This file is settled already, or has changed. Nothing was changed."
_NOT_YOURS = "You may not read this file, so you cannot decide on it."
_LONGEST = 3000
# The most that every platform shows as one set of checkboxes.
_BOXES = 10
_MOST_SORTED = 100


def install(app: App) -> None:
    app.on_click(CONFIRM, acting(app, partial(_click, confirmation)))
    app.on_click(DISMISS, acting(app, partial(_click, dismissal)))
    app.on_click(REOPEN, acting(app, _reopen))
    app.on_open(CORRECT, opening(app, _correct_form))
    app.on_open(READ, opening(app, _read_form))
    app.on_open(SORT, opening(app, _sort_form))
    app.on_submit(_CORRECT_FORM, acting(app, _submit), checking(app, _decision, "serials"))
    app.on_submit(_READ_FORM, acting(app, _submit), checking(app, _decision, "outcome"))
    app.on_submit(_SORT_FORM, acting(app, _sort))


async def _waiting(app: App, person: Person) -> tuple[dict[str, Waiting], Library]:
    require_supervisor(person)
    library = await app.assistant.view_cache.library()
    async with app.database.reading() as connection:
        return await waiting(connection, library), library


async def _one(app: App, person: Person, key: str) -> tuple[Waiting, Library]:
    open_, library = await _waiting(app, person)
    if key not in open_:
        raise Refused(_GONE)
    if not open_[key].access.allows(person.groups):
        raise Refused(_NOT_YOURS)
    return open_[key], library


async def _made(make: Callable[[Doubt, Library], Decision], doubt: Doubt, library: Library) -> Decision:
    try:
        return await asyncio.to_thread(make, doubt, library)
    except Unusable as error:
        raise Invalid(error.field, str(error)) from None


async def _store(app: App, job: Job, person: Person, decision: Decision) -> None:
    async with job.finishing() as connection:
        await decide(connection, decision, person.id)
    await _redraw(app)


async def _redraw(app: App) -> None:
    """At once. Should this be cut short, the next poll does it."""
    await raise_cards(app.database, await app.assistant.view_cache.library())


async def _click(
    make: Callable[[Doubt, Library], Decision], app: App, job: Job, person: Person, click: Gesture
) -> None:
    one, library = await _one(app, person, click.value)
    await _store(app, job, person, await _made(make, one.doubt, library))


async def _reopen(app: App, job: Job, person: Person, click: Gesture) -> None:
    require_supervisor(person)
    library = await app.assistant.view_cache.library()
    async with job.finishing() as connection:
        row = (await doubt_rows(connection, recall_doubts.c.key == click.value)).get(click.value)
        if row is None or not row.decision:
            raise Refused("This file is open already.")
        if not library.access_of(row.file).allows(person.groups):
            raise Refused(_NOT_YOURS)
        await reopen(connection, row.key)
    await _redraw(app)


def _fields(entries: Entries, optional: bool) -> list[Block]:
    lines = {name: "\n".join(getattr(entries, name)) for name in ("serials", "exceptions")}
    subjects = ", ".join(entries.subjects)
    if max(map(len, (subjects, *lines.values()))) > _LONGEST:
        # A form that held only the first of them would drop the rest without a word.
        raise Refused("It lists more than a form can hold. The admin can correct it with: shoptalk recalls --correct")
    return [
        Field(
            "subjects",
            "What is recalled",
            TextBox(_LONGEST, subjects, multiline=False),
            "Part numbers or models, with commas between them.",
            # A notice may go by a brand's name alone.
            optional=optional or bool(entries.serials and not entries.subjects),
        ),
        Field(
            "serials",
            "Recalled serials",
            TextBox(_LONGEST, lines["serials"]),
            "One a line: A100 to A200, A150, from A100, beginning with A1, lot 2411, or all. "
            "For one model alone, open the line with its name and a colon. Any other serial will be cleared.",
            optional=optional,
        ),
        Field("exceptions", "Except", TextBox(_LONGEST, lines["exceptions"]), optional=True),
        Field(
            "stop_use", "What to tell the technician", TextBox(500, entries.stop_use, multiline=False), optional=True
        ),
    ]


async def _correct_form(app: App, person: Person, click: Gesture) -> Form:
    key, _, draft = click.value.partition(" ")
    one, library = await _one(app, person, key)
    entries = (
        ENTRIES.validate_json(draft) if draft else entries_of(await asyncio.to_thread(proposed, one.doubt, library))
    )
    words = (line for passage in one.doubt.passages[:3] for line in quoted(passage.quote[:400]))
    body = [headline(one.doubt.file), *words, *_fields(entries, optional=False)]
    return Form("Correct the recall", body, _CORRECT_FORM, one.key, "Save")


async def _read_form(app: App, person: Person, click: Gesture) -> Form:
    """All that the card would hold, for a file that its channel may not see."""
    one, library = await _one(app, person, click.value)
    proposal = await asyncio.to_thread(proposed, one.doubt, library)
    choices = [Option("Confirm what was read", "confirm")] if can_be_confirmed(proposal) else []
    choices += [Option("Correct it, as below", "correct"), Option("Not a notice", "dismiss")]
    body = [
        *await doubt_blocks(one, library, with_buttons=False),
        Field("outcome", "Your decision", OneOf(choices)),
        *_fields(entries_of(proposal), optional=True),
    ]
    return Form("Is this a recall?", body, _READ_FORM, one.key, "Save")


async def _decision(app: App, person: Person, form: Gesture) -> Decision:
    one, library = await _one(app, person, form.value)
    if make := {"confirm": confirmation, "dismiss": dismissal}.get(typed(form, "outcome")):
        return await _made(make, one.doubt, library)
    serials, exceptions = (
        tuple(filter(None, map(str.strip, typed(form, n).splitlines()))) for n in ("serials", "exceptions")
    )
    entries = Entries(split_names(typed(form, "subjects")), serials, exceptions, typed(form, "stop_use").strip())
    readable = [document for document in library.documents if document.access.allows(person.groups)]
    return await _made(lambda doubt, library: correction(doubt, entries, library, readable), one.doubt, library)


async def _submit(app: App, job: Job, person: Person, form: Gesture) -> None:
    await _store(app, job, person, await _decision(app, person, form))


async def _sort_form(app: App, person: Person, click: Gesture) -> Form:
    open_, _ = await _waiting(app, person)
    async with app.database.reading() as connection:
        left = [open_[key] for key in await doubt_rows(connection, recall_doubts.c.card == click.value) if key in open_]
    if not (theirs := [one for one in left if one.access.allows(person.groups)][:_MOST_SORTED]):
        raise Refused("None of the files that are left is one that you may read." if left else _GONE)
    options = [Option(one.doubt.file.rpartition("/")[2], one.key, one.doubt.file.rpartition("/")[0]) for one in theirs]
    body: list[Block] = [plain("Untick each file that may be a recall notice. It will get a card of its own.")]
    for start in range(0, len(options), _BOXES):
        some = options[start : start + _BOXES]
        label = "These are no notices" if not start else f"From file {start + 1}"
        body.append(Field(f"files_{start}", label, SomeOf(some, some), optional=True))
    if more := len(left) - len(theirs):
        body.append(
            note(f"{more:,} more stay on the card. The admin can settle whole folders: shoptalk recalls --help")
        )
    keys = " ".join(one.key for one in theirs)
    return Form("Unread files", body, _SORT_FORM, keys, "Settle")


async def _sort(app: App, job: Job, person: Person, form: Gesture) -> None:
    open_, library = await _waiting(app, person)
    ticked = {key for keys in form.inputs.values() if isinstance(keys, list) for key in keys}
    theirs = [open_[key] for key in form.value.split() if key in open_ and open_[key].access.allows(person.groups)]
    async with job.finishing() as connection:
        for one in (one for one in theirs if one.key in ticked):
            await decide(connection, dismissal(one.doubt, library), person.id)
        await single_out(connection, [one.key for one in theirs if one.key not in ticked])
    await _redraw(app)
