"""What is typed after a request."""

import pytest

from engine.actions.actor import Refused
from engine.actions.ledger import LEDGER_COLUMNS, ledger_rows
from engine.conversation.message import Message

pytestmark = pytest.mark.slow

SMALL, LARGE, ELSE = "order 2 PD-21", "order 2 BP-36-2", "T-7 stem torque"


async def state(counter, action_id):
    return (await counter.tick(action_id)).state


@pytest.mark.parametrize(
    "text",
    [
        "no, cancel that",
        "scrap it",
        "never mind",
        "don't order it",
        "hold off on that",
        "undo",
        "wrong part, cancel it",
        "cancel the batteries",
    ],
)
async def test_a_request_that_waits_is_cancelled_in_words(counter, text):
    action_id = await counter.confirmed(LARGE)
    assert (await counter.ask(text)).text.startswith("Cancelled")
    assert await state(counter, action_id) == "cancelled"


@pytest.mark.parametrize(
    "text",
    [
        "don't cancel it",
        "can I still cancel it?",
        "don't stop it",
        "don't forget it",
        "no, leave it",
        "no",
        "cancel it if it is not approved",
        "cancel the chain",
        "cancel 1",
        "drop the battery",
        "what if I cancel",
        "how do I cancel walk mode",
        "cancel order SO-41050",
        "cancel the refund",
        "no power at the display",
        "E21",
    ],
)
async def test_other_words_cancel_nothing(counter, text):
    action_id = await counter.confirmed(LARGE)
    assert (await counter.ask(text)).action_id is None
    assert await state(counter, action_id) == "waiting"


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("make it 3", "3 × BP-36-2"),
        ("3 not 2", "3 × BP-36-2"),
        ("actually I only need one", "1 × BP-36-2"),
        ("wrong pack, BP-36-3", "2 × BP-36-3"),
        ("for job 881", "2 × BP-36-2"),
        ("sorry, BP-36-3", "2 × BP-36-3"),
        ("cancel that, order 3 PD-24", "3 × PD-24"),
        ("order 3 PD-24 instead", "3 × PD-24"),
    ],
)
async def test_a_correction_replaces_the_request_and_must_be_confirmed_anew(counter, text, wording):
    old = await counter.confirmed(LARGE)
    new = await counter.tick((await counter.ask(text)).action_id)
    assert (new.state, new.proposal.wording) == ("proposed", f"Order a part: {wording}")
    assert await state(counter, old) == "cancelled"


@pytest.mark.parametrize("text", ["and 2 PD-24", "1 more", "add another 2", "order the same again", "PD-24"])
async def test_a_further_request_leaves_the_confirmed_one(counter, text):
    old = await counter.confirmed(LARGE)
    assert (await counter.ask(text)).action_id
    assert await state(counter, old) == "waiting"


async def test_what_is_done_is_not_changed_but_can_be_undone_in_time(counter):
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    assert "too late to change" in (await counter.ask("make it 3")).text
    assert "Nothing was changed" in (await counter.ask("never mind")).text
    await counter.ask("undo")
    assert await state(counter, action_id) == "undone"
    await counter.tick(await counter.confirmed(SMALL))
    await counter.let_time_run_out()
    assert "time to undo it has passed" in (await counter.ask("undo that")).text


@pytest.mark.parametrize(
    "text",
    [
        "did my order go through?",
        "has my order been approved yet",
        "what's happening with my battery order?",
        "my orders",
    ],
)
async def test_the_requester_and_no_one_else_hears_where_it_stands(counter, text):
    await counter.confirmed(LARGE)
    await counter.ask(ELSE)
    assert (await counter.ask(text)).text.startswith("Waiting for a supervisor's approval. Order a part: 2 × BP-36-2")
    assert "2 × BP-36-2" not in (await counter.ask(text, "boss")).text


@pytest.mark.parametrize("text", ["when will it arrive?", "cancle that", "that was a mistake"])
async def test_a_follow_up_that_is_not_understood_gets_no_other_orders_row(counter, text):
    await counter.tick(await counter.confirmed(SMALL))
    reply = await counter.ask(text)
    assert ("Done. Order a part: 2 × PD-21" in reply.text, reply.citations) == (True, ()), reply.text


async def test_of_two_requests_the_one_to_cancel_is_asked_for(counter):
    first, second = await counter.confirmed(LARGE), await counter.confirmed("order 3 BP-48-1")
    await counter.ask(ELSE)
    options = (await counter.ask("cancel my order")).options
    await counter.ask(next(option for option in options if "BP-36-2" in option))
    assert [await state(counter, first), await state(counter, second)] == ["cancelled", "waiting"]


async def test_a_cancellation_that_an_approval_overtakes_is_not_stored_as_said(counter):
    action_id = await counter.confirmed(LARGE)
    turn = await counter.assistant.answer(Message("cancel that", "tech", await counter.groups_of("tech"), "t"))
    await counter.move(action_id, "approve", "boss")
    with pytest.raises(Refused):
        async with counter.database.transaction() as connection:
            await turn.save(connection)
    assert "Nothing was changed" in (await counter.ask("cancel that")).text


async def test_the_ledger_gives_names_beside_ids(counter):
    action_id = await counter.confirmed(LARGE)
    await counter.move(action_id, "approve", "boss")
    await counter.tick(action_id)
    async with counter.database.reading() as connection:
        [row] = [dict(zip(LEDGER_COLUMNS, row, strict=True)) for row in await ledger_rows(connection)]
    assert [row[name] for name in ("requester", "requester_name", "approver_name")] == ["tech", "Tech", "Boss"]
