"""Checks are recorded, and a later notice reaches those who were told that a serial was clear."""

import asyncio

import pytest
import sqlalchemy as sa

from engine.desk.recall_log import COLUMNS, check_rows
from engine.desk.recall_watch import notify_changed
from engine.store.tables import outbox
from tests.support.recalls import SPECS, notice
from tests.support.talk import talking

PUMP = notice("Serials K10200 to K10400 are recalled. Stop using the machine.", front="id: SB-7")
WIDER = "This amends SB-7. It now also covers serials K10401 to K10500."


@pytest.fixture
async def kitchen(tmp_path):
    async with talking(tmp_path / "kitchen.db", folder=tmp_path / "kitchen") as talk:
        await talk.add({**SPECS, "pump.md": PUMP})
        await talk("DW-40 drain pump K10300, K10450, K10900 recalled?")
        yield talk


async def told(kitchen, files):
    """Every message so far, after two processes have each run the watch."""
    await kitchen.add(files)
    assistant = kitchen.assistant
    await asyncio.gather(*(notify_changed(assistant.database, assistant.view_cache) for _ in range(2)))
    async with assistant.database.reading() as connection:
        query = sa.select(outbox.c.payload).where(outbox.c.kind == "notice").order_by("id")
        payloads = (await connection.scalars(query)).all()
    return [("person" if "person" in p else "supervisors", " ".join(x["text"] for x in p["lines"])) for p in payloads]


async def test_every_check_is_recorded(kitchen):
    async with kitchen.assistant.database.reading() as connection:
        rows = [dict(zip(COLUMNS, row, strict=True)) for row in await check_rows(connection)]
    assert [(row["product"], row["part"], row["serial"], row["result"], row["notices"]) for row in rows] == [
        ("DW-40", "DP-310", "K10300", "affected", "SB-7"),
        ("DW-40", "DP-310", "K10450", "not_affected", "SB-7"),
        ("DW-40", "DP-310", "K10900", "not_affected", "SB-7"),
    ]


async def test_an_amendment_is_told_once_to_the_asker_and_the_supervisors(kitchen):
    await kitchen("DP-310 serial k10450 recalled?", thread="again")
    assert await told(kitchen, {}) == []
    messages = await told(kitchen, {"wider.md": notice(WIDER, "Bulletin 8")})
    assert sorted(recipient for recipient, _ in messages) == ["person", "supervisors"]
    for _, text in messages:
        assert text.upper().count("K10450") == 1
        assert "Stop using the machine" in text
        assert "K10900" not in text
    assert await told(kitchen, {"other.md": "# Opening hours\n\nNine to five."}) == messages


async def test_the_asker_is_told_only_once_they_may_read_the_notice(kitchen):
    hidden = await told(kitchen, {"wider.md": notice(WIDER, "Bulletin 8", front="access: [managers]")})
    assert [recipient for recipient, _ in hidden] == ["supervisors"]
    opened = await told(kitchen, {"wider.md": notice(WIDER, "Bulletin 8", front="access: [everyone]")})
    assert [recipient for recipient, _ in opened] == ["supervisors", "person"]


async def test_a_first_notice_on_a_part_is_told_as_a_maybe_and_then_as_certain(kitchen):
    await kitchen("DW-60 heater serial 77120 recalled?", thread="heater")
    vague = await told(kitchen, {"heater.md": notice("Certain heaters are recalled.", "Recall: HT-2200")})
    assert ["May be affected: heater HT-2200, serial 77120" in text for _, text in vague] == [True, True]
    exact = await told(kitchen, {"heater.md": notice("Serials 77000 to 78000 are recalled.", "Recall: HT-2200")})
    assert ["Now affected" in text for _, text in exact] == [False, False, True, True]
