"""Two processes make the same move at once, on both databases."""

import asyncio

import pytest

from engine.actions.actor import Refused
from engine.actions.machine import confirm, find_actions, make_move, save_proposal
from engine.actions.runner import Runner
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from engine.store.tables import actions
from tests.support.desk import KIM, SAM, move, opened
from tests.support.history import CONFIG, all_rows

GROUPS = frozenset({"service", "supervisors"})


@pytest.fixture
async def both(used):
    async with Database.open(used) as one, Database.open(used) as two:
        yield one, two


async def within(database, change, *arguments):
    async with database.transaction() as connection:
        return await change(connection, *arguments)


async def winners(*moves):
    results = await asyncio.gather(*moves, return_exceptions=True)
    return [result for result in results if not isinstance(result, Refused)]


async def test_one_supervisor_gets_a_review(both):
    review, same = await asyncio.gather(*map(opened, both))
    assert review == same
    [won] = await winners(move(both[0], review, "claim", SAM), move(both[1], review, "claim", KIM))
    assert won.state == "claimed"


async def test_an_action_is_approved_once_and_run_once(both, used):
    async def groups_of(_person):
        return GROUPS

    [waiting] = await within(both[0], find_actions, actions.c.state == "waiting")
    approvals = zip(both, (SAM, KIM), strict=True)
    [won] = await winners(*(within(db, make_move, waiting.id, "approve", by, CONFIG.actions) for db, by in approvals))
    assert won.state == "ready"
    await asyncio.gather(*(Runner(db, ViewCache(db), CONFIG.actions, groups_of, "supervisors").tick() for db in both))
    events = [event for event in (await all_rows(used))["action_events"] if event["action"] == waiting.id]
    assert [event["move"] for event in events][-4:] == ["send_up", "approve", "start", "succeed"]


async def test_of_two_requests_for_a_once_only_action_one_is_refused(both):
    [done] = await within(both[0], find_actions, actions.c.state == "done")
    askers = list(zip(both, (SAM, KIM), strict=True))
    for db, by in askers:
        await within(
            db, save_proposal, done.proposal.model_copy(update={"id": by.person, "key": "X-1"}), by.person, None
        )
    results = await asyncio.gather(*(within(db, confirm, by.person, by, GROUPS, CONFIG.actions) for db, by in askers))
    assert sorted(action.state for action in results) == ["ready", "refused"]
