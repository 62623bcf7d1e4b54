"""What a child process ingests and remembers, on each kind of database."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from engine.documents.access import group_set
from engine.ingest import ingest, snapshot
from engine.ingest.watch import Watcher
from engine.store.library import load_library
from engine.store.problems import load_problems, take_untold_problems
from engine.store.restrictions import load_restrictions
from engine.store.scanned_pages import load_pages
from tests.support.library import write_folder

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("keywords_alone")]

COSTS = "# Costs\n\nThe margin on a pump is 40%.\n"


async def open_texts(database):
    documents = (await load_library(database)).documents
    return {d.file: d.sections[0].text for d in documents if d.access.allows(group_set(["everyone"]))}


async def untold(database):
    async with database.transaction() as connection:
        keys = await take_untold_problems(connection)
    return " ".join(problem.text for problem in await load_problems(database, keys))


async def test_scans_restrictions_and_problems_are_stored_by_a_child_and_go_when_their_cause_does(db, tmp_path):
    files = {"pump.md": "Prime the pump.", "costs.md": f"---\naccess: [sales]\n---\n{COSTS}"}
    await ingest(folder := write_folder(files, tmp_path / "docs"), db)
    watcher = Watcher(folder, db, snapshot(folder), in_child=True)

    scan = Image.new("L", (500, 90), 255)
    ImageDraw.Draw(scan).text((20, 25), "Check the belt every week", font=ImageFont.load_default(30))
    scan.save(folder / "scan.png")
    (folder / "costs.md").unlink()
    write_folder({"wages.md": "---\nacess: [sales]\n---\nPay rises in May."}, folder)
    await watcher.look()
    await watcher.look()
    assert await open_texts(db) == {"pump.md": "Prime the pump.", "scan.png": "Check the belt every week"}
    assert (len(await load_pages(db)), len(await load_restrictions(db))) == (1, 1)
    assert "wages.md" in await untold(db)
    assert await untold(db) == ""

    (folder / "scan.png").unlink()
    report = await ingest(write_folder({"margins.md": COSTS}, folder), db)
    assert (report.read, list(await open_texts(db)), await load_pages(db)) == (("margins.md",), ["pump.md"], {})
    await ingest(folder, db, release=["margins.md"])
    assert list(await open_texts(db)) == ["margins.md", "pump.md"]
