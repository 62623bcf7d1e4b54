"""Notices in the files that makers send, and serials as technicians type them."""

import pytest

from engine.recalls.settling import entries_of, proposed
from tests.recalls.as_sent import AS_SENT, FIRST
from tests.support.library import make_library
from tests.support.recalls import SPECS, notice, results, view_of
from tests.support.talk import talking


@pytest.mark.parametrize("name", AS_SENT)
def test_a_recalled_unit_is_a_hit_or_its_file_is_put_to_a_person(name, tmp_path):
    files, unit, is_plain = AS_SENT[name]
    found = results(f"{unit} recalled?", view := view_of({**SPECS, **files}, tmp_path))
    assert found == ["affected"] or (found == ["unknown"] and not is_plain)
    if name in ("docx-start-and-quantity", "mail-reply-corrects", "mail-portal", "serials-or-build-dates"):
        assert len(view.doubts) == 1


@pytest.mark.parametrize(
    "body",
    [
        "The 201 pumps with serials K10200 to K10400 are recalled. We know of 3 leaks. Allow 2 hours.",
        "Serials K10200 to K10400 (230 V, 50 Hz) are recalled. Call (555) 010-2000 by 3 March 2026. See step 4.",
        "| From | To | Quantity |\n|-|-|-|\n| K10200 | K10400 | 201 |\n| K10500 | K10509 | 10 |",
        "| No. | Serial |\n|-|-|\n| 1 | K10200 |\n| 2 | K10300 |\n| 3 | K10400 |",
    ],
)
def test_numbers_with_a_meaning_hold_nothing_back(body, tmp_path):
    files = {**SPECS, "n.md": notice(body)}
    assert make_library(files, tmp_path).doubts == ()
    assert results("DP-310 serial K10950 recalled?", view_of(files, tmp_path)) == ["not_affected"]


def test_a_procedure_or_a_claim_may_cite_a_notice(tmp_path):
    files = {"procedures/pump.md": "# Pump change\n\nSee SB-7.", "claims/17.md": "# Claim 17\n\nDone under SB-7."}
    assert results("DP-310 serial K10950 recalled?", view_of({**SPECS, **FIRST, **files}, tmp_path)) == ["not_affected"]


@pytest.mark.parametrize("said", ["The DP-320 is not affected.", "DP-320 pumps use another seal and are not recalled."])
def test_a_part_that_a_notice_plainly_spares_is_cleared(said, tmp_path):
    files = {"n.md": notice(f"Serials K10200 to K10400 are recalled. {said}")}
    assert results("DP-320 serial K20950 recalled?", view_of({**SPECS, **files}, tmp_path)) == ["no_recall"]


async def test_a_serial_that_only_a_log_knows_is_never_taken_for_a_part_with_no_recall(tmp_path):
    logs = {
        "stock.csv": "part,serial_no,status\nDP-310,K10950,ok\nDP-310,K10100,ok\nWP-77,W55012,ok\n",
        "fleet.csv": "asset,item,unit\nA-1,DP-310,KX20950\nA-2,CB-5,C990011\n",
        "jobs/17.md": "# Job 17\n\nFitted a pump, s/n K30950.",
    }
    async with talking(tmp_path / "test.db", folder=tmp_path / "docs") as talk:
        await talk.add({**SPECS, **logs, "n.md": notice("All DP-310 pumps are recalled. Stop using the machine.")})
        for text in ("DP-310 K10950 recalled?", "is DP-310 K30950 safe?", "can I sell DP-310 K10950"):
            assert (await talk(text, thread=text)).text.startswith("**Affected")
        for text in ("K10950 recalled?", "is K10950 ok to fit?", "any recall on K30950?"):
            assert (await talk(text, thread=text)).status == "clarify"
        assert (await talk("any recall on KX20950?", thread="a")).text.startswith("**Cannot tell")
        assert (await talk("WP-77 W55012 recalled?", thread="b")).text.startswith("**No recall found")
        assert "no recall notice" in (await talk("any recall on the WP-77?", thread="c")).text


def test_a_card_proposes_the_part_though_its_number_is_written_like_the_serials(tmp_path):
    text = "We have found that DW-40 heaters HT-2200 can crack. Stop using those with serials HA5000 to HA5900."
    library = make_library({**SPECS, "b.md": notice(text, "Service bulletin")}, tmp_path)
    entries = entries_of(proposed(library.doubts[0], library))
    assert (entries.subjects, entries.serials) == (("HT-2200",), ("HA5000 to HA5900",))
