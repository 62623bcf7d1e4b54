import asyncio
import hashlib
import hmac
import shutil
from decimal import Decimal

import pytest

from engine.actions.actor import Refused
from engine.actions.ledger import audit_rows, ledger_rows
from tests.support.library import DEALER

SMALL, LARGE = "refund order 4412", "refund order 4414"


async def rows(counter, read):
    async with counter.database.reading() as connection:
        return await read(connection)


async def test_up_to_the_limit_it_runs_on_confirmation(counter):
    action_id = await counter.confirmed(SMALL)
    assert (await counter.tick(action_id)).state == "done"
    assert [row[2:8] for row in await rows(counter, ledger_rows)] == [["done", "refund_order", "4412", 1, 89, "tech"]]


@pytest.mark.parametrize("request_", [LARGE, "order 90 PD-21"])
async def test_above_the_limit_it_waits_for_another_supervisor(counter, request_):
    action_id = await counter.confirmed(request_, "boss")
    assert (await counter.tick(action_id)).state == "waiting"
    for person, reason in [("boss", "Another supervisor"), ("tech", "Only a supervisor")]:
        with pytest.raises(Refused, match=reason):
            await counter.move(action_id, "approve", person)
    await counter.move(action_id, "approve", "deputy")
    assert (await counter.tick(action_id)).state == "done"


async def test_with_no_amount_on_record_it_waits_too(counter):
    assert (await counter.tick(await counter.confirmed("order a DU-76"))).state == "waiting"


async def test_only_the_requester_confirms(counter):
    with pytest.raises(Refused, match="Only the person who asked"):
        await counter.move((await counter.ask(SMALL)).action_id, "confirm", "boss")


async def test_no_stops_it_and_so_does_time(counter):
    rejected, late = await counter.confirmed(LARGE), await counter.confirmed("refund order 4413")
    await counter.move(rejected, "reject", "boss")
    await counter.let_time_run_out()
    with pytest.raises(Refused, match="expired"):
        await counter.move(late, "approve", "boss")
    assert [(await counter.tick(action_id)).state for action_id in (rejected, late)] == ["rejected", "expired"]
    assert await rows(counter, ledger_rows) == []


@pytest.mark.parametrize("person", ["tech", "boss"])
async def test_permissions_are_checked_again_when_it_runs(counter, person):
    action_id = await counter.confirmed(LARGE)
    await counter.move(action_id, "approve", "boss")
    counter.groups[person] = set()
    action = await counter.tick(action_id)
    assert (action.state, "no longer" in action.detail) == ("refused", True)


async def test_an_amount_that_changed_since_approval_does_not_run(counter):
    action_id = await counter.confirmed(LARGE)
    await counter.move(action_id, "approve", "boss")
    shutil.copytree(DEALER, counter.talk.folder)
    orders = (DEALER / "data/customer-orders.csv").read_text()
    await counter.talk.add({"data/customer-orders.csv": orders.replace("649.00", "6490.00")})
    assert "amount on record has changed" in (await counter.tick(action_id)).detail


async def test_an_order_is_refunded_once(counter, receiver):
    first, second, third = [(await counter.ask(text)).action_id for text in (SMALL, "Refund #4412", SMALL)]
    clicks = [counter.move(action_id, "confirm", "tech") for action_id in (first, first, second)]
    await asyncio.gather(*clicks, return_exceptions=True)
    await asyncio.gather(*(counter.tick(first) for _ in range(3)))
    assert (await counter.move(third, "confirm", "tech")).state == "refused"
    assert [order["key"] for order in receiver.orders] == ["4412"]


async def test_an_order_that_the_table_shows_as_refunded_is_not_refunded_again(counter):
    assert "already done" in (await counter.ask("refund order 4410")).text
    counter.groups["tech"] = {"sales"}
    action_id = await counter.confirmed("refund order 4410")
    await counter.move(action_id, "approve", "boss")
    assert (await counter.tick(action_id)).detail == "The records show that it was already done."


async def test_undo_is_recorded_and_only_possible_in_time(counter, receiver):
    action_id = await counter.confirmed(LARGE)
    await counter.move(action_id, "approve", "boss")
    await counter.tick(action_id)
    await counter.move(action_id, "undo", "deputy")
    assert (await counter.tick(action_id)).state == "undone"
    assert [order["operation"] for order in receiver.orders] == ["do", "undo"]
    assert [row[6] for row in await rows(counter, ledger_rows)] == [Decimal(649), Decimal(-649)]
    by_people = [(row[4], row[6]) for row in await rows(counter, audit_rows) if row[6]]
    assert by_people == [("ask", "tech"), ("send_up", "tech"), ("approve", "boss"), ("undo", "deputy")]

    again = await counter.confirmed(SMALL)
    await counter.tick(again)
    await counter.let_time_run_out()
    with pytest.raises(Refused, match="time to undo"):
        await counter.move(again, "undo", "tech")


async def test_the_webhook_is_signed_and_keyed(counter, receiver):
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    [(headers, body)] = receiver.requests
    signed = f"{headers['Shoptalk-Timestamp']}.".encode() + body
    assert headers["Shoptalk-Signature"] == "v1=" + hmac.new(b"s3cret", signed, hashlib.sha256).hexdigest()
    assert (headers["Idempotency-Key"], receiver.orders[0]["amount"]) == (action_id, "89.00")


@pytest.mark.parametrize(("status", "state"), [(422, "failed"), (500, "unclear"), (302, "unclear"), (None, "unclear")])
async def test_an_unclear_outcome_waits_for_a_person(counter, receiver, status, state):
    receiver.status = status
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    await counter.let_time_run_out()
    assert ((await counter.tick(action_id)).state, len(receiver.requests)) == (state, 1)


async def test_a_supervisor_may_send_it_again_under_the_same_key(counter, receiver):
    receiver.status = 503
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    receiver.status = 200
    await counter.move(action_id, "retry", "boss")
    assert (await counter.tick(action_id)).state == "done"
    assert {order["idempotency_key"] for order in receiver.orders} == {action_id}


async def test_an_outside_tool_passes_the_same_gate(counter):
    calls = []

    async def call_tool(name, arguments):
        calls.append((name, arguments))
        return True

    counter.call_tool = call_tool
    counter.declare("refund_order", tool="till.refund", arguments={"order": "{key}", "reason": "goodwill"})
    action_id = await counter.confirmed(LARGE)
    await counter.tick(action_id)
    assert calls == []
    await counter.move(action_id, "approve", "boss")
    assert (await counter.tick(action_id)).state == "done"
    assert calls == [("till.refund", {"order": "4414", "reason": "goodwill"})]


@pytest.mark.parametrize("trouble", ["refused as a repeat", "requester left", "ran out of time"])
async def test_a_second_try_that_fails_says_nothing_about_the_first(counter, receiver, trouble):
    receiver.status = 504
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    await counter.move(action_id, "retry", "boss")
    receiver.status = 400
    if trouble == "requester left":
        counter.groups["tech"] = set()
    elif trouble == "ran out of time":
        await counter.let_time_run_out()
    assert (await counter.tick(action_id)).state == "unclear"
    assert "already on its way" in (await counter.ask(SMALL, "deputy")).text


async def test_a_second_try_at_an_undo_that_fails_says_nothing_about_the_first(counter, receiver):
    action_id = await counter.confirmed(SMALL)
    await counter.tick(action_id)
    for move, status, state in [
        ("undo", 504, "undo_unclear"),
        ("retry", 400, "undo_unclear"),
        ("retry", 200, "undone"),
    ]:
        receiver.status = status
        await counter.move(action_id, move, "boss")
        assert (await counter.tick(action_id)).state == state
    assert [order["operation"] for order in receiver.orders] == ["do", "undo", "undo", "undo"]
    assert [row[2] for row in await rows(counter, ledger_rows)] == ["done", "undone"]
