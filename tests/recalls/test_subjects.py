"""Which notice a question is about, and which documents are notices at all."""

import pytest

from engine.recalls.question import is_recall_check, serials_in
from tests.support.recalls import SPECS, notice, question, results, view_of

BODY = "Serial numbers K10200 to K10400 are recalled. Stop using the machine."


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    files = {
        **SPECS,
        "pump.md": notice(f"{BODY} Pump DP-320 is not affected. Replace the pump with DP-311."),
        "board.md": notice("Serials 24-001100 to 24-001900 are affected.", "Field action: control board CB-6"),
        "orders.csv": "order,part,tracking\nSO-55012,DP-311,TRK7712345\n",
    }
    return view_of(files, tmp_path_factory.mktemp("folder"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dw40 drain pump K10300 recalled?", ["affected"]),
        ("dw 40 drain pump sn k10401 ok?", ["not_affected"]),
        ("dp 310 s/n: K 10300 recall", ["affected"]),
        ("dp310 #K10300 recall?", ["affected"]),
        ("DW-40 wash pump serial K10300 recalled?", ["no_recall"]),
        ("DW-60 drain pump serial K10300 recalled?", ["no_recall"]),
        ("DP-311 serial K10300 recalled?", ["unknown"]),
        ("DW-40 heater serial 77120 recalled?", ["no_recall"]),
        ("DW-60 control board 24-001500 recalled?", ["affected"]),
        ("DW-40 board 24-001500 recalled?", ["no_recall"]),
        ("DW-40 shows E21, drain pump serial K10300, recalled?", ["affected"]),
        ("job 448812: DW-40 drain pump K10401 recalled?", ["not_affected"]),
        ("DW-40 pump serial K10401 recalled?", ["part"]),
        ("DW-40 pump serial K10401 recalled? (WP-77)", ["no_recall"]),
        ("DW-40 serial K10401 recalled?", ["part"]),
        ("DW-40 serial K10300 recalled?", ["affected"]),
        ("DW-40 thingy serial 5512345 recalled?", ["part"]),
        ("drain pump K10300 recalled?", ["product"]),
        ("DW-90 drain pump serial K10401 recalled?", ["unknown"]),
        ("DP-390 serial K10401 recalled?", ["unknown"]),
        ("DW-40 drain pump DP-390 serial K10401 recalled?", ["unknown"]),
        ("DW-40 drain pump K1040 recalled?", ["unknown"]),
        ("DW-40 drain pump K1O3OO recalled?", ["unknown"]),
        ("DW-40 drain pump serial K103?? recalled?", ["unknown"]),
        ("DW-40 drain pump L10300 recalled?", ["unknown"]),
        ("DP-310 recalls: K10300, K1040, K10401", ["affected", "unknown", "not_affected"]),
        ("DW-40 drain pump K10401 and DW-60 board 24-001500 recalled?", ["not_affected", "affected"]),
        ("DW-60 drain pump K10300 and board 24-001500 recalled?", ["no_recall", "affected"]),
        ("drain pumps recalled? DW-60 K10300, DW-40 K10301", ["no_recall", "affected"]),
        ("recalled? K10300 (DP-320), K10301 (DP-310)", ["no_recall", "affected"]),
        ("recall check\nDP-320 K10300\nDP-310 K10301\nK10401", ["no_recall", "affected", "not_affected"]),
        ("recall check\nK10300 DP-320\nK10301 DP-310", ["no_recall", "affected"]),
        ("recall check\nDP-320:\nK10300\nK10302\nDP-310:\nK10301", ["no_recall", "no_recall", "affected"]),
    ],
)
def test_the_question_settles_the_part_or_nothing_is_cleared(view, text, expected):
    assert is_recall_check(question(text, view), view)
    assert results(text, view) == expected


@pytest.mark.parametrize(
    "text",
    [
        "which parts have a recall?",
        "is recall work free?",
        "how do I ship a recalled drain pump?",
        "where is the serial number on the DW-40?",
        "where is order SO-55012?",
        "has TRK7799999 arrived, is it ok?",
        "price of DP-3100?",
        "is it safe to run the DW-40 with error E21?",
        "what kit does the DP-310 recall need?",
    ],
)
def test_other_questions_are_no_checks(view, text):
    assert not is_recall_check(question(text, view), view)
    assert serials_in(question(text, view), view) == []


@pytest.mark.parametrize(
    "text", ["is this DW-40's drain pump recalled?", "is my pump affected by the recall", "any recall on the DP-310?"]
)
def test_a_check_may_lack_its_serial(view, text):
    assert is_recall_check(question(text, view), view)


@pytest.mark.parametrize(
    "files",
    [
        {"n.md": notice("Serials K10200 to K10400 are affected.", "Service campaign 24-07: DP-310")},
        {"n.md": notice("Drain pump DP-310, serials K10200 to K10400, is affected.", "Urgent field safety notice")},
        {"n.md": notice("We are recalling pump DP-310, serials K10200 to K10400.", "Letter to dealers")},
        {"n.md": notice(BODY, "Recall: DW-40 drain pumps")},
        {"n.md": notice(BODY, "Drain pump recall", front="products: [DW-40]")},
        {"n.txt": "PRODUCT RECALL\n\nPart: DP-310\nSerials: K10200 - K10400\n"},
        {"n.html": "<h1>Stop sale: DP-310</h1><table><tr><th>From<th>To<tr><td>K10200<td>K10400</table>"},
        {"recalls.csv": "part;serial_from;serial_to\nHT-2200;K10401;K10900\ndp-310;K10200;K10400\n"},
        {
            "n.md": notice(
                f"## Recall: heater HT-2200\n\nSerials K10401 to K10900.\n\n## Recall: DP-310\n\n{BODY}", "News"
            )
        },
    ],
)
def test_a_notice_is_found_under_any_title_and_form(files, tmp_path):
    view = view_of({**SPECS, **files}, tmp_path)
    assert results("DW-40 drain pump K10300, K10401 recalled?", view) == ["affected", "not_affected"]
    assert results("DW-60 drain pump K10300 recalled?", view) == ["no_recall"]


@pytest.mark.parametrize(
    "text",
    [
        notice(BODY, "Recall: drain pumps"),
        notice(BODY, "Recall: DP-3xx pumps"),
        notice(f"Part numbers DP-300 to DP-330. {BODY}", "Recall"),
        notice(BODY, "Recall: DP-300/310"),
        notice("| Part | From | To |\n| - | - | - |\n| DP-310 | K10200 | K10400 |", "Affected serials"),
        notice(BODY, "Recall: DW-40 dishwashers"),
        notice(f"{BODY} Replacement pump DP-310 is also recalled.", "Recall: DP-300"),
        notice("Pump DP-310 can overheat. Replace those with serials K10200 to K10400.", "Technical bulletin 12"),
        notice("Pump DP-310 is under recall; ask the factory.", "Workshop notes"),
        notice("Some DP-310 pumps can catch fire. Stop using them and return them to us.", "Important information"),
    ],
)
def test_a_notice_that_might_be_about_the_part_never_gives_no_recall(text, tmp_path):
    view = view_of({**SPECS, "n.md": text}, tmp_path)
    assert results("DW-40 drain pump K10300 recalled?", view) in (["unknown"], ["affected"])


@pytest.mark.parametrize(
    "text",
    [
        notice("Check the serial, then file the claim within 30 days.", "Recall procedure"),
        notice("Later DP-310 pumps have a longer hose. This is not a recall.", "Service bulletin"),
        notice("WARNING: risk of burns. Do not run pump DP-310 dry. Replace it every five years.", "Pump manual"),
    ],
)
def test_other_documents_recall_nothing(text, tmp_path):
    view = view_of({**SPECS, "n.md": text}, tmp_path)
    assert results("DW-40 drain pump K10300 recalled?", view) == ["no_recall"]


def test_a_whole_product_is_checked_by_its_model(tmp_path):
    body = "| Model | Serials |\n| --- | --- |\n| DW-40 | K10200 to K10400 |\n| DW-60 | K10401 to K10900 |"
    view = view_of({**SPECS, "n.md": notice(body, "Recall: dishwashers")}, tmp_path)
    assert results("dw40 K10300, K10500 recalled?", view) == ["affected", "not_affected"]
    assert results("DW-60 dishwasher K10300, K10500 recalled?", view) == ["not_affected", "affected"]


def test_a_part_is_checked_by_the_product_that_it_is_in(tmp_path):
    body = "In the DW-40, serials K10200 to K10400 are recalled. In the DW-60, serials K10401 to K10900 are recalled."
    view = view_of({**SPECS, "n.md": notice(body, "Recall: heater HT-2200")}, tmp_path)
    assert results("DW-40 heater K10300, K10500 recalled?", view) == ["affected", "not_affected"]
    assert results("HT-2200 K10300, K10950 recalled?", view) == ["unknown", "not_affected"]


def test_without_products_a_notice_is_found_by_its_names(tmp_path):
    body = "This recall involves Norvale kettles. Norvale kettles have serials 1000 to 4000."
    body += " Brisa kettles have serials 1000 to 2000."
    view = view_of({"n.md": notice(body, "Norvale Recalls Norvale and Brisa Kettles Due to Burn Hazard")}, tmp_path)
    assert results("norvale kettle serial 3000 recalled?", view) == ["affected"]
    assert results("brisa kettle serial 3000 recalled?", view) == ["not_affected"]
    assert results("Norvale kettle ZX900 serial 5000 recalled?", view) == ["unknown"]
    assert results("norvale toaster serial 5000 recalled?", view) == ["unknown"]
    assert results("Quill kettle serial 5000 recalled?", view) == ["unknown"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("It now also covers serials K10401 to K10500.", ["affected", "affected", "not_affected"]),
        ("Serials K10250 to K10350 are no longer affected.", ["not_affected", "not_affected", "not_affected"]),
        ("The range is narrowed to serials K10200 to K10250.", ["unknown", "not_affected", "not_affected"]),
        ("Claims are now paid at one hour.", ["affected", "unknown", "unknown"]),
        ("It is extended to later production.", ["affected", "unknown", "unknown"]),
        ("The last serial is now K10500.", ["affected", "unknown", "unknown"]),
        ("The range is extended to serial K10500.", ["affected", "unknown", "unknown"]),
    ],
)
def test_an_amendment_changes_the_notice_that_it_names(body, expected, tmp_path):
    files = {"a.md": notice(BODY, front="id: SB-7"), "b.md": notice(f"This amends SB-7. {body}", "Bulletin 8")}
    assert results("DP-310 K10300, K10450, K10950 recalled?", view_of({**SPECS, **files}, tmp_path)) == expected


def test_a_superseding_notice_replaces_the_old_one(tmp_path):
    newer = notice("Serials K10350 to K10500 are affected.", "Bulletin 8", front="supersedes: SB-7")
    view = view_of({**SPECS, "a.md": notice(BODY, front="id: SB-7"), "b.md": newer}, tmp_path)
    assert results("DP-310 K10300, K10450 recalled?", view) == ["not_affected", "affected"]


@pytest.mark.parametrize(
    "body",
    [
        "Serials K10200 to K10400 are recalled. Two were mended before delivery and are not affected: K10250, K10260.",
        "Drain pump DP-310, S/N K10300 through K10350, and S/N K10360 through K10400.",
    ],
)
def test_harmless_words_beside_the_serials_leave_no_doubt(body, tmp_path):
    view = view_of({**SPECS, "n.md": notice(body)}, tmp_path)
    assert results("DP-310 K10300, K10250, K10500 recalled?", view) == ["affected", "not_affected", "not_affected"]


def test_a_notice_that_is_filed_under_its_number_does_not_recall_that_number(tmp_path):
    view = view_of({**SPECS, "RN-26-001.md": notice(BODY, "Recall notice RN-26-001: drain pump DP-310")}, tmp_path)
    assert view.notices[0].subjects == ("DP-310",)
    assert results("RN-26-001 serial K10300 affected?", view) == ["affected"]


def test_a_part_may_be_called_as_its_notice_calls_it(tmp_path):
    body = "| Part | First serial | Last serial |\n|-|-|-|\n| DP-310 | K10200 | K10400 |"
    files = {**SPECS, "n.md": notice(body, "Recall of DW-40 sump modules", front="products: [DW-40]")}
    view = view_of(files, tmp_path)
    assert results("DW-40 module K10300 recalled?", view) == ["affected"]
    assert results("DW-40 module K10500 recalled?", view) != ["no_recall"]


_BY_MODEL = (
    "| Model | First serial | Last serial |\n|-|-|-|\n| DW-40 | 4A-10420 | 4A-10685 |\n| DW-60 | 6X-20031 | 6X-20097 |"
)


def test_a_notice_on_a_component_may_go_by_the_machines_serial(tmp_path):
    body = f"{_BY_MODEL}\n\nOther machines were built with a different clip and are not affected."
    view = view_of({**SPECS, "n.md": notice(body, "Safety recall: drain hose", "products: [DW-40, DW-60]")}, tmp_path)
    assert results("DW-40 serial 4A-10500 recalled?", view) == ["affected"]
    assert results("DW-60 6X-20050 in the drain hose recall?", view) == ["affected"]
    assert results("DW-40 serial 4A-10686 recalled?", view) == ["not_affected"]


@pytest.mark.parametrize("of_the_other", ["The DW-60 range is unchanged.", "The DW-60 range will follow."])
def test_an_amendment_that_gives_a_model_no_serials_does_not_clear_it(tmp_path, of_the_other):
    both = "products: [DW-40, DW-60]"
    more = (
        f"Recall SR-11 is extended to DW-40 machines with serial numbers 4A-10686 through 4A-10740.\n\n{of_the_other}"
    )
    files = {
        "n.md": notice(_BY_MODEL, "Safety recall SR-11: drain hose", f"id: SR-11\n{both}"),
        "o.md": notice(more, "Amendment A to safety recall SR-11", f"id: SR-11A\n{both}"),
    }
    view = view_of({**SPECS, **files}, tmp_path)
    assert results("DW-60 serial 6X-20102 recalled?", view) == ["unknown"]
    assert results("DW-40 serial 4A-10700 recalled?", view) == ["affected"]


def test_a_notices_own_number_is_not_what_it_recalls_and_an_amendment_finds_it_by_that(tmp_path):
    first = (
        "The disc in drain pump DP-310 may crack.\n\nThis recall covers DW-40 machines with serials 9104200 to 9106750."
    )
    more = (
        "We traced a second batch of faulty discs in DP-310 pumps. "
        "The recall is extended to DW-40 machines with serial numbers 9106751 to 9107400."
    )
    files = {
        "pump.md": notice(first, "Product Safety Recall SR-26-02"),
        "more.md": notice(more, "Amendment A to Safety Recall SR-26-02"),
    }
    view = view_of({**SPECS, **files}, tmp_path)
    assert {n.document: (n.subjects, n.amends) for n in view.notices} == {
        "pump": (("DW-40",), ()),
        "more": (("DW-40",), ("pump",)),
    }
    asked = "DW-40 serials 9104200, 9107400, 9107401 in the drain pump recall?"
    assert results(asked, view) == ["affected", "affected", "not_affected"]
    for of_the_part in ("DW-40 drain pump serial 9107401", "DP-310 9107401", "9107401 is on the DW-40's drain pump,"):
        assert results(f"{of_the_part} recalled?", view) == ["unknown"], of_the_part


def test_which_serial_to_go_by_is_no_stop_use_instruction(tmp_path):
    body = "Serials K10200 to K10400 are recalled. Do not use the serial number of the machine. Unplug it."
    assert view_of({**SPECS, "n.md": notice(body)}, tmp_path).notices[0].stop_use.quote == "Unplug it."


def test_a_notice_on_the_machine_with_other_serials_does_not_hold_back_its_part(tmp_path):
    whole = notice("DW-40 machines with serials 25-0340-A to 25-0915-A are recalled.", "Recall: DW-40 dishwasher")
    view = view_of({**SPECS, "pump.md": notice(BODY), "whole.md": whole}, tmp_path)
    assert results("DW-40 drain pump K10401 recalled?", view) == ["not_affected"]
    assert results("DW-40 drain pump 25-0400-A recalled?", view) != ["not_affected"]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("JS-900 brake serial 9107401 recalled?", "unknown"),
        ("JS-900 brake 9107401 recall", "unknown"),
        ("9107401 is stamped on the brake of a JS-900, recalled?", "unknown"),
        ("recall check: js900 9107401 stamped on the brake", "unknown"),
        ("recall check: js900 serial 9107401 is on the brake", "unknown"),
        ("Is the brake on JS-900 serial number 9107401 affected?", "not_affected"),
    ],
)
@pytest.mark.parametrize("front", ["products: [JS-900]", ""])
def test_a_parts_serial_is_not_cleared_by_a_notice_that_goes_by_the_machines(tmp_path, text, result, front):
    body = "The disc in brake assembly BK-92 may crack.\n\nThis covers JS-900 units with serials 9104200 to 9106750."
    files = {"brake.md": notice(body, "Product Safety Recall SR-26-02", front)}
    assert results(text, view_of(files, tmp_path)) == [result]


@pytest.mark.parametrize("joint", ["\n", ", "])
@pytest.mark.parametrize("model", ["ZZ-1", "C-33", "qx900"])
async def test_an_unknown_model_in_a_list_is_not_cleared_as_the_one_before_it(dealer, model, joint):
    units = ["C-3 battery 2509-0950", "T-7 battery 2509-0951", f"{model} battery 2509-0412"]
    reply = await dealer(f"recalled?\n{joint.join(units)}", groups=["service"])
    assert [v.result for v in reply.verdicts if v.serial == "2509-0412"] in ([], ["unknown"], ["affected"])
    assert "2509-0412" in reply.text or reply.status == "clarify"


@pytest.mark.parametrize("others", ["T-7 battery 2509-0951\nZZ-1 battery 2509-0952", "ZZ-1 battery 2509-0952"])
async def test_a_product_chosen_for_one_line_of_a_list_is_not_that_of_the_others(dealer, others):
    reply = await dealer(f"recalled?\nC-3 battery 2509-0412\n{others}", "T-7", groups=["service"])
    assert [v.result for v in reply.verdicts if v.serial == "2509-0412"] == ["affected"]
