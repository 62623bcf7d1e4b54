"""The recipe of docs/sync.md, as it is printed there, against rclone's own WebDAV server."""

import asyncio
import datetime
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from engine.desk.kept import flag_outdated, keep, kept_for
from engine.ingest import ingest, snapshot
from engine.ingest.syncing import MARK, UNFINISHED, Syncing
from engine.ingest.watch import Watcher
from engine.store.library import load_library
from engine.store.problems import load_problems, take_untold_problems
from tests.support.desk import SAM, content, move, opened
from tests.support.library import write_folder
from tests.support.recalls import confirm_all, notice
from tests.support.talk import talking

RECIPE = re.findall(r"(?s)```sh\n(.*?)```", (Path(__file__).parents[2] / "docs/sync.md").read_text())[0]
RULES = '[access]\n"**" = "everyone"\n"board/**" = "directors"\n'
RECALL = "We are recalling drain pump DP-310, serial numbers D25-1000 to D25-{}."
FILES = {
    "pump.md": "# Pump\n\nPrime the pump before you start it.",
    "belt.md": "# Belt\n\nCheck the belt each month.",
    "recall.md": notice(RECALL.format(4999)),
    "vague.md": notice("We are recalling some heaters. Serials will follow.", "Safety recall: heater HT-900"),
    "board/plan.md": "# Plan\n\nWe will open a second branch by the harbour in the spring of next year.",
}


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """The served folder. It is the remote `shop:`."""
    if not shutil.which("rclone"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install rclone")
    served = write_folder(FILES, tmp_path / "remote")
    monkeypatch.setenv("RCLONE_CONFIG", str(write_folder({"rclone.conf": ""}, tmp_path) / "rclone.conf"))
    command = ["rclone", "serve", "webdav", served, "--addr", "127.0.0.1:0", "--dir-cache-time", "0s"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)))[0]
            monkeypatch.setenv("RCLONE_CONFIG_SHOP_TYPE", "webdav")
            monkeypatch.setenv("RCLONE_CONFIG_SHOP_URL", url)
            monkeypatch.setenv("NO_PROXY", "127.0.0.1")
            yield served
        finally:
            server.kill()


async def sync(folder, **options):
    command = ("sh", "-c", RECIPE, "sync-documents", "shop:", folder)
    return await asyncio.create_subprocess_exec(*command, env=os.environ | options, start_new_session=True)


async def keep_an_answer(assistant):
    review = await opened(assistant.database)
    await move(assistant.database, review, "answer", SAM, "Prime it first.")
    filled = content("Why does the pump run dry?", "Prime it first.", rests_on=("pump",))
    view = await assistant.view_cache.view(frozenset({"everyone", "supervisors"}))
    async with assistant.database.transaction() as connection:
        await keep(connection, review.id, filled, SAM, "Sam Example", view)
    return review


@pytest.mark.usefixtures("keywords_alone")
async def test_a_sync_that_is_killed_halfway_loses_nothing(remote, tmp_path):
    folder, db = write_folder({"corpus.toml": RULES}, tmp_path / "folder"), str(tmp_path / "test.db")
    assert await (await sync(folder)).wait() == 0
    async with talking(db) as talk:
        database = talk.assistant.database
        await ingest(folder, database)
        await confirm_all(db)
        review, watcher = await keep_an_answer(talk.assistant), Watcher(folder, database, snapshot(folder))

        async def looked():
            await watcher.look()
            await watcher.look()
            await flag_outdated(database, datetime.datetime.now().timestamp())
            return await load_library(database)

        before = await looked()
        assert before.settled == ("vague.md",)
        (remote / "board/plan.md").rename(remote / "plan.md")
        write_folder({"recall.md": notice(RECALL.format(5999)) + "\n" * 2_000_000}, remote)
        slow = await sync(folder, RCLONE_BWLIMIT="20k")
        async with asyncio.timeout(120):
            while not (folder / "plan.md").exists():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        os.killpg(slow.pid, signal.SIGKILL)
        await slow.wait()
        # By its version, rclone leaves a file that it was writing whole, cut off or missing.
        write_folder({"pump.md": "# Pump\n\nPri", "vague.md": ""}, folder)
        (folder / "recall.md").unlink(missing_ok=True)
        assert await looked() == before
        with pytest.raises(Syncing):
            await ingest(folder, database)

        write_folder({"corpus.toml": f'{RULES}"belt.md" = "service"'}, folder)
        os.utime(folder / MARK, (0, 0))
        assert not (await looked()).access_of("belt.md").allows(frozenset({"everyone"}))
        async with database.transaction() as connection:
            untold = await take_untold_problems(connection)
        assert UNFINISHED in [problem.text for problem in await load_problems(database, untold)]

        write_folder({"recall.md": notice(RECALL.format(5999))}, remote)
        assert await (await sync(folder)).wait() == 0
        after = await looked()
        assert after.settled == ("vague.md",)
        assert after.access_of("plan.md").clauses == (("directors",), ("everyone",))
        assert (await talk("Is DP-310 serial D25-5500 recalled?")).verdicts[0].result == "affected"
        async with database.reading() as connection:
            assert (await kept_for(connection, review.id)).flag is None
