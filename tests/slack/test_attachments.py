from functools import cache

import pytest

from bot.slack.settings import SlackSettings
from bot.slack.shared import tables_in
from engine.desk.erasure import erase
from engine.desk.retention import forget_older_than
from tests.support.history import tables_holding
from tests.support.photos import pack, photo
from tests.support.slack import AFFECTED, RESTRICTED, verdict

pytestmark = pytest.mark.slow

LIST = {"returns.csv": b"model,serial\nBP-36-2,2509-0412\n"}


@cache
def label(serial):
    return {"IMG_1.jpg": photo(pack(serial))}


@pytest.fixture
async def shop(closed_shop, monkeypatch):
    """Files are read in this process, so that OCR loads only once."""

    async def here(function, *arguments):
        return function(*arguments)

    async with closed_shop.serving():
        monkeypatch.setattr(closed_shop.app.assistant.reader, "_apart", here)
        yield closed_shop


async def test_only_the_asker_can_confirm_a_reading(shop):
    question = shop.tech.ask(shop.floor, "", files=label("2509-0950"))
    asking = await shop.answer(question)
    assert "2509-0950" in asking.shown and asking.buttons[:2] == ["Yes", "No"]
    await shop.mate.click(asking, "Yes")
    shop.mate.say(question, "yes")
    assert await shop.answer(question) is asking
    await shop.tech.click(asking, "Yes")
    assert verdict(await shop.answer(question)) == "Not affected"


async def test_a_photo_and_a_yes_need_no_mention_when_they_are_awaited(shop):
    question = shop.tech.ask(shop.floor, "is my C-3 battery recalled?")
    await shop.settled()
    shop.tech.say(question, "", files=label("2509-0950"))
    await shop.settled()
    shop.tech.say(question, "yes")
    assert verdict(await shop.answer(question)) == "Not affected"


async def test_a_pasted_table_is_read(shop):
    table = [["Model", "Serial"], ["BP-36-2", "2509-0412"]]
    question = shop.tech.ask(shop.floor, "are 2509-0950 and the ones in this table recalled?", table=table)
    assert "Affected: 1; Not affected: 1" in (await shop.answer(question)).shown


def test_a_tables_cells_may_be_rich_text_numbers_or_nothing():
    rich = {"type": "rich_text", "elements": [{"elements": [{"text": "2509"}, {"text": "-0412"}]}]}
    rows = [[rich, {"type": "raw_number", "value": 7}, None]]
    assert tables_in({"blocks": [{"type": "table", "rows": rows}]}) == ((("2509-0412", "7", ""),),)


async def test_a_forwarded_message_and_its_file_are_read(shop):
    original = shop.mate.say(shop.floor, "are these recalled?", files=LIST)
    assert verdict(await shop.answer(shop.tech.forward(original, shop.tech.dm))) == "Affected"


async def test_a_file_in_a_shared_channel_is_looked_up_and_brief_trouble_is_sat_out(shop):
    channel = shop.slack.add_channel("partners", [shop.tech], private=True, shared=True)
    shop.slack.faults.fail("download")
    assert verdict(await shop.answer(shop.tech.ask(channel, "recalled?", files=LIST))) == "Affected"
    assert shop.slack.calls("files.info")


async def test_without_the_scope_the_words_are_answered_and_the_file_is_named(shop):
    shop.slack.app.scopes -= {"files:read"}
    reply = await shop.answer(shop.tech.ask(shop.floor, AFFECTED, files=LIST))
    assert verdict(reply) == "Affected" and "could not read returns.csv" in reply.shown and "files:read" in reply.shown


async def test_the_token_goes_to_slack_alone(shop):
    # The stand-in itself, under another name.
    shop.slack.workspace.url = shop.slack.url.replace("127.0.0.1", "localhost")
    assert "did not hand it over" in (await shop.answer(shop.tech.ask(shop.floor, "", files=LIST))).shown


async def test_danger_does_not_wait_for_a_file(shop):
    shop.slack.faults.fail("files.info", times=None)
    channel = shop.slack.add_channel("partners", [shop.tech], private=True, shared=True)
    shop.tech.ask(channel, "the battery is on fire, smoke everywhere", files=label("2509-0412"))
    await shop.slack.wait_for_post(shop.reviews, "DANGER")


async def escalated(shop):
    question = shop.tech.say(shop.tech.dm, "", files=label("2509-0950"))
    await shop.settled()
    assert not shop.slack.calls("files.getUploadURLExternal")
    shop.tech.say(question, "get me a person")
    await shop.settled()
    card, copy = shop.slack.posts(shop.reviews)
    assert copy.thread_ts == card.ts and bytes.fromhex(copy.uploads[0].content).startswith(b"\xff\xd8")
    assert not await shop.boss.click(card, "Dismiss")
    await shop.settled()
    await shop.boss.submit({"text": "Seen."})
    await shop.settled()
    assert sum(bool(post.uploads) for post in shop.slack.posts()) == 1
    return question.uploads[0].id, copy


async def test_a_photo_goes_with_a_request_until_its_sender_is_erased(shop):
    original, copy = await escalated(shop)
    await erase(shop.app.database, shop.tech.id)
    await shop.settled()
    assert not copy.uploads and not await tables_holding(shop.db, original)


async def test_a_photo_goes_with_a_request_until_the_retention_period_ends(shop, monkeypatch):
    original, copy = await escalated(shop)
    with monkeypatch.context() as later:
        later.setattr("engine.desk.retention.DAY", -60)
        await forget_older_than(shop.app.database, 1)
    await shop.settled()
    assert not copy.uploads and not await tables_holding(shop.db, original)


async def test_a_photo_is_not_shown_to_others_in_the_review_channel(shop):
    shop.slack.join(shop.reviews, shop.clerk)
    question = shop.tech.say(shop.tech.dm, "", files=label("2509-0950"))
    shop.tech.say(question, "get me a person")
    await shop.settled()
    assert [bool(post.uploads) for post in shop.slack.posts(shop.reviews)] == [False]


async def test_an_allowed_workflow_asks_with_its_submitters_access(closed_shop):
    shop = closed_shop
    form, other = (shop.slack.add_person(name, kind="bot") for name in ("Form", "Other"))
    channel = shop.slack.add_channel("intake", [form, other, shop.tech, shop.clerk])
    shop.settings = SlackSettings(review_channel=shop.reviews.id, workflows=[f"B{form.id[1:]}"])
    async with shop.serving():
        other.say(channel, f"<@{shop.tech.id}> asks {shop.slack.mention} {RESTRICTED}")
        form.say(channel, f"<@{shop.clerk.id}> or <@{shop.tech.id}> asks {shop.slack.mention} {RESTRICTED}")
        await shop.settled()
        assert not shop.slack.posts()
        form.say(channel, f"<@{shop.clerk.id}> asks {shop.slack.mention} {RESTRICTED} <@{shop.tech.id}>")
        await shop.settled()
        assert not any("Speed signal" in post.shown for post in shop.slack.posts())
        question = form.say(channel, f"<@{shop.tech.id}> asks {shop.slack.mention} {RESTRICTED}")
        assert "direct message" in (await shop.answer(question)).shown
        assert "Speed signal" in shop.slack.posts(shop.tech.dm)[0].shown
