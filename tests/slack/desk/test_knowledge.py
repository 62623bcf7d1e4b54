import time

from engine.desk.kept import flag_outdated
from engine.desk.report import DAY, send_digest_when_due
from engine.desk.settings import DeskSettings
from tests.support.desk import opened

AGAIN = "c3s rear spoke length?"


async def keep(desk, shop, groups=("service",)):
    await desk.escalated()
    await desk.answer("Use 254 mm spokes.")
    assert not await desk.fill(shop.boss, desk.card, "Keep this answer", {"groups": list(groups)})


async def reply_to(shop, person, text):
    return (await shop.answer(person.say(person.dm, text))).shown


async def test_keep_edit_and_retire(desk, shop):
    await keep(desk, shop)
    assert "Kept as ANSWER-1" in desk.card.shown
    reply = await reply_to(shop, shop.mate, AGAIN)
    assert "254 mm" in reply
    assert "Answer by Boss" in reply
    assert "254" not in await reply_to(shop, shop.clerk, AGAIN)
    await desk.fill(desk.deputy, await desk.home(desk.deputy), "Edit", {"answer": "Use 256 mm spokes."})
    assert "256 mm" in await reply_to(shop, shop.mate, AGAIN)
    await desk.fill(shop.boss, desk.card, "Edit kept answer", {"retire": ["Stop giving this answer"]})
    assert "256" not in await reply_to(shop, shop.mate, AGAIN)
    assert "retired" in desk.card.shown


async def test_a_restricted_figure_is_not_kept_for_everyone_by_accident(desk, shop):
    await desk.escalated("What is the dealer price of a BP-36-2?")
    await desk.answer("We pay 412.65 for it.", "By direct message")
    assert list(await desk.fill(shop.boss, desk.card, "Keep this answer", {})) == ["groups"]
    assert "Parts price list" in (await shop.boss.submit({"groups": ["everyone"]}))["groups"]
    assert not await shop.boss.submit({"groups": ["parts"]})


async def test_an_answer_past_its_date_is_flagged_and_can_be_confirmed(desk, shop):
    await keep(desk, shop)
    await flag_outdated(shop.app.database, time.time() + 200 * DAY)
    await shop.settled()
    assert "needs review" in desk.card.shown
    assert "awaits review" in await reply_to(shop, shop.mate, AGAIN)
    assert not await desk.fill(shop.boss, desk.card, "Review it", {})
    assert "awaits review" not in await reply_to(shop, shop.mate, AGAIN)


async def test_home_shows_a_technician_their_own_and_a_supervisor_the_queue_by_age(desk, shop):
    await desk.escalated()
    await desk.escalated("touch up paint code for the t7")
    await shop.answer(shop.mate.ask(shop.bench, "I smell gas"))
    mine = (await desk.home(shop.tech)).shown
    assert all(words in mine for words in ("everyone, service", "spoke", "paint", "Nobody has it"))
    assert "gas" not in mine
    queue = (await desk.home(shop.boss)).shown
    assert queue.index("gas") < queue.index("spoke") < queue.index("paint")
    assert "Your groups: none" in (await desk.home(shop.guest)).shown


async def test_the_example_questions_on_home_are_answered(desk, shop):
    rows = (await desk.home(shop.tech)).shown.splitlines()
    examples = [row.removeprefix("• ") for row in rows if row.startswith("• ")]
    assert len(examples) == 3
    for example in examples:
        assert "Helpful" in (await shop.answer(shop.tech.say(shop.tech.dm, example))).buttons, example


async def test_a_claim_from_home_redraws_it_and_a_late_one_is_explained_there(desk, shop):
    await desk.escalated()
    homes = [await desk.home(person) for person in (shop.boss, desk.deputy)]
    await desk.press(shop.boss, homes[0], "Claim")
    assert "has it" in shop.boss.home.shown
    await desk.press(desk.deputy, homes[1], "Claim")
    assert "Boss already has this request" in desk.deputy.home.shown


async def test_a_long_queue_fits_on_home(desk, shop):
    for key in range(30):
        await opened(shop.app.database, key=str(key))
    assert "30 waiting" in (await desk.home(shop.boss)).shown


async def test_the_digest_holds_counts_and_only_a_supervisor_opens_its_questions(desk, shop):
    for text in ("what does E99 mean", "whats the meaning of e99"):
        await reply_to(shop, shop.tech, text)
    shop.slack.join(shop.reviews, shop.clerk)
    await send_digest_when_due(shop.app.database, DeskSettings(), time.time() + 7 * DAY)
    await shop.settled()
    assert "2 not found" in desk.card.shown
    assert "E99" not in desk.card.shown
    for person in (shop.boss, shop.clerk):
        await desk.press(person, desk.card, "Unanswered questions")
    assert "2 × what does E99 mean" in shop.boss.modal.shown
    assert "Only a supervisor" in shop.clerk.modal.shown


async def test_a_restricted_figure_typed_into_the_form_is_checked_too(desk, shop):
    await desk.escalated("What is the dealer price of a BP-36-2?")
    await desk.answer("Ask the parts desk.")
    price = {"answer": "We pay 412.65 for it.", "groups": ["everyone"]}
    assert "Parts price list" in (await desk.fill(shop.boss, desk.card, "Keep this answer", price))["groups"]
    assert not await shop.boss.submit({"answer": "Ask the parts desk."})
    await shop.settled()
    assert "Parts price list" in (await desk.fill(shop.boss, desk.card, "Edit kept answer", price))["groups"]
