"""Decisions from the command line, notices that can no longer be read, and long lists."""

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.cli.settling import Orders, run
from engine.answer.lines import as_markdown
from engine.desk.erasure import erase
from engine.desk.recall_doubts import decide, doubt_rows
from engine.desk.recall_verdicts import give_verdicts
from engine.desk.recall_watch import notify_changed
from engine.errors import SetupError
from engine.recalls.settling import dismissal
from engine.store.outbox import OUTBOX
from tests.recalls.awkward import AWKWARD, FIRST
from tests.support.recalls import SPECS, listing_notices, notice, results, view_of
from tests.support.talk import talking

TWO_RANGES = notice("Stop using it. These serials are recalled:\n\n- K10200 to K10400\n- K10900 to K10990")


@pytest.fixture
async def kitchen(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPTALK_ENCODERS", "off")
    async with talking(tmp_path / "kitchen.db", folder=tmp_path / "kitchen") as talk:
        await talk.add(SPECS)
        yield talk


async def verdicts(kitchen, serials="K10950, K20000", part="DP-310"):
    return [
        verdict.result for verdict in (await kitchen(f"{part} serials {serials} recalled?", thread=serials)).verdicts
    ]


async def recalls(kitchen, unsure=False, **orders):
    given = dict.fromkeys(Orders.__dataclass_fields__) | {"confirm": [], "dismiss": [], "reopen": []} | orders
    return as_markdown(await run(kitchen.assistant.database.name, Orders(**given), unsure))


async def messages(kitchen):
    database, view_cache = kitchen.assistant.database, kitchen.assistant.view_cache
    await notify_changed(database, view_cache)
    await give_verdicts(database, view_cache)
    async with database.reading() as connection:
        rows = await connection.execute(OUTBOX.table.select().filter_by(kind="notice").order_by("id"))
    return [" ".join(line["text"] for line in row.payload["lines"]) for row in rows if "person" in row.payload]


@pytest.mark.parametrize("name", ["german", "two-sentences", "ps-in-spanish", "list-named-after", "two-as-a-list"])
async def test_what_is_proposed_covers_the_unit_once_it_is_confirmed(name, kitchen):
    await kitchen.add(AWKWARD[name])
    assert "Need a person: 1." in await recalls(kitchen, unsure=True)
    assert "Confirmed" in await recalls(kitchen, confirm=["*"])
    await kitchen.add({"other.md": "# Opening hours\n\nNine to five."})
    assert await verdicts(kitchen) == ["affected", "not_affected"]
    assert "Need a person: 0." in await recalls(kitchen)


@pytest.mark.parametrize("name", ["one-as-a-bound", "widened-by-mail", "ps-last", "ps-its-end", "all-before"])
async def test_a_lone_serial_that_may_be_a_bound_cannot_be_confirmed_as_a_single_one(name, kitchen):
    await kitchen.add(AWKWARD[name])
    await verdicts(kitchen)
    with pytest.raises(SetupError, match="nothing to confirm"):
        await recalls(kitchen, confirm=["*"])


async def test_a_correction_gives_serials_by_model_and_can_be_taken_back(kitchen):
    await kitchen.add(AWKWARD["every-unit"])
    serials = ["DP-310: K10900 to K10990", "DP-320: from K20000"]
    await recalls(kitchen, correct="letter.md", subjects=["DP-310", "DP-320"], serials=serials, exceptions=["K10960"])
    assert await verdicts(kitchen, "K10950, K10960, K20000") == ["affected", "not_affected", "not_affected"]
    assert await verdicts(kitchen, part="DP-320") == ["not_affected", "affected"]
    with pytest.raises(SetupError, match="settled already"):
        await recalls(kitchen, dismiss=["letter.md"])
    await recalls(kitchen, reopen=["letter.md"])
    assert await verdicts(kitchen) == ["unknown", "unknown"]


async def test_a_pattern_settles_many_unread_files_and_no_sound_notice(kitchen):
    await kitchen.add({**FIRST, "old/a.doc": b"", "old/b.xls": b"x"})
    assert await verdicts(kitchen, "K10300, K20000") == ["affected", "unknown"]
    await recalls(kitchen, dismiss=["*"])
    assert await verdicts(kitchen, "K10300, K20000") == ["affected", "not_affected"]
    await kitchen.add({"old/c.doc": b""})
    assert await verdicts(kitchen, "K10300, K20000") == ["affected", "unknown"]


async def test_a_decision_lapses_when_a_picture_in_the_page_changes(kitchen):
    await kitchen.add({**AWKWARD["ps-picture"], "more.png": b"one"})
    await recalls(kitchen, confirm=["SB-7"])
    assert await verdicts(kitchen) == ["not_affected"] * 2
    await kitchen.add({"more.png": b"another"})
    assert await verdicts(kitchen) == ["unknown"] * 2


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ({"dismiss": ["nowhere.md"]}, "No file that needs a person"),
        ({"confirm": ["scan0042.pdf"]}, "nothing to confirm"),
        ({"correct": "scan0042.pdf", "subjects": ["DP-310"]}, "at least one range"),
        ({"correct": "scan0042.pdf", "serials": ["all"]}, "Name what is recalled"),
        ({"serials": ["all"]}, "--correct FILE"),
        ({"reopen": ["scan0042.pdf"]}, "Nobody has decided"),
    ],
)
async def test_a_bad_order_names_its_cause_and_settles_nothing(orders, cause, kitchen):
    await kitchen.add(AWKWARD["scan"])
    with pytest.raises(SetupError, match=cause):
        await recalls(kitchen, **orders)
    assert "Needs a person: scan0042.pdf" in await recalls(kitchen)


def test_the_command_lists_what_was_read_and_settles_it(dealer_db):
    def command(*arguments):
        return CliRunner().invoke(app, ["recalls", "--db", dealer_db, *arguments], catch_exceptions=False).output

    assert "Covers: 2509-0001 to 2509-0800" in command()
    assert "Except: QX-411207" in command()
    assert "2509-0001" not in command("--unsure")
    assert "the serial does not decide" in command("--unsure")
    assert "Covers: 2605-0001 to 2605-0999" in command(
        "--correct", "NOTICE-2026-11", "--serials", "2605-0001 to 2605-0999"
    )
    assert "Need a person: 0." in command()


async def test_an_owed_verdict_is_sent_once_and_is_then_watched(kitchen):
    await kitchen.add({**FIRST, "old.doc": b"x"})
    await verdicts(kitchen, "K10950")
    assert await messages(kitchen) == []
    await recalls(kitchen, dismiss=["old.doc"])
    [verdict] = await messages(kitchen)
    assert verdict.startswith("Not affected: drain pump DP-310, serial K10950")
    await kitchen.add(AWKWARD["german"])
    assert "May be affected" in (await messages(kitchen))[1]
    await recalls(kitchen, confirm=["letter.md"])
    assert ["Now affected" in text for text in await messages(kitchen)] == [False, False, True]


async def test_an_owed_verdict_is_for_the_part_that_the_decision_shows_it_to_be(kitchen):
    await kitchen.add(AWKWARD["german"])
    assert await verdicts(kitchen, "K10950", part="DW-40") == ["unknown"]
    await recalls(kitchen, confirm=["letter.md"])
    assert [text.partition(".")[0] for text in await messages(kitchen)] == [
        "Affected: drain pump DP-310, serial K10950"
    ]


async def test_erasing_a_supervisor_keeps_their_decision(kitchen):
    await kitchen.add({"old.doc": b"x"})
    database, library = kitchen.assistant.database, await kitchen.assistant.view_cache.library()
    async with database.transaction() as connection:
        await decide(connection, dismissal(library.doubts[0], library), "U0BOSS001")
    await erase(database, "U0BOSS001")
    async with database.reading() as connection:
        assert [row.person for row in (await doubt_rows(connection)).values()] == ["erased"]
    assert await verdicts(kitchen) == ["no_recall"] * 2


@pytest.mark.parametrize("remains", [b"", b"\0\0\0", TWO_RANGES[: TWO_RANGES.index("- K10900")], TWO_RANGES[:-4]])
async def test_a_half_copied_notice_keeps_its_last_ranges_until_it_is_whole(remains, kitchen):
    await kitchen.add({"n.md": TWO_RANGES})
    for files in ({"n.md": remains}, {"other.md": "# Opening hours\n\nNine to five."}):
        await kitchen.add(files)
        assert await verdicts(kitchen) == ["affected", "unknown"]
    await kitchen.add({"n.md": TWO_RANGES.replace("K10990", "K10910")})
    assert await verdicts(kitchen) == ["not_affected"] * 2


async def test_a_restricted_notice_that_becomes_unreadable_stays_restricted(kitchen):
    await kitchen.add({"n.md": f"---\naccess: [managers]\n---\n{TWO_RANGES}"})
    await kitchen.add({"n.md": b"\0"})
    reply = await kitchen("DP-310 serial K10950 recalled?")
    assert (reply.verdicts[0].result, "K10900" in reply.text) == ("unknown", False)
    assert (await kitchen("DP-310 serial K10950 recalled?", groups=["managers"])).verdicts[0].result == "affected"


@pytest.mark.parametrize("form", listing_notices(1))
def test_every_member_of_a_long_list_is_recalled_and_nothing_between_them(form, tmp_path):
    view = view_of({**SPECS, **listing_notices(120)[form]}, tmp_path)
    numbers = [*range(100_000, 100_014), 100_100, 100_101, *range(100_234, 100_242)]
    expected = ["affected" if number % 2 == 0 and number < 100_240 else "not_affected" for number in numbers]
    assert results(f"DP-310 serials {', '.join(f'K{number}' for number in numbers)} recalled?", view) == expected
    assert len(view.notices[0].rules) < 10


@pytest.mark.parametrize("odd", ["- K100300 to K100400", "- K100300-K100400", "- K100300 bis K100400"])
def test_a_range_inside_a_long_list_is_not_lost(odd, tmp_path):
    text = listing_notices(120)["bullets"]["n.md"].replace("- K100120", odd)
    view = view_of({**SPECS, "n.md": text}, tmp_path)
    assert results("DP-310 serial K100351 recalled?", view) in (["affected"], ["unknown"])
