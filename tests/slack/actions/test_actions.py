import copy

import pytest

from bot.cli.config import load_config
from engine.desk.actions.ledger import ledger_rows
from tests.support.library import DEALER
from tests.support.receiver import receiving


@pytest.fixture
def config():
    return load_config(DEALER / "shoptalk.toml")


async def ledger(shop):
    async with shop.app.database.reading() as connection:
        return [(row[2], row[4]) for row in await ledger_rows(connection)]


async def test_a_small_action_runs_once_however_often_it_is_clicked_and_can_be_undone(closed_shop, config):
    async with closed_shop.serving(config) as shop:
        question = shop.tech.ask(shop.bench, "please refund order 4412")
        proposal = await shop.answer(question)
        assert "$89.00" in proposal.shown
        stale = copy.copy(proposal)
        await shop.mate.click(stale, "Confirm")
        await shop.settled()
        assert "Only the person who asked" in shop.mate.ephemerals[-1].shown
        assert await ledger(shop) == []

        await shop.tech.click(stale, "Confirm")
        await shop.tech.click(stale, "Confirm")
        done = await shop.slack.wait_for_post(question, text="Done.")
        await shop.tech.click(done, "Undo")
        await shop.slack.wait_for_post(question, text="Undone.")
        assert await ledger(shop) == [("done", "4412"), ("undone", "4412")]


async def test_a_large_action_waits_across_a_restart_and_hides_its_amount_from_the_requester(closed_shop, config):
    async with closed_shop.serving(config) as shop:
        question = shop.tech.ask(shop.floor, "c3 battery serial 2509-0412 recalled?")
        await shop.settled()
        shop.tech.ask(question, "order a replacement pack for it")
        await shop.tech.click(await shop.answer(question), "Confirm")
        card = await shop.slack.wait_for_post(shop.reviews, text="BP-36-2")
        assert "$412.65" in card.shown
    async with closed_shop.serving(config) as shop:
        await shop.boss.click(card, "Approve")
        await shop.slack.wait_for_post(question, text="Done.")
        await shop.settled()
        assert await ledger(shop) == [("done", "BP-36-2")]
        assert "Approved by Boss" in shop.slack.posts(shop.reviews)[0].shown
        assert not any("412.65" in post.shown for post in shop.slack.posts(question))


async def test_a_technician_in_the_review_channel_sees_no_amount_and_cannot_approve(closed_shop, config):
    closed_shop.slack.join(closed_shop.reviews, closed_shop.mate)
    async with closed_shop.serving(config) as shop:
        await shop.tech.click(await shop.answer(shop.tech.ask(shop.floor, "order a BP-36-2")), "Confirm")
        card = await shop.slack.wait_for_post(shop.reviews, text="BP-36-2")
        assert "412" not in card.shown
        await shop.mate.click(card, "Approve")
        await shop.settled()
        assert "Only a supervisor" in shop.mate.ephemerals[-1].shown
        assert await ledger(shop) == []
        await shop.boss.click(card, "Details")
        await shop.slack.wait_for(lambda: shop.boss.modal and "$412.65" in shop.boss.modal.shown)


async def test_an_unclear_webhook_goes_to_the_supervisors(closed_shop, config, monkeypatch):
    monkeypatch.setenv("SHOPTALK_WEBHOOK_SECRET", "s")
    async with receiving() as receiver:
        receiver.status = 504
        config.actions["refund_order"] = config.actions["refund_order"].model_copy(update={"url": receiver.url})
        async with closed_shop.serving(config) as shop:
            question = shop.tech.ask(shop.bench, "refund order 4411")
            await shop.tech.click(await shop.answer(question), "Confirm")
            await shop.boss.click(await shop.slack.wait_for_post(shop.reviews, text="HTTP 504"), "It went through")
            await shop.slack.wait_for_post(question, text="Done.")
            assert (await ledger(shop), len(receiver.orders)) == ([("done", "4411")], 1)
