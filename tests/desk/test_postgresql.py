"""The desk's races and queries where row locks, and not one writer, keep order."""

import asyncio
import time

from engine.actions.actor import Refused
from engine.conversation.assistant import Assistant
from engine.desk.kept import FLAGGED, flag_outdated
from engine.desk.queue import CARD
from engine.desk.report import DAY, DIGEST, send_digest_when_due
from engine.desk.settings import DeskSettings
from engine.desk.timers import CHASE, chase_overdue
from engine.ingest import ingest
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from tests.desk.test_kept import kept
from tests.support.desk import KIM, SAM, content, move, opened, queued
from tests.support.library import write_folder
from tests.support.postgres import postgres_database


async def test_each_race_between_two_processes_has_one_winner(tmp_path):
    async with postgres_database() as url, Database.open(url) as one, Database.open(url) as two:
        review, same = await asyncio.gather(opened(one), opened(two))
        assert review == same
        assert len(await queued(one, CARD)) == 1
        claims = (move(one, review, "claim", SAM), move(two, review, "claim", KIM))
        results = await asyncio.gather(*claims, return_exceptions=True)
        assert [result.holder for result in results if isinstance(result, Refused)] in (["sam"], ["kim"])

        await ingest(write_folder({"a.md": "# A\n\nWords."}, tmp_path), one)
        await kept(Assistant(one, ViewCache(one)), content("Why?", "Because.", rests_on=("a",)))
        await ingest(write_folder({"a.md": "# A\n\nOther words."}, tmp_path), one)
        later = time.time() + 7 * DAY
        await asyncio.gather(*(flag_outdated(each, later) for each in (one, two)))
        for job in (chase_overdue, send_digest_when_due):
            await asyncio.gather(*(job(each, DeskSettings(), later) for each in (one, two)))
        assert [len(await queued(one, kind)) for kind in (FLAGGED, CHASE, DIGEST)] == [1, 1, 1]
