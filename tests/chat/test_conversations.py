"""Questions back, follow-ups, and who may settle them."""

import copy
import time

import pytest

from engine.store.tables import chat_threads
from tests.support.shop import AFFECTED, NO_PRODUCT, verdict

pytestmark = pytest.mark.slow


@pytest.fixture
async def asked(shop):
    """A question that waits for its product, and the bot's question back."""
    question = shop.tech.ask(shop.floor, NO_PRODUCT)
    back = await shop.answer(question)
    assert "Which product" in back.shown
    return question, back


async def test_a_click_finishes_the_question_and_takes_the_choices_away(shop, asked):
    question, back = asked
    await shop.tech.click(back, "C-3")
    assert verdict(await shop.answer(question)) == "Affected"
    assert "Which product" in back.shown
    assert "C-3" not in back.buttons


async def test_only_the_askers_click_settles_it(shop, asked):
    question, back = asked
    await shop.boss.click(back, "T-7")
    assert await shop.answer(question) is back
    assert "Only the person who asked" in shop.boss.ephemerals[-1].shown
    await shop.tech.click(back, "C-3")
    assert verdict(await shop.answer(question)) == "Affected"


async def test_a_second_click_is_not_taken_for_a_later_question(shop, asked):
    _, back = asked
    stale = copy.deepcopy(back)
    await shop.tech.click(stale, "C-3")
    await shop.tech.click(stale, "T-7")
    await shop.settled()
    assert [verdict(post) for post in shop.chat.posts()] == [None, "Affected"]
    assert "no longer open" in shop.tech.ephemerals[-1].shown


async def test_the_choices_outlast_small_talk(shop, asked):
    question, back = asked
    shop.tech.ask(question, "thanks")
    await shop.settled()
    await shop.tech.click(back, "C-3")
    assert verdict(await shop.answer(question)) == "Affected"


@pytest.mark.parametrize("how", [{}, {"files": {"notes.bin": b"1"}}], ids=str)
async def test_the_asker_settles_it_with_no_mention(shop, asked, how):
    question, _ = asked
    shop.tech.say(question, "T-7", **how)
    reply = await shop.answer(question)
    assert verdict(reply) == "No recall found"
    assert "BP-48-1" in reply.shown


async def test_a_colleague_naming_a_product_settles_nothing(shop, asked):
    question, back = asked
    shop.mate.say(question, "T-7")
    assert await shop.answer(question) is back
    shop.tech.say(question, "the c3")
    assert verdict(await shop.answer(question)) == "Affected"


async def test_colleagues_chat_in_the_thread_undisturbed(shop):
    question = shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    shop.mate.say(question, "Is that the one from Tuesday?")
    # Teams may hand in messages of the same instant in any order.
    await shop.settled()
    shop.tech.say(question, "Yes. Do we have a spare pack for it?")
    shop.mate.say(question, "What does the customer want?")
    shop.tech.say(question, "A loan bike, I think")
    await shop.settled()
    assert len(shop.chat.posts()) == 1


async def test_a_question_put_to_a_colleague_by_name_is_not_for_the_bot(shop):
    question = shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    shop.tech.say(question, f"<@{shop.mate.id}> can you fetch a new pack?")
    await shop.settled()
    assert len(shop.chat.posts()) == 1


async def test_a_follow_up_counts_when_the_bot_spoke_after_the_colleague(shop):
    with shop.chat.faults.holding(shop.POST):
        question = shop.tech.ask(shop.floor, AFFECTED)
        shop.mate.say(question, "Good question")
        await shop.chat.delivered()
    await shop.settled()
    shop.tech.say(question, "and 2509-0950?")
    assert verdict(await shop.answer(question)) == "Not affected"


async def test_threads_never_mix(shop):
    first = shop.tech.ask(shop.floor, AFFECTED)
    second = shop.tech.ask(shop.floor, AFFECTED.replace("C-3", "T-7"))
    await shop.settled()
    shop.tech.say(first, "and 2509-0950?")
    shop.tech.say(second, "and 2509-0950?")
    await shop.settled()
    assert [verdict(post) for post in shop.chat.posts(first)] == ["Affected", "Not affected"]
    assert [verdict(post) for post in shop.chat.posts(second)] == ["No recall found"] * 2


async def test_an_unthreaded_direct_message_continues_the_recent_conversation(shop):
    shop.tech.say(shop.tech.dm, NO_PRODUCT)
    await shop.settled()
    assert verdict(await shop.answer(shop.tech.say(shop.tech.dm, "the c3"))) == "Affected"


async def test_an_unthreaded_direct_message_does_not_continue_an_old_conversation(shop):
    shop.tech.say(shop.tech.dm, NO_PRODUCT)
    await shop.settled()
    async with shop.app.database.transaction() as connection:
        await connection.execute(chat_threads.update().values(created=time.time() - 24 * 3600))
    assert verdict(await shop.answer(shop.tech.say(shop.tech.dm, "the c3"))) is None
