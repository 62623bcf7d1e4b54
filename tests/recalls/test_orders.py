"""An order that picks units in words alone keeps a serial from being cleared, and an everyday one does not."""

import pytest

from engine.recalls.audit.survey import doubt_that_held
from tests.recalls.awkward import FIRST, with_first
from tests.support.library import make_library
from tests.support.recalls import SPECS, results, view_of

ASKED = "DP-310 serial K10950 recalled?"
FILLING = "The van rota was agreed. " * 300


@pytest.mark.parametrize(
    "said",
    [
        "If the label is yellow, change the pump no matter what.",
        "Look at the cable. If it has two cores, swap the pump.",
        "Where the housing has no rib, fit a new one.",
        "Unless it has a brass inlet, the pump must not be used.",
        "Pumps with a plastic impeller go back to us.",
        "Any pump that lacks the clip has to come out.",
        "Replace the square pumps while you are there.",
        "Yellow label: replace.",
        "A round sticker means replace.",
        "Two-screw housings are to be replaced.",
        "Customers in Norway must stop using the machine.",
        "No rib on the housing? Change it.",
        "We will also take back the ribbed type.",
        "In hard-water areas, change the pump.",
        "Treat the grey ones the same way.",
        "Hospitals get a new pump whether or not it is listed.",
        "Some have a ribbed housing. Change those too.",
        "Do not run machines installed on ships.",
        "| Label | What to do |\n|-|-|\n| Yellow | Replace the pump |",
    ],
)
def test_a_notice_that_orders_more_than_its_serials_is_put_to_a_person(said, tmp_path):
    view = view_of({**SPECS, **with_first(said)}, tmp_path)
    assert results("DP-310 serials K10300, K10950 recalled?", view) == ["affected", "unknown"]
    assert [doubt.file for doubt in view.doubts] == ["sb-7.md"]


@pytest.mark.parametrize(
    "said",
    [
        "Replace the pump with kit RK-2, and send the old one back.",
        "If the serial is in the range, change the pump.",
        "Affected pumps must not be used. Return them to us.",
        "Inspect the hose. If it is cracked, replace it.",
        "Switch the machine off and unplug it. Remove the pump, and fit a new one with a green label.",
        "If you have questions, do not hesitate to call.",
    ],
)
def test_the_remedy_of_a_notice_holds_nothing_back(said, tmp_path):
    view = view_of({**SPECS, **with_first(said)}, tmp_path)
    assert (results(ASKED, view), view.doubts) == (["not_affected"], ())


@pytest.mark.parametrize("others", [{}, FIRST], ids=["alone", "beside-a-notice"])
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("minutes.md", "# Service meeting\n\n4. Dana says that the DP-310 gets changed at the next visit."),
        ("sales meeting.md", f"# Monday\n\n{FILLING}\n\nAgreed: we swap the drain pump on the DW-40."),
        ("minutes.md", "# Monday\n\n## Drain pumps\n\nThe maker rang. The Izmir ones are to come out."),
        ("monday.md", "# Monday\n\nOmar will pull the DP-310s this week."),
        ("minutes.md", "# Dealer council\n\nThe maker wants the early DP-310 off the market."),
        ("talk.md", "# Toolbox talk\n\nFrom Monday no more DP-310 go into customers' machines."),
        ("board.md", "# Whiteboard\n\nDW-40 drain pump: swap on sight"),
        ("week 12.md", "# Week 12\n\n- Van test\n- DP-310: yellow label ones out"),
        ("faq.md", "# FAQ\n\n## My drain pump has a yellow label\n\nStop using the DW-40 and call us."),
        ("wiki/tips.md", "# Tips\n\nWe change every drain pump that we see on a DW-40."),
        ("wiki/tips.md", "# Tips\n\nLook at the DP-310. If its cap is blue, it goes back to the maker."),
        ("manual.md", "# DW-40 manual\n\nReplace any drain pump with a yellow label."),
        ("repair log.md", "# Repair log\n\nFrom now on, DP-310 pumps made in Izmir are not to be fitted."),
        ("note.md", "# Note\n\nThe DP-310 is blocked until we hear more."),
        ("note.md", "# Note\n\nThe DP-310 is blocked."),
        ("note.md", "# Note\n\nDP-310 pumps have been frozen in the system."),
        ("note.md", "# Note\n\nDP-310: parked"),
        ("note.md", "# Note\n\nThere is an embargo on the DP-310."),
        ("note.md", "# Note\n\nLeave the DP-310s on the shelf for now."),
        ("note.md", "# Note\n\nHands off the DP-310 till the maker gets back to us."),
        ("note.md", "# Note\n\nThe DW-40 drain pump is quarantined."),
        ("note.md", "# Note\n\nThe maker rang about the DP-310. It is on hold."),
        ("note.md", "# Note\n\n## DP-310\n\nSuspended, pending word from Izmir."),
        ("note.md", "# Parts\n\n| Part | Status |\n|-|-|\n| DP-310 | on hold |\n| HT-2200 | fine |"),
        ("stock.csv", "part,count,status\nDP-310,12,quarantined\nHT-2200,3,free\n"),
        ("diary.md", f"# Diary\n\n{FILLING}\n\nThe DP-310 is blocked until we hear more."),
        ("manual.md", "# DW-40 manual\n\nThe DP-310 is on quality hold."),
    ],
)
def test_an_order_in_any_other_document_holds_its_part_back(file, text, others, tmp_path):
    view = view_of({**SPECS, **others, file: text}, tmp_path)
    assert results(ASKED, view) == ["unknown"]
    assert results("CB-6 serial 24-001500 recalled?", view) == ["no_recall"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("minutes.md", "# Service meeting\n\nThe van is to be replaced.\n\nWe have enough heaters."),
        ("faults.md", "# DW-40 faults\n\nIf the red lamp flashes, replace drain pump DP-310."),
        ("codes.md", "# DW-40 codes\n\n## E24\n\nThe drain is blocked. Replace pump DP-310."),
        ("chat.md", "# DW-40 chat\n\nPulled the drain pump, now to unplug it.\n\nHow do I change the DP-310"),
        ("care.md", "# DW-40 care\n\nChange the drain pump every 5000 hours. Replace all worn pumps."),
        ("manual.md", "# DW-40 manual\n\nRemove all four screws of the drain pump. Replace the pump with a new one."),
        ("tips.md", "# Tips\n\nIf the DP-310 is blocked, clean its impeller. Run the DP-310 until the sump is dry."),
        ("tips.md", "# Tips\n\nThe DP-310 is mounted under the sump, and is held by two clips."),
        ("jobs.csv", "job,customer,part,status\nJ-1,Ames,DP-310,on hold\nJ-2,Boyd,DP-310,awaiting parts\n"),
    ],
)
def test_everyday_instructions_hold_nothing_back(file, text, tmp_path):
    assert results(ASKED, view_of({**SPECS, **FIRST, file: text}, tmp_path)) == ["not_affected"]


STEPS = "Carry it to the steel drum outside. Write the date on the lid."


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (f"# Pump quarantine\n\n{STEPS}", "not_affected"),
        (f"# Drain pump quarantine procedure\n\n{STEPS}", "not_affected"),
        (f"# Quarantining a drain pump\n\n{STEPS}", "not_affected"),
        (f"# Workshop\n\nWe open at eight.\n\n## Drain pump quarantine\n\n{STEPS}", "not_affected"),
        ("# Note\n\nPump quarantine", "unknown"),
        ("Pump quarantine", "unknown"),
        ("# Pump quarantine\n\nPump quarantine", "unknown"),
        ("# Pump quarantine\n\nStarts today. Ask Dana.", "unknown"),
        ("# Pump quarantine\n\nUntil further notice.", "unknown"),
        (f"# DP-310 quarantine\n\n{STEPS}", "unknown"),
        (f"# Drain pumps quarantined\n\n{STEPS}", "unknown"),
        (f"# Drain pumps in quarantine\n\n{STEPS}", "unknown"),
        (f"# Quarantine the drain pumps\n\n{STEPS}", "unknown"),
    ],
)
def test_a_heading_may_name_a_quarantine_but_a_statement_orders_one(text, result, tmp_path):
    assert results(ASKED, view_of({**SPECS, **FIRST, "page.md": text}, tmp_path)) == [result]


def test_the_card_shows_the_order(tmp_path):
    text = "# Service meeting\n\nPresent were Dana, Omar, Li and the apprentice.\n\nThe DP-310 gets changed."
    (document,) = make_library({"minutes.md": text}, tmp_path).documents
    assert [p.quote for p in doubt_that_held(document, "K10950", []).passages] == ["The DP-310 gets changed."]
