import asyncio

import pytest

from bot.cli.config import load_config
from engine.desk.report import DAY
from engine.desk.retention import forget_older_than
from engine.errors import SetupError
from engine.store.database import Database
from engine.store.tables import kept_answers, metadata
from tests.support.history import CONFIG, KEPT, MATE, PENDING, TECH, all_rows, open_workshop, tables_holding
from tests.support.shop import PATIENCE, end

LASTING = ("actions", "action_events", "action_claims", "recall_checks", "kept_answers", "documents", "chat_values")


async def let_days_pass(location, days):
    async with Database.open(location) as database, database.transaction() as connection:
        for table in metadata.sorted_tables:
            for column in (c for c in table.c if c.name in ("created", "changed", "updated")):
                await connection.execute(table.update().values({column: column - days * DAY}))


async def forgotten(location, days):
    async with Database.open(location) as database:
        return await forget_older_than(database, days)


async def test_nothing_goes_early(used):
    await let_days_pass(used, 29.9)
    assert await forgotten(used, 30) == 0


async def test_old_words_go_but_not_lasting_records_or_what_someone_waits_on(history, used, monkeypatch):
    monkeypatch.setattr("engine.desk.retention._BATCH", 2)
    await let_days_pass(used, 30.1)
    before = await all_rows(used)
    deleted = await forgotten(used, 30)
    after = await all_rows(used)
    assert deleted == sum(len(before[table]) - len(after[table]) for table in before)
    assert await tables_holding(used, "Quillfeather") == {"recall_checks"}
    assert await tables_holding(used, "Marrowby") == set()
    for table in ("replies", "conversations", "feedback", "chat_threads", "chat_questions", "chat_posts"):
        assert after[table] == [row for row in before[table] if row["person"] == MATE] != []
    for table in (*LASTING, "reviews", "review_events"):
        assert after[table] == before[table]
    async with open_workshop(used, history / "workspace.json") as shop, shop.serving(CONFIG):
        await shop.press(shop.mate, await shop.answer(shop.said(PENDING)), "Birch")
        assert "42" in (await shop.answer(shop.said(PENDING))).shown
        assert "RAL 9016" in (await shop.answer(shop.tech.say(shop.tech.dm, KEPT))).shown


async def test_a_closed_review_goes_with_its_events_once_its_kept_answer_is_retired(used):
    await let_days_pass(used, 31)
    async with Database.open(used) as database, database.transaction() as connection:
        await connection.execute(kept_answers.update().values(state="retired"))
    await forgotten(used, 30)
    rows = await all_rows(used)
    assert {row["id"] for row in rows["reviews"]} == {row["review"] for row in rows["review_events"]} == {2}
    assert await tables_holding(used, "Thistlewood") == set()


async def test_serve_applies_the_period_in_its_settings(history, used, tmp_path):
    await let_days_pass(used, 31)
    (settings := tmp_path / "retaining.toml").write_text("retention_days = 30")
    async with open_workshop(used, history / "workspace.json") as shop:
        process = await shop.spawn(history / "docs", log := tmp_path / "serve.log", "--config", str(settings))
        try:
            async with asyncio.timeout(PATIENCE):
                while "older than 30 days" not in log.read_text():
                    assert process.returncode is None, log.read_text()
                    await asyncio.sleep(0.1)
        finally:
            await end(process)
    assert TECH not in {row["person"] for row in (await all_rows(used))["replies"]}


@pytest.mark.parametrize("value", ["0", "true", "0.5", '"forever"', "10000000000"])
def test_a_period_that_is_no_number_of_days_is_refused(tmp_path, value):
    (file := tmp_path / "shoptalk.toml").write_text(f"retention_days = {value}")
    with pytest.raises(SetupError, match="retention_days"):
        load_config(file)
