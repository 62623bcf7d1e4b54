"""A table's answers in chat: the file for a long list, the readings as buttons, and the query behind a figure."""

import csv
import io

import pytest

from bot.sandbox import faults
from engine.ingest import ingest
from engine.store.database import Database
from tests.support.library import write_folder
from tests.support.shop import IN_SLACK
from tests.support.tables import as_csv

pytestmark = pytest.mark.slow

HEADERS = ["Job", "=Note", "Status", "Balance", "Hours worked", "Hours billed"]
NOTES = ["=1+1", "<!channel> Zoë", "@home"]
JOBS = [[f"J-{1000 + n}", NOTES[n % 3], "open" if n < 60 else "shut", n - 2, 2, 1] for n in range(64)]
RULES = '[access]\n"**" = ["service", "supervisors"]\n'


@pytest.fixture
async def shop(opening, tmp_path):
    def folder(rows=JOBS, rules=RULES):
        return write_folder({"jobs.csv": as_csv([HEADERS, *rows]), "corpus.toml": rules}, tmp_path / "docs")

    async with Database.open(str(tmp_path / "tables.db")) as database:
        await ingest(folder(), database)
    async with opening(str(tmp_path / "tables.db")) as shop, shop.serving():
        shop.change = lambda **changes: ingest(folder(**changes), shop.app.database)
        yield shop


async def posted(shop, question):
    await shop.answer(question)
    await shop.settled()
    return shop.chat.posts(question)


@IN_SLACK
async def test_a_long_list_is_one_message_and_a_file_in_which_text_stays_text(shop):
    message, file = await posted(shop, shop.tech.ask(shop.bench, "list open jobs"))
    assert "60 rows in jobs where Status is open" in message.shown
    assert "J-1009" in message.shown and "J-1010" not in message.shown and not message.pings
    headers, *rows = csv.reader(io.StringIO(bytes.fromhex(file.uploads[0].content).decode("utf-8-sig")))
    assert headers[:2] == ["Job", "'=Note"]
    assert [row[0] for row in rows] == [job[0] for job in JOBS[:60]]
    assert [row[1] for row in rows[:3]] == ["'=1+1", "<!channel> Zoë", "'@home"]
    assert float(rows[0][3]) == -2


async def test_a_short_list_has_no_file(shop):
    (message,) = await posted(shop, shop.tech.ask(shop.bench, "list shut jobs"))
    assert "J-1063" in message.shown


@IN_SLACK
async def test_the_file_goes_only_where_the_reply_may(shop):
    question = shop.tech.ask(shop.floor, "list open jobs")
    await shop.chat.wait_for(lambda: any(post.uploads for post in shop.chat.posts()))
    await shop.settled()
    assert [post.channel for post in shop.chat.posts() if post.uploads] == [shop.tech.dm.id]
    assert not any("J-10" in post.shown for post in shop.chat.posts(question))


async def test_where_no_file_can_be_sent_every_row_still_comes(shop):
    if shop.name == "slack":
        shop.chat.app.scopes.remove("files:write")
    shown = "\n".join(post.shown for post in await posted(shop, shop.tech.ask(shop.bench, "list open jobs")))
    assert all(shown.count(job[0]) == 1 for job in JOBS[:60])


@pytest.mark.parametrize("fault", [faults.DROPPED, faults.DROPPED_AFTER])
@IN_SLACK
async def test_the_file_is_shared_once_when_the_platform_falters(shop, fault):
    shop.chat.faults.fail(shop.SHARE, fault)
    question = shop.tech.ask(shop.bench, "list open jobs")
    await shop.chat.wait_for(lambda: any(post.uploads for post in shop.chat.posts()))
    assert [bool(post.uploads) for post in await posted(shop, question)] == [False, True]


@IN_SLACK
async def test_editing_the_question_takes_the_file_away(shop):
    question = shop.tech.ask(shop.bench, "list open jobs")
    _, file = await posted(shop, question)
    shop.tech.edit(question, f"{shop.chat.mention} list shut jobs")
    await shop.chat.wait_for_post(question, "J-1063")
    await shop.settled()
    assert not file.uploads


async def test_how_i_got_this_shows_the_query_and_its_rows_to_whoever_may_read_them_now(shop):
    reply = await shop.answer(shop.tech.ask(shop.bench, "total hours worked on shut jobs"))

    async def opened():
        await shop.tech.click(reply, "How I got this")
        await shop.chat.wait_for(lambda: shop.tech.modal and "Question" in shop.tech.modal.shown)
        shown = shop.tech.modal.shown
        await shop.tech.close_modal()
        return shown

    shown = await opened()
    assert all(words in shown for words in ("Total Hours worked in jobs where Status is shut", "J-1060", "J-1063"))
    assert "J-1059" not in shown and "has changed" not in shown
    await shop.change(rows=JOBS[:-1])
    assert "has changed" in await opened()
    await shop.change(rules=RULES.replace("service", "parts"))
    assert "J-1060" not in await opened()


async def test_two_readings_are_buttons_and_a_follow_up_keeps_the_one_chosen(shop):
    question = shop.tech.ask(shop.bench, "total hours on shut jobs")
    asked = await shop.answer(question)
    assert set(asked.buttons[:2]) == {"Total Hours worked", "Total Hours billed"}
    await shop.tech.click(asked, "Total Hours billed")
    await shop.chat.wait_for_post(question, "Total Hours billed in jobs where Status is shut: 4")
    shop.tech.ask(question, "and the open ones?")
    await shop.chat.wait_for_post(question, "Total Hours billed in jobs where Status is open: 60")
