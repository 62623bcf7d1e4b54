import asyncio
import multiprocessing
import signal

import pytest

from tests.support import doomed

pytestmark = pytest.mark.slow

# Confirm, approve, start and succeed: before and after the commit of each.
MOMENTS = range(8)


async def run_process(counter, dealer_db, action_id, fatal_moment=None):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([doomed.__name__])
    arguments = (dealer_db, counter.assistant.actions, action_id, fatal_moment, {"SHOPTALK_WEBHOOK_SECRET": "s"})
    process = context.Process(target=doomed.live, args=arguments)
    await asyncio.to_thread(process.start)
    await asyncio.to_thread(process.join)
    return process.exitcode


@pytest.mark.parametrize("moment", MOMENTS)
async def test_killed_at_any_transition_the_receiver_sees_one_order(counter, receiver, dealer_db, moment):
    action_id = (await counter.ask("refund order 4414")).action_id
    assert await run_process(counter, dealer_db, action_id, moment) == -signal.SIGKILL
    assert await run_process(counter, dealer_db, action_id) == 0
    await counter.let_time_run_out()
    if (await counter.tick(action_id)).state == "unclear":
        # The supervisor looks in the other system, as the card asks.
        await counter.move(action_id, "mark_done" if receiver.orders else "retry", "boss")
    assert (await counter.tick(action_id)).state == "done"
    assert [order["key"] for order in receiver.orders] == ["4414"]
