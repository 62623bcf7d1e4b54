"""The queue behind the inbox and the outbox, on both databases."""

import asyncio

import pytest

from engine.store.inbox import INBOX, receive
from engine.store.outbox import OUTBOX, enqueue
from engine.store.queue import LeaseLost
from engine.store.timers import take_turn

LONG, EXPIRED = 600, -1


async def put(db, key, lane=None, person="ann", sent=0):
    await receive(db, "message", lane or key, {"text": key}, key=key, person=person, sent=sent)


async def take(db, limit=100, seconds=LONG):
    return await INBOX.claim(db, limit, seconds)


async def test_a_key_is_worked_once_even_after_it_is_done(db):
    await put(db, "a")
    await put(db, "a")
    (job,) = await take(db)
    assert job.payload == {"text": "a"}
    await job.finish()
    await put(db, "a")
    assert await take(db) == []


async def test_a_lane_is_worked_one_at_a_time_in_the_order_sent(db):
    await put(db, "third", "lane", sent=3)
    await put(db, "second", "lane", sent=2)
    (second,) = await take(db)
    await put(db, "late", "lane", sent=1)
    assert await take(db) == []
    await second.finish()
    (late,) = await take(db)
    assert (second.key, late.key) == ("second", "late")


async def test_a_postponed_job_holds_up_its_own_lane_alone(db):
    await put(db, "first", "lane")
    await put(db, "second", "lane")
    (first,) = await take(db)
    await first.postpone(LONG)
    await put(db, "elsewhere")
    assert [job.key for job in await take(db)] == ["elsewhere"]


async def test_a_failed_job_frees_its_lane_and_is_counted(db):
    await put(db, "first", "lane")
    await put(db, "second", "lane")
    await (await take(db))[0].finish(failed=True)
    assert [job.key for job in await take(db)] == ["second"]
    async with db.reading() as connection:
        backlog = await INBOX.backlog(connection)
    assert (backlog.open, backlog.failed) == (1, 1)


async def test_a_worker_that_lost_its_lease_writes_nothing(db):
    await put(db, "a")
    (stalled,) = await take(db, seconds=EXPIRED)
    (heir,) = await take(db)
    assert heir.attempts == 2
    with pytest.raises(LeaseLost):
        async with stalled.finishing() as connection:
            await enqueue(connection, "reply", "lane", {}, "from the stalled one")
    async with heir.finishing() as connection:
        await enqueue(connection, "reply", "other lane", {}, "from the heir")
    assert [job.key for job in await OUTBOX.claim(db, 10, LONG)] == ["from the heir"]


async def test_a_renewed_lease_is_kept(db):
    await put(db, "a")
    await INBOX.renew(db, await take(db, seconds=EXPIRED), LONG)
    assert await take(db) == []


async def test_a_failure_while_finishing_leaves_the_job_open(db):
    await put(db, "a")
    (job,) = await take(db, seconds=EXPIRED)
    with pytest.raises(ZeroDivisionError):
        async with job.finishing():
            raise ZeroDivisionError
    assert [job.payload for job in await take(db)] == [{"text": "a"}]


async def test_workers_that_claim_together_share_no_job(db):
    for number in range(40):
        await put(db, f"{number}", f"lane {number % 20}")
    claims = await asyncio.gather(*(take(db, 4) for _ in range(8)))
    assert sorted(int(job.key) for jobs in [*claims, await take(db)] for job in jobs) == list(range(20))


async def test_the_person_with_least_waiting_goes_first(db):
    for number in range(5):
        await put(db, f"flood {number}")
    await put(db, "single", person="bob")
    assert [job.key for job in await take(db, 1)] == ["single"]


async def test_only_done_jobs_are_forgotten(db):
    await put(db, "done")
    await (await take(db))[0].finish()
    await put(db, "open")
    await INBOX.forget_done(db, before=1e12)
    await put(db, "done")
    assert {job.key for job in await take(db)} == {"open", "done"}


async def test_one_of_several_gets_each_turn(db):
    assert sum(await asyncio.gather(*(take_turn(db, "sweep", LONG) for _ in range(5)))) == 1
    assert [await take_turn(db, "again", EXPIRED) for _ in range(2)] == [True, True]
