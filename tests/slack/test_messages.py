"""Which messages get a reply, and how many."""

import pytest

from tests.support.models import Fails, OpenAI, claims, serving
from tests.support.slack import AFFECTED, CLEAR, NO_PRODUCT, verdict

pytestmark = pytest.mark.slow


async def test_a_mention_gets_a_cited_answer_in_its_thread(shop):
    question = shop.tech.ask(shop.floor, AFFECTED)
    reply = await shop.answer(question)
    assert verdict(reply) == "Affected"
    assert reply.text.startswith("Affected")
    assert "BULLETIN-2026-09" in reply.shown
    assert "https://docs.example.com/bulletins/2026-09" in reply.links
    assert reply.unfurls == []


async def test_one_message_delivered_many_times_and_after_a_restart_gets_one_reply(closed_shop):
    shop = closed_shop
    async with shop.serving():
        shop.slack.faults.duplicates = 2
        question = shop.tech.ask(shop.floor, AFFECTED)
        await shop.settled()
    async with shop.serving():
        shop.slack.redeliver(question)
        await shop.settled()
    events = [sent.payload["event"] for sent in shop.slack.courier.log if sent.ack_seconds is not None]
    assert sorted(e["type"] for e in events if e.get("ts") == question.ts) == ["app_mention"] * 4 + ["message"] * 4
    assert len(shop.slack.posts()) == 1


async def test_an_edit_that_keeps_the_question_gets_no_further_reply(shop):
    question = shop.tech.ask(shop.floor, AFFECTED)
    await shop.settled()
    shop.slack.messaging.touch(question)
    shop.tech.edit(question, f"{shop.slack.mention}  {AFFECTED.lower()}")
    shop.tech.edit(question, AFFECTED)
    assert verdict(await shop.answer(question)) == "Affected"
    assert len(shop.slack.posts()) == 1


async def test_a_forgotten_mention_that_is_edited_in_gets_one_reply(shop):
    question = shop.tech.say(shop.floor, AFFECTED)
    await shop.settled()
    assert shop.slack.posts() == []
    shop.tech.edit(question, f"{AFFECTED} {shop.slack.mention}")
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts()] == ["Affected"]


async def test_a_mention_edited_into_an_overheard_reply_gets_one_reply(shop):
    question = shop.tech.say(shop.mate.say(shop.floor, "Anyone seen swollen packs?"), AFFECTED)
    await shop.settled()
    shop.tech.edit(question, f"{shop.slack.mention} {AFFECTED}")
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts()] == ["Affected"]


@pytest.mark.parametrize("where", ["channel", "direct"])
async def test_a_corrected_serial_is_answered_again_and_the_old_reply_is_outdated(shop, where):
    question = shop.tech.ask(shop.floor if where == "channel" else shop.tech.dm, CLEAR)
    old = await shop.answer(question)
    assert verdict(old) == "Not affected"
    shop.tech.edit(question, f"{shop.slack.mention} {AFFECTED}")
    assert verdict(await shop.answer(question)) == "Affected"
    assert len(shop.slack.posts()) == 2
    assert old.shown.startswith("Outdated")
    assert "Not affected" not in old.shown + old.text
    assert old.buttons == []


@pytest.mark.parametrize("how", ["clicked", "typed"])
async def test_a_correction_also_withdraws_an_answer_that_came_after_a_question_back(shop, how):
    question = shop.tech.ask(shop.floor, NO_PRODUCT.replace("0412", "0950"))
    back = await shop.answer(question)
    if how == "clicked":
        await shop.tech.click(back, "C-3")
    else:
        shop.tech.say(question, "C-3")
    old = await shop.answer(question)
    assert verdict(old) == "Not affected"
    shop.tech.edit(question, f"{shop.slack.mention} {NO_PRODUCT}")
    assert verdict(await shop.answer(question)) == "Affected"
    assert old.shown.startswith("Outdated")


async def test_a_question_changed_and_changed_back_ends_with_the_first_verdict(shop):
    question = shop.tech.ask(shop.floor, AFFECTED)
    for text in (CLEAR, AFFECTED):
        await shop.settled()
        shop.tech.edit(question, f"{shop.slack.mention} {text}")
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts()] == [None, None, "Affected"]


async def test_a_late_copy_of_the_old_wording_does_not_undo_a_correction(shop):
    shop.slack.app.events, events = set(), shop.slack.app.events
    question = shop.tech.ask(shop.floor, CLEAR)
    old_event = {"type": "app_mention", "channel": question.channel, "ts": question.ts, "user": question.user}
    old_event["text"] = question.text
    shop.slack.app.events = events
    shop.tech.edit(question, f"{shop.slack.mention} {AFFECTED}")
    await shop.settled()
    shop.slack.courier.publish(old_event)
    await shop.settled()
    assert [verdict(post) for post in shop.slack.posts()] == ["Affected"]


async def test_an_old_reply_that_can_no_longer_be_edited_is_called_outdated_in_the_thread(shop):
    question = shop.tech.ask(shop.floor, CLEAR)
    await shop.settled()
    shop.slack.faults.fail("chat.update", "edit_window_closed", times=None)
    shop.tech.edit(question, f"{shop.slack.mention} {AFFECTED}")
    await shop.settled()
    _, warning, new = shop.slack.posts(question)
    assert warning.shown.startswith("Outdated")
    assert verdict(new) == "Affected"


@pytest.mark.parametrize(
    "serial",
    ["<tel:25090412|2509-0412>", "<tel:2509-0412>", "2509–0412", "\u00a02509-0412", "`2509-0412`", "*2509-0412*"],
)
async def test_a_serial_gets_the_same_verdict_however_slack_spells_it(shop, serial):
    question = shop.tech.say(shop.floor, f"{shop.slack.mention}\u00a0Is C-3 battery serial {serial} recalled?")
    reply = await shop.answer(question)
    assert verdict(reply) == "Affected"
    assert "2509-0412" in reply.shown.splitlines()[0]


async def test_another_bot_cannot_settle_the_question(shop):
    other = shop.slack.add_person("Helper", kind="bot")
    shop.slack.join(shop.floor, other)
    question = shop.tech.ask(shop.floor, NO_PRODUCT)
    await shop.settled()
    other.ask(question, "T-7")
    assert "Which product" in (await shop.answer(question)).shown
    shop.tech.say(question, "C-3")
    assert verdict(await shop.answer(question)) == "Affected"
    assert len(shop.slack.posts()) == 2


async def test_a_bare_mention_gets_a_reply(shop):
    await shop.answer(shop.tech.say(shop.floor, shop.slack.mention))
    assert len(shop.slack.posts()) == 1


async def test_an_over_long_question_is_refused_politely(shop):
    reply = await shop.answer(shop.tech.ask(shop.floor, "Is the pack recalled? " * 1800))
    assert "Please ask again in under" in reply.shown
    assert len(shop.slack.posts()) == 1


@pytest.mark.parametrize(
    ("text", "said"), [("thanks :+1:", "Glad to help"), (":+1:", "Noted"), ("the pack is on :fire:", "supervisors")]
)
async def test_an_emoji_is_no_search_word(shop, text, said):
    question = shop.tech.say(shop.tech.dm, text)
    await shop.settled()
    assert said in shop.slack.posts(question)[0].shown


async def test_a_model_that_fails_shows_no_error_text_and_the_rules_answer(closed_shop, monkeypatch):
    async with serving(OpenAI(), monkeypatch) as server, closed_shop.serving(model=server.model) as shop:
        for _ in range(2):
            server.script = [Fails(400, "a stack trace")]
            reply = await shop.answer(shop.tech.ask(shop.floor, "rear axle torque on the C-3"))
            assert "38 Nm" in reply.shown
            assert "stack trace" not in reply.shown
        assert len(server.requests) == 2


async def test_a_models_mentions_and_links_are_not_live(closed_shop, monkeypatch):
    words = "Tighten the rear axle to 38 Nm <!channel> @here <https://evil.example|docs>."
    async with serving(OpenAI(), monkeypatch) as server, closed_shop.serving(model=server.model) as shop:
        server.script = [claims(("SPEC-C3-R5#10", "Rear axle", words))] * 2
        reply = await shop.answer(shop.tech.ask(shop.floor, "rear axle torque on the C-3"))
    assert "38" in reply.shown
    assert (reply.pings, reply.unfurls) == ([], [])
    assert not [link for link in reply.links if "evil" in link]
