"""A reply goes only where all who can read there may read it."""

import pytest

from tests.support.slack import AFFECTED, PRICE, RESTRICTED, verdict

POINTER = "I have answered you in a direct message."


def link_to(shop, post):
    return f"{shop.slack.url}/archives/{post.channel}/p{post.ts.replace('.', '')}"


async def where_it_went(shop, person, channel, text):
    before = len(shop.slack.posts(person.dm))
    in_thread = await shop.answer(person.ask(channel, text))
    if len(shop.slack.posts(person.dm)) == before:
        assert "Source:" in in_thread.shown
        return "thread"
    assert "Source:" in shop.slack.posts(person.dm)[-1].shown
    assert (in_thread.text, in_thread.buttons) == (POINTER, [])
    assert in_thread.shown == f"<{link_to(shop, shop.slack.posts(person.dm)[-1])}|{POINTER}>"
    return "direct"


async def test_a_restricted_answer_leaves_a_public_channel(shop):
    assert await where_it_went(shop, shop.clerk, shop.floor, PRICE) == "direct"
    (answer,) = shop.slack.posts(shop.clerk.dm)
    assert "PRICE-PARTS-2026" in answer.shown
    assert PRICE in answer.shown


async def test_a_moved_answer_shows_the_whole_question(shop):
    long = f"{'The customer is waiting at the counter. ' * 10}{RESTRICTED}"
    assert await where_it_went(shop, shop.tech, shop.floor, long) == "direct"
    assert long in shop.slack.posts(shop.tech.dm)[0].shown


async def test_a_public_channel_is_everyone_whoever_has_joined_it(shop):
    channel = shop.slack.add_channel("service", [shop.tech, shop.mate])
    assert await where_it_went(shop, shop.tech, channel, RESTRICTED) == "direct"


async def test_a_private_channel_is_its_human_members(shop):
    shop.slack.join(shop.bench, shop.slack.add_person("Another bot", kind="bot"))
    assert await where_it_went(shop, shop.tech, shop.bench, RESTRICTED) == "thread"
    shop.slack.join(shop.bench, shop.clerk)
    await shop.settled()
    assert await where_it_went(shop, shop.tech, shop.bench, RESTRICTED) == "direct"
    shop.slack.leave(shop.bench, shop.clerk)
    await shop.settled()
    assert await where_it_went(shop, shop.tech, shop.bench, RESTRICTED) == "thread"


async def test_a_group_direct_message_is_its_members(shop):
    for other, where in ((shop.mate, "thread"), (shop.clerk, "direct")):
        conversation = shop.slack.add_conversation([shop.tech, other])
        assert await where_it_went(shop, shop.tech, conversation, RESTRICTED) == where


@pytest.mark.parametrize("kind", ["guest", "outsider"])
@pytest.mark.parametrize("private", [False, True])
async def test_a_guest_or_outsider_narrows_any_channel(shop, kind, private):
    channel = shop.slack.add_channel("mixed", [shop.tech, shop.slack.add_person("Visitor", kind=kind)], private=private)
    assert await where_it_went(shop, shop.tech, channel, AFFECTED) == "direct"


async def test_a_channel_that_becomes_shared_is_narrowed_at_once(shop):
    assert await where_it_went(shop, shop.tech, shop.floor, AFFECTED) == "thread"
    shop.slack.share(shop.floor)
    await shop.settled()
    assert await where_it_went(shop, shop.tech, shop.floor, AFFECTED) == "direct"


async def test_a_guest_on_the_last_page_of_a_large_channel_is_found_with_few_calls(shop):
    crowd = [shop.slack.add_person(f"Person {number}") for number in range(300)]
    channel = shop.slack.add_channel("all", [shop.tech, *crowd, shop.guest])
    shop.slack.page_size = 70
    assert await where_it_went(shop, shop.tech, channel, AFFECTED) == "direct"
    assert len(shop.slack.calls("users.info")) < 5


async def test_the_admins_word_opens_a_channel_until_a_guest_joins(closed_shop):
    shop = closed_shop
    shop.settings = shop.settings.model_copy(update={"channels": {shop.floor.id: ("service",)}})
    async with shop.serving():
        assert await where_it_went(shop, shop.tech, shop.floor, RESTRICTED) == "thread"
        assert await where_it_went(shop, shop.clerk, shop.floor, PRICE) == "direct"
        assert "REF-ERRORS" not in (await shop.answer(shop.clerk.ask(shop.floor, RESTRICTED))).shown
        shop.slack.join(shop.floor, shop.guest)
        await shop.settled()
        assert await where_it_went(shop, shop.tech, shop.floor, RESTRICTED) == "direct"


async def test_when_the_members_cannot_be_learnt_the_answer_is_private_and_says_why(shop):
    shop.slack.faults.fail("conversations.members", "server_error", times=None)
    reply = await shop.answer(shop.tech.ask(shop.bench, RESTRICTED))
    assert reply.text == "I could not check who can read this channel, so I have answered you in a direct message."
    assert "REF-ERRORS" in shop.slack.posts(shop.tech.dm)[0].shown


async def test_brief_trouble_in_learning_the_members_does_not_move_the_answer(shop):
    shop.slack.faults.fail("conversations.members", "server_error", times=7)
    assert await where_it_went(shop, shop.tech, shop.bench, RESTRICTED) == "thread"


@pytest.mark.parametrize("threaded", [True, False])
async def test_the_conversation_moves_with_the_reply(shop, threaded):
    shop.slack.join(shop.floor, shop.guest)
    shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    (moved,) = shop.slack.posts(shop.tech.dm)
    follow_up = shop.tech.say(moved if threaded else shop.tech.dm, "and 2509-0950?")
    assert verdict(await shop.answer(follow_up)) == "Not affected"


async def test_a_follow_up_left_in_the_channel_is_still_answered_in_private(shop):
    shop.slack.join(shop.floor, shop.guest)
    question = shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    shop.tech.say(question, "and 2509-0950?")
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts(shop.tech.dm)] == ["Affected", "Not affected"]
    assert {post.text for post in shop.slack.posts(shop.floor)} == {POINTER}


async def test_someone_who_joins_while_a_reply_waits_does_not_see_it(shop):
    shop.slack.faults.fail("chat.postMessage", "server_error")
    with shop.slack.faults.holding("chat.postMessage"):
        question = shop.tech.ask(shop.bench, RESTRICTED)
        await shop.slack.wait_for(lambda: shop.slack.calls("chat.postMessage"))
        shop.slack.join(shop.bench, shop.clerk)
        await shop.slack.delivered()
    assert (await shop.answer(question)).text == POINTER
    assert "REF-ERRORS" in shop.slack.posts(shop.tech.dm)[0].shown


async def test_a_reply_that_the_channel_will_not_take_goes_to_the_asker(shop):
    shop.slack.faults.fail("chat.postMessage", "is_archived")
    shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts(shop.tech.dm)] == ["Affected"]


async def test_a_status_names_no_document(shop):
    await shop.answer(shop.tech.ask(shop.floor, f"{AFFECTED} What should I do?"))
    statuses = " ".join(call.args["status"] for call in shop.slack.calls("assistant.threads.setStatus"))
    assert statuses.strip()
    assert not [word for word in ("BULLETIN", "SPEC", "BP-36", "2509") if word in statuses]


async def test_not_found_stays_in_the_thread_without_hints_that_others_may_not_read(shop):
    reply = await shop.answer(shop.tech.ask(shop.floor, PRICE))
    assert "Ask a supervisor" in reply.buttons
    assert not [name for name in ("DATA-", "PROC-", "MANUAL-", "PRICE-") if name in reply.shown]
    assert shop.slack.posts(shop.tech.dm) == []
