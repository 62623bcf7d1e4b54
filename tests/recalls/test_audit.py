"""No notice clears a unit that it recalls, however it is written, and an ordinary folder still clears one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.answer.lines import as_markdown
from engine.recalls.check import check
from engine.recalls.judgement import Unit
from engine.recalls.question import read_question
from engine.recalls.wording import facts_for, overview
from tests.recalls.awkward import AWKWARD, FIRST, ORDINARY
from tests.support.library import make_library
from tests.support.recalls import SPECS, notice, question, results, view_of

ASKED = ["DP-310 serial K10950 recalled?", "DW-40 drain pump s/n k10950, any recall?", "DW-40 serial K10950 recalled?"]


def reply(text, view):
    asked = read_question(question(text, view), view)
    facts = facts_for([check(Unit(one.subject, one.serial), view) for one in asked], view)
    return as_markdown(line for fact in facts for line in fact.lines), {
        e.document.file for f in facts for e in f.evidence
    }


@pytest.mark.parametrize("name", AWKWARD)
def test_a_recalled_unit_is_never_cleared(name, tmp_path):
    view = view_of({**SPECS, **AWKWARD[name]}, tmp_path)
    assert {result for text in ASKED for result in results(text, view)} <= {"affected", "unknown", "part"}


def test_the_first_serial_of_an_unread_range_is_still_taken_for_a_serial(tmp_path):
    view = view_of({**SPECS, **AWKWARD["german"]}, tmp_path)
    assert [one.serial for one in read_question(question("DP-310 K10900 recalled?", view), view)] == ["K10900"]


def test_an_ordinary_folder_clears_with_nothing_confirmed(tmp_path):
    assert make_library({**SPECS, **ORDINARY}, tmp_path).doubts == ()
    assert [results(text, view_of({}, tmp_path)) for text in ASKED] == [["no_recall"]] * 3
    view = view_of(FIRST, tmp_path)
    assert [results(text, view) for text in ASKED[:2]] == [["not_affected"]] * 2


@pytest.mark.parametrize("name", ["german", "every-unit", "ps-picture", "list-named-after", "chinese-no-serials"])
def test_a_doubt_on_one_part_leaves_another_product_clear(name, tmp_path):
    assert results("CB-6 serial 24-001500 recalled?", view_of({**SPECS, **AWKWARD[name]}, tmp_path)) == ["no_recall"]


def test_the_unexplained_place_is_quoted_and_cited(tmp_path):
    text, cited = reply(ASKED[0], view_of({**SPECS, **AWKWARD["two-sentences"]}, tmp_path))
    assert "> The first bad DP-310 was K10900.\n" in text
    assert "> We changed the mould after K10990." in text
    assert cited == {"letter.md"}


def test_a_place_that_the_asker_may_not_read_is_neither_quoted_nor_found_by_trying(tmp_path):
    view = view_of({**SPECS, **AWKWARD["restricted-mail"]}, tmp_path)
    inside, outside = (reply(f"DP-310 serial {serial} recalled?", view) for serial in ("K10950", "K55555"))
    assert inside == (outside[0].replace("K55555", "K10950"), set())
    assert "K10900" not in inside[0]
    assert "K10900" in reply(ASKED[0], view_of({}, tmp_path, ("everyone", "managers")))[0]


@pytest.mark.parametrize("name", ["scan", "every-unit"])
def test_no_recall_is_not_said_of_a_whole_part_either(name, tmp_path):
    view = view_of({**SPECS, **AWKWARD[name]}, tmp_path)
    subject = read_question(question("any recall on the DP-310?", view), view)[0].subject
    assert overview(subject, view)[0].lines[0].text.startswith("Cannot tell whether")


@pytest.mark.parametrize(
    "body",
    [
        "Serials K10200 to K10400 are recalled, and others may follow, such as those of last spring.",
        "This recall involves serials K10200 to K10400, and all of the blue pumps.",
        "Recalled pumps mostly have serials K10200 to K10400.",
        "Serials K10200 to K10400 are recalled. The rest are in the attached list.\n\n![](more.png)",
        "This is a partial list of recalled serials:\n\n- K10200 to K10400",
        "PartSerial numbersDP-310K10200 to K10400DP-320K10500 to K10900",
    ],
)
def test_doubt_about_the_rest_of_a_notice_does_not_hide_a_hit(body, tmp_path):
    view = view_of({**SPECS, "n.md": notice(body), "scan.doc": b"x"}, tmp_path)
    assert results("DP-310 serials K10300, K10950 recalled?", view) == ["affected", "unknown"]


def test_an_open_condition_gives_the_stop_use_line(tmp_path):
    body = "Serials K10200 to K10400 are recalled. Only pumps with a blue cap are affected. Stop using the machine."
    text, _ = reply("DP-310 serial K10300 recalled?", view_of({**SPECS, "n.md": notice(body)}, tmp_path))
    assert text.startswith("**Cannot tell")
    assert "Stop using the machine." in text


@pytest.mark.parametrize(
    "text",
    [
        "Please check this Hartwell Nimbus kettle, serial 5500123, for recalls",
        "Got a Hartwell Nimbus kettle from Miller Catering, serial 5500123. Recalled? Thanks, Dana",
    ],
)
def test_a_capital_letter_does_not_make_a_model(text, tmp_path):
    body = "This recall involves Hartwell Nimbus kettles with serial numbers 5500000 to 5500999."
    view = view_of({"n.md": notice(body, "Hartwell Recalls Nimbus Kettles")}, tmp_path)
    assert [results(one, view) for one in (text, text.replace("5500", "5600"))] == [["affected"], ["not_affected"]]
    assert results("Hartwell Cirrus kettle serial 5600123 recalled?", view) == ["unknown"]


@pytest.mark.parametrize(
    "specifications",
    [
        {"notes.md": "# Range\n\nThe TR-50 uses pack BX-18. The TR-60 uses pack BX-20.\n"},
        {
            f"{model}.md": f"# {model} specification\n\n| Item | Part |\n|-|-|\n| Pack | {pack} |\n| Fan | F-3 |"
            for model, pack in (("TR-50", "BX-18"), ("TR-60", "BX-20"))
        },
    ],
)
def test_a_specification_links_a_product_to_its_part_with_no_configuration(specifications, tmp_path):
    recall = notice("Packs with serials 2509-0001 to 2509-0800 are recalled.", "Recall: pack BX-18")
    view = view_of({**specifications, "n.md": recall}, tmp_path)
    assert results("TR-50 pack serials 2509-0412, 2509-0900 recalled?", view) == ["affected", "not_affected"]
    assert results("tr50 serial 2509-0412 recalled?", view) == ["affected"]
    assert results("TR-60 pack serial 2509-0412 recalled?", view) == ["no_recall"]


def test_a_discovered_product_clears_nothing(tmp_path):
    pages = {
        f"{name}/{page}.md": f"# {name.title()} {page}\n\nThe {name.title()} needs oil."
        for name in ("shredder", "extruder", "injector")
        for page in ("build", "run", "maintain")
    }
    view = view_of(pages, tmp_path)
    assert any(map(view.products.is_discovered, view.products.names))
    assert results("Shredder serial 5500123 recalled?", view) == ["unknown"]


FORMS = ["K{:05d}", "ZR-{:06d}", "7{:07d}", "24B-{:05d}", "{:06d}XL", "M3/{:05d}", "AB12C{:05d}"]
FRAMES = [
    "{w} {a} {w} {b} {w}",
    "{a}\n\n{w}\n\n{b}",
    "- {w} {a}\n- {w} {b}",
    "| {w} | x |\n|-|-|\n| {a} | {b} |",
    "{b} {a}",
]
WORDS = [
    "serials",
    "recalled",
    "affected",
    "and",
    "bis",
    "hasta",
    "から",
    "zorp",
    ",",
    ":",
    "the",
    "following",
    "(",
    ")",
]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    st.sampled_from(FORMS),
    st.lists(st.integers(10_000, 99_999), min_size=3, max_size=3, unique=True).map(sorted),
    st.sampled_from(FRAMES),
    st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), min_size=3, max_size=3),
    st.sampled_from(["Safety recall: DP-310", "DP-310", "Nota DW-40"]),
)
def test_two_numbers_around_a_serial_never_clear_it_in_any_words(tmp_path_factory, form, numbers, frame, words, title):
    low, serial, high = map(form.format, numbers)
    body = frame.replace("{w}", "{}").format(*words, a=low, b=high)
    view = view_of({**SPECS, "n.md": notice(body, title)}, tmp_path_factory.mktemp("folder"))
    assert results(f"DP-310 serial {serial} recalled?", view) in (["unknown"], ["affected"])
