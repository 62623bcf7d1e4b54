"""Every release's database opens whole. Mend a failure here with a migration, never by rewriting the fixture."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from engine.actions.action import Action
from engine.actions.ledger import ledger_rows
from engine.answer.reply import Reply
from engine.conversation.state import Conversation
from engine.desk.kept_answer import Kept
from engine.desk.report import DAY
from engine.desk.review import Event, Review
from engine.documents.model import Document
from engine.store.copying import copy_database
from engine.store.database import Database
from engine.store.engines import sqlite_file
from engine.store.library import load_library
from tests.store.write_release import DATABASE, RELEASES, VERSION, WORKSPACE
from tests.support.history import all_rows, go_on_working, open_workshop

# Each table, the column that a model is stored in (or None for the whole row), and the model.
STORED = [
    ("documents", "body", Document),
    ("conversations", "state", Conversation),
    ("replies", "reply", Reply),
    ("reviews", None, Review),
    ("review_events", None, Event),
    ("kept_answers", None, Kept),
    ("actions", None, Action),
]


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
async def upgraded(release, location):
    if sqlite_file(location):
        shutil.copy(release / DATABASE, location)
    else:
        await copy_database(str(release / DATABASE), location)
    async with Database.open(location):
        return location


def as_written(release, query):
    with closing(sqlite3.connect(f"{(release / DATABASE).as_uri()}?immutable=1", uri=True)) as connection:
        return connection.execute(query).fetchall()


def dropped(stored, read, path=""):
    """The stored fields that today's model overlooks. pydantic would say nothing of one that was renamed."""
    if isinstance(stored, dict) and isinstance(read, dict):
        inner = (dropped(stored[key], read[key], f"{path}.{key}") for key in stored.keys() & read.keys())
        return {f"{path}.{key}" for key in stored.keys() - read.keys()}.union(*inner)
    if isinstance(stored, list) and isinstance(read, list):
        return set().union(*(dropped(*pair, path) for pair in zip(stored, read, strict=True)))
    return set()


def test_this_version_has_its_database():
    assert (RELEASES / VERSION / DATABASE).is_file(), "Run: python -m tests.store.write_release"


async def test_every_row_is_there_and_every_stored_field_is_read(release, upgraded):
    rows = await all_rows(upgraded)
    tables = {name for (name,) in as_written(release, "SELECT name FROM sqlite_master WHERE type = 'table'")}
    for table in tables - {"alembic_version", "sqlite_sequence"}:
        [(count,)] = as_written(release, f"SELECT count(*) FROM {table}")
        assert len(rows[table]) == count > 0, table
    for table, column, model in STORED:
        for row in rows[table]:
            stored = row[column] if column else {key: row[key] for key in row if key in model.model_fields}
            stored = json.loads(stored) if isinstance(stored, str) else stored
            assert not dropped(stored, model.model_validate(stored).model_dump(mode="json"), table)


async def test_its_records_still_say_what_happened(upgraded):
    async with Database.open(upgraded) as database:
        library = await load_library(database)
        async with database.reading() as connection:
            ledger = [row[3:7] for row in await ledger_rows(connection)]
    prices = next(document for document in library.documents if document.file == "prices.csv")
    assert [prices.access.allows(frozenset([group])) for group in ("service", "everyone")] == [True, False]
    assert (len(library.notices), [skill.name for skill in library.skills]) == (1, ["returns"])
    assert ledger == [["order_part", "CP-100", 1, 80]]
    assert [(check["serial"], check["result"]) for check in (await all_rows(upgraded))["recall_checks"]] == [
        ("P24-2500", "not_affected")
    ]


async def test_a_year_on_all_that_was_left_waiting_is_taken_up(release, upgraded, monkeypatch):
    [(written,)] = as_written(release, "SELECT max(created) FROM inbox")
    now, ahead = time.time, written + 365 * DAY - time.time()
    monkeypatch.setattr(time, "time", lambda: now() + ahead)
    async with open_workshop(upgraded, release / WORKSPACE) as shop:
        await go_on_working(shop)
