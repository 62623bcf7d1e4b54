import asyncio
import itertools
from typing import get_args

import pytest

from engine.actions.actor import Actor, Refused
from engine.desk.queue import CARD, MAX_TEXT, history
from engine.desk.review import TRANSITIONS, Move, State
from engine.desk.settings import DeskSettings
from engine.desk.timers import CHASE, chase_overdue
from engine.store.database import Database
from tests.support.desk import ASKER, KIM, SAM, move, opened, queued, stored

MINUTE = 60
WAY_TO = {"open": None, "claimed": "claim", "waiting": "ask_back", "answered": "answer", "dismissed": "dismiss"}


async def in_state(database, state, key="k"):
    review = await opened(database, key=key)
    return await move(database, review, WAY_TO[state], SAM, "words") if WAY_TO[state] else review


@pytest.fixture
async def other_process(database):
    async with Database.open(database.engine.url.database) as other:
        yield other


async def test_exactly_the_tables_moves_are_possible(database):
    for state, name in itertools.product(get_args(State), get_args(Move)):
        review = await in_state(database, state, key=f"{state} {name}")
        attempt = move(database, review, name, ASKER if name in ("add", "edit") else SAM, "words", to=KIM)
        if state in TRANSITIONS[name].leads:
            await attempt
        else:
            with pytest.raises(Refused):
                await attempt
        assert (await stored(database, review)).state == TRANSITIONS[name].leads.get(state, state)


async def test_a_bystander_changes_nothing(database):
    for state, name in itertools.product(get_args(State), get_args(Move)):
        review = await in_state(database, state, key=f"{state} {name}")
        with pytest.raises(Refused, match="Nothing was changed"):
            await move(database, review, name, Actor("bystander"), "words", to=KIM)
        assert await stored(database, review) == review


async def test_of_two_who_claim_at_once_from_two_processes_one_wins(database, other_process):
    for attempt in range(10):
        review = await opened(database, key=str(attempt))
        claims = (move(database, review, "claim", SAM), move(other_process, review, "claim", KIM))
        results = await asyncio.gather(*claims, return_exceptions=True)
        [loser] = [result for result in results if isinstance(result, Refused)]
        assert loser.holder == (await stored(database, review)).owner
        async with database.reading() as connection:
            assert [event.move for event in await history(connection, review.id)] == ["open", "claim"]


async def test_another_supervisor_must_take_over_before_answering(database):
    review = await in_state(database, "claimed")
    with pytest.raises(Refused) as refusal:
        await move(database, review, "answer", KIM, "mine")
    assert refusal.value.holder == "sam"
    await move(database, review, "reassign", KIM, to=KIM)
    assert (await move(database, review, "answer", KIM, "mine")).owner == "kim"


@pytest.mark.parametrize(
    ("name", "text", "to"), [("dismiss", "  ", None), ("answer", "x" * (MAX_TEXT + 1), None), ("reassign", "", ASKER)]
)
async def test_bad_input_is_refused(database, name, text, to):
    review = await opened(database)
    with pytest.raises(Refused):
        await move(database, review, name, SAM, text, to=to)
    assert await stored(database, review) == review


async def test_one_key_opens_one_review(database):
    assert await opened(database) == await opened(database)
    assert len(await queued(database, CARD)) == 1


async def chased(database, review, *minutes, others=()):
    for minute in minutes:
        now = review.changed + minute * MINUTE
        await asyncio.gather(*(chase_overdue(each, DeskSettings(), now) for each in (database, *others)))
    return [payload["whom"] for payload in await queued(database, CHASE)]


async def test_an_unclaimed_review_is_chased_then_the_backup_is_called_once_each(database, other_process):
    review = await opened(database)
    assert await chased(database, review, 29) == []
    assert await chased(database, review, 31, 32, others=[other_process]) == ["supervisors"]
    assert await chased(database, review, 62, 100, 600) == ["supervisors", "backup"]
    assert await chased(database, review, 63 + 24 * 60) == ["supervisors", "backup", "backup"]


async def test_danger_is_chased_sooner(database):
    assert await chased(database, await opened(database, "danger"), 4, 8) == ["supervisors", "backup"]


@pytest.mark.parametrize(
    ("state", "expected"), [("claimed", ["owner", "backup"]), ("waiting", ["asker", "owner"]), ("answered", [])]
)
async def test_a_stale_review_is_chased_with_whoever_owes_the_next_move(database, state, expected):
    assert await chased(database, await in_state(database, state), 200, 241, 482) == expected


async def test_the_askers_impatience_does_not_put_off_the_chase(database):
    review = await opened(database)
    assert (await move(database, review, "add", ASKER, "anyone?")).changed == review.changed
