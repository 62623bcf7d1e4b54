"""Content that was restricted stays closed until the admin says otherwise."""

import shutil
from pathlib import Path

import pytest

from engine.documents.access import group_set
from engine.errors import SetupError
from engine.ingest import ingest
from engine.store.database import Database
from engine.store.library import close_folder, load_library
from engine.store.restrictions import load_restrictions
from tests.support.command import shoptalk
from tests.support.library import write_folder

LETTERHEAD = "Fenwick Cycles service library. Printed copies are not kept up to date, so check the date of issue.\n\n"
SECRET = """# Margins

The dealer pays 212 dollars for the long range pack and sells it for 399.

Chargers carry a margin of forty percent, which drops to thirty in the winter sale.

Never offer more than twelve percent off without asking the regional manager first.
"""
EDITED = SECRET.replace("212", "220").replace("forty", "fifty") + "\nFreight is billed apart from all of these.\n"
OPEN = "# Tyres\n\nInflate the rear tyre to 4.5 bar and look for cuts in the tread before each ride.\n"
ENTRY = '[documents."margins.md"]\naccess = ["managers"]\n'
PATTERN = '[access]\n"**" = "everyone"\n"office/**" = "managers"\n'
SETUPS = {
    "entry": ("margins.md", {"corpus.toml": ENTRY}),
    "pattern": ("office/margins.md", {"corpus.toml": PATTERN}),
}


@pytest.fixture(autouse=True)
def no_encoders(monkeypatch):
    monkeypatch.setenv("SHOPTALK_ENCODERS", "off")


@pytest.fixture(params=SETUPS)
async def secret(request, database, tmp_path):
    """The restricted file, once it has been ingested."""
    file, others = SETUPS[request.param]
    await ingest(write_folder({file: SECRET, "tyres.md": OPEN, **others}, tmp_path / "docs"), database)
    return tmp_path / "docs" / file


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "docs"


async def readable(database, *groups):
    documents = (await load_library(database)).documents
    return [d.file for d in documents if d.access.allows(group_set(["everyone", *groups]))]


CHANGES = {
    "renamed": lambda secret, folder: secret.rename(folder / "new.md"),
    "copied": lambda secret, folder: shutil.copy(secret, folder / "new.md"),
    "copied and edited": lambda secret, folder: write_folder({"new.md": EDITED}, folder),
    "renamed and edited": lambda secret, folder: (secret.unlink(), write_folder({"new.md": EDITED}, folder)),
    "saved as HTML": lambda secret, folder: write_folder({"new.html": f"<p>{SECRET[10:]}</p>"}, folder),
    "pasted into a new file": lambda secret, folder: write_folder({"new.md": OPEN * 9 + SECRET}, folder),
    "corpus.toml deleted": lambda secret, folder: (folder / "corpus.toml").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
async def test_it_keeps_its_readers(secret, folder, database, change):
    CHANGES[change](secret, folder)
    for _ in range(2):
        report = await ingest(folder, database)
        assert await readable(database) == ["tyres.md"]
        assert len(await readable(database, "managers")) == report.documents
        [held] = [line for line in report.lines() if "stays restricted" in line]
        assert "managers" in held and "--release" in held


@pytest.mark.parametrize("meanwhile", ["deleted", "damaged", "closed"])
async def test_it_is_remembered_while_it_is_away(secret, folder, database, meanwhile):
    if meanwhile == "closed":
        await close_folder(database)
    else:
        secret.unlink() if meanwhile == "deleted" else secret.write_bytes(b"\0\0")
        await ingest(folder, database)
        assert "dealer" not in str(await load_restrictions(database))
    (folder / "corpus.toml").unlink()
    await ingest(write_folder({"back.md": EDITED}, folder), database)
    assert await readable(database) == ["tyres.md"]
    assert "back.md" in await readable(database, "managers")


@pytest.mark.parametrize(
    "word",
    [
        {"corpus.toml": '[documents."new.md"]\naccess = "everyone"'},
        {"corpus.toml": PATTERN + '"new.md" = "everyone"'},
        {"new.md": "---\naccess: everyone\n---\n" + SECRET},
        {},
    ],
)
async def test_the_admins_word_opens_it_for_good(secret, folder, database, word):
    secret.rename(folder / "new.md")
    await ingest(folder, database)
    report = await ingest(write_folder(word, folder), database, release=[] if word else ["new.*"])
    assert (await readable(database), report.held) == (["new.md", "tyres.md"], {})
    (folder / "new.md").unlink()
    await ingest(write_folder({"newer.md": EDITED}, folder), database)
    assert await readable(database) == ["newer.md", "tyres.md"]


@pytest.mark.parametrize(
    ("rules", "is_open"),
    [
        (PATTERN.replace("managers", "everyone"), True),
        (PATTERN + '"office/m*" = "everyone"', True),
        ('[access]\n"**" = "everyone"', False),
        ('[access]\n"*/**" = "everyone"', False),
    ],
)
async def test_a_pattern_that_is_changed_counts_and_one_that_is_lost_does_not(folder, database, rules, is_open):
    await ingest(write_folder({"office/margins.md": SECRET, "corpus.toml": PATTERN}, folder), database)
    await ingest(write_folder({"corpus.toml": rules}, folder), database)
    assert bool(await readable(database)) == is_open


async def test_a_file_that_no_pattern_matched_opens_with_a_pattern_and_not_without_any(folder, database):
    await ingest(write_folder({"margins.md": SECRET, "corpus.toml": '[access]\n"a/**" = "everyone"'}, folder), database)
    (folder / "corpus.toml").unlink()
    await ingest(folder, database)
    assert await readable(database, "managers") == []
    await ingest(write_folder({"corpus.toml": PATTERN}, folder), database)
    assert await readable(database) == ["margins.md"]


async def test_what_was_open_already_closes_nothing(folder, database):
    files = {
        "corpus.toml": PATTERN,
        "tyres.md": LETTERHEAD * 2 + OPEN,
        "office/tyres.md": LETTERHEAD * 2 + OPEN,
        "office/note.md": LETTERHEAD + "Pay rises in May.",
    }
    await ingest(write_folder(files, folder), database)
    (folder / "old").mkdir()
    (folder / "tyres.md").rename(folder / "old/tyres.md")
    (folder / "office/tyres.md").unlink()
    report = await ingest(write_folder({"chain.md": LETTERHEAD + "Oil the chain."}, folder), database)
    assert (await readable(database), report.held) == (["chain.md", "old/tyres.md"], {})


async def test_a_skill_stays_restricted_too(folder, database):
    skill = "---\nname: refund\ndescription: Refunds.\n---\n" + SECRET
    rules = '[access]\n"**" = "everyone"\n"skills/**" = "managers"'
    await ingest(write_folder({"skills/refund/SKILL.md": skill, "a.md": OPEN, "corpus.toml": rules}, folder), database)
    (folder / "corpus.toml").unlink()
    await ingest(folder, database)
    [skill] = (await load_library(database)).skills
    assert [skill.access.allows(group_set(["everyone", group])) for group in ("service", "managers")] == [False, True]


async def test_a_database_from_the_first_release_keeps_its_restrictions(folder, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "store/releases/0.1.0/shoptalk.sqlite", tmp_path / "old.db")
    async with Database.open(str(tmp_path / "old.db")) as database:
        files = {"list.csv": "part,price\nCP-100,85\nCP-200,340\n", "tyres.md": OPEN}
        assert list((await ingest(write_folder(files, folder), database)).held) == ["list.csv"]
        assert await readable(database) == ["tyres.md"]
        assert "list.csv" in await readable(database, "service")


async def test_releasing_what_is_not_held_is_refused(secret, folder, database):
    with pytest.raises(SetupError, match="tyres"):
        await ingest(folder, database, release=["tyres.md"])


def test_the_command_line_names_the_fix_and_takes_it(folder, tmp_path):
    db = tmp_path / "cli.db"
    shoptalk("ingest", write_folder({"margins.md": SECRET, "corpus.toml": ENTRY}, folder), "--db", db)
    (folder / "corpus.toml").unlink()
    assert "--release margins.md" in shoptalk("ingest", folder, "--db", db).stdout
    assert "1 released" in shoptalk("ingest", folder, "--db", db, "--release", "margins.md").stdout
