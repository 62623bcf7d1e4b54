"""Recall checks as the asker and a model's tool calls meet them."""

import io

import docx
import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from engine.agent.tool import Run, ToolError
from engine.agent.tools.recall_status import TOOL
from engine.recalls.listing import recalled
from tests.support.recalls import SPECS, notice, question, results, view_of
from tests.support.talk import cited, dealer, talking  # noqa: F401

PUMP = notice("Serial numbers K10200 to K10400 are recalled. Stop using the machine.")
ASK = "A customer's {} has battery serial {}. Is it affected by a recall, and what should I do?"


@pytest.fixture
async def kitchen(tmp_path):
    async with talking(tmp_path / "kitchen.db", folder=tmp_path / "kitchen") as talk:
        await talk.add({**SPECS, "pump.md": PUMP})
        yield talk


def steps(reply):
    return [step.tool for step in reply.steps]


async def test_an_affected_unit_gets_the_instruction_first(dealer):  # noqa: F811
    reply = await dealer(ASK.format("C-3", "2509-0412"))
    assert reply.lines[0].text.startswith("Affected: battery pack BP-36-2, serial 2509-0412.")
    assert "must not be charged or ridden" in reply.lines[0].text
    assert steps(reply) == ["search", "recall_status", "read", "finish"]
    places = {(citation.source, citation.number) for citation in reply.citations}
    assert places == {("SPEC-C3-R5", 8), ("BULLETIN-2026-09", 1), ("BULLETIN-2026-09", 2)}


async def test_a_clear_verdict_says_how_far_it_goes(dealer):  # noqa: F811
    reply = await dealer(ASK.format("C-3", "2509-0950"))
    assert reply.lines[0].text.startswith("Not affected: battery pack BP-36-2")
    assert steps(reply) == ["search", "recall_status", "finish"]
    assert "BP-36-2 only, by the documents as of 20" in reply.text
    assert "not checked here: charger CH-42-2" in reply.text


async def test_another_products_pack_never_cites_the_recall(dealer):  # noqa: F811
    reply = await dealer(ASK.format("T-7", "2509-0412"))
    assert reply.lines[0].text.startswith("No recall found: battery pack BP-48-1")
    assert cited(reply) == [("SPEC-T7-R3", "Battery")]


async def test_the_missing_product_part_and_serial_are_asked_for(kitchen):
    assert (await kitchen("drain pump serial K10300: is it affected by a recall?")).options == ("DW-40", "DW-60")
    assert (await kitchen("the dw40")).verdicts[0].result == "affected"
    assert set((await kitchen("DW-40 pump serial K10401 recalled?", thread="p")).options) == {"DP-310", "WP-77"}
    assert (await kitchen("DP-310", thread="p")).verdicts[0].result == "not_affected"
    assert (await kitchen("is this DW-40's drain pump recalled?", thread="s")).status == "clarify"
    assert (await kitchen("K10300", thread="s")).verdicts[0].result == "affected"


async def test_a_fuller_reading_of_the_serial_is_checked_again(kitchen):
    assert (await kitchen("DP-310 serial K103 recalled?")).verdicts[0].result == "unknown"
    assert (await kitchen("wiped the grease away, K10300")).verdicts[0].result == "affected"


async def test_a_later_serial_of_another_part_is_not_cleared_as_the_earlier_part(kitchen):
    assert (await kitchen("DW-40 heater serial 77120 recalled?")).verdicts[0].result == "no_recall"
    assert [(v.part, v.result) for v in (await kitchen("and K10300?")).verdicts] == [("DP-310", "affected")]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("DW-60 drain pump K10300 recalled?", "and on a different machine K10301?"),
        ("DW-40 pump serial K10401 recalled?", "not the drain"),
        ("DW-40 heater serial 77120 recalled?", "and K10500?"),
    ],
)
async def test_a_follow_up_does_not_clear_what_it_may_not_be_about(first, then, kitchen):
    await kitchen(first)
    assert not {verdict.result for verdict in (await kitchen(then)).verdicts} & {"not_affected", "no_recall"}


async def test_one_of_the_recalled_ones_asks_for_the_serial(kitchen):
    assert (await kitchen("is my DP-310 one of the recalled ones")).status == "clarify"
    assert (await kitchen("K10300")).verdicts[0].result == "affected"


@pytest.mark.parametrize("more", ["missed one, its K10401", "forgot K10401", "one more to check: K10401"])
async def test_one_more_serial_is_checked_on_the_same_part(more, kitchen):
    await kitchen("DW-40 drain pumps K10300, K10301 recalled?")
    assert [(v.part, v.serial, v.result) for v in (await kitchen(more)).verdicts] == [
        ("DP-310", "K10401", "not_affected")
    ]


@pytest.mark.parametrize("other", ["missed one, its K10401 on an Acme", "another machine, K10401", "one more: DP-999"])
async def test_a_serial_of_something_else_is_not_cleared_as_the_same_part(other, kitchen):
    await kitchen("DW-40 drain pumps K10300, K10301 recalled?")
    assert {verdict.result for verdict in (await kitchen(other)).verdicts} <= {"unknown"}


@pytest.mark.parametrize(
    ("serials", "result"),
    [
        ("K10100 to K10900", "unknown"),
        ("between K10100 and K10900", "unknown"),
        ("K10100 - K10900", "unknown"),
        ("K10100 - K10150 - K10900", "not_affected"),
        ("\n- K10100\n- K10900\n", "not_affected"),
    ],
)
async def test_a_range_is_not_cleared_by_its_ends(serials, result, kitchen):
    assert {verdict.result for verdict in (await kitchen(f"DP-310 serials {serials} recalled?")).verdicts} == {result}


async def test_unknown_says_why_and_offers_a_supervisor(kitchen):
    reply = await kitchen("DP-310 serial K1030 recalled?")
    assert reply.text.startswith("**Cannot tell")
    assert "not shaped like" in reply.text
    assert reply.offers_supervisor


async def test_two_hundred_serials_are_checked_in_one_reply_and_more_are_refused(kitchen):
    serials = [f"K{number}" for number in range(10301, 10502)]
    reply = await kitchen("DW-40 drain pumps, recalled?\n" + "\n".join(serials[:200]))
    assert [verdict.serial for verdict in reply.verdicts] == serials[:200]
    assert [verdict.result for verdict in reply.verdicts] == ["affected"] * 100 + ["not_affected"] * 100
    assert all(serial in reply.text for serial in serials[:200])
    refused = await kitchen("DP-310 recalled? " + ", ".join(serials), thread="more")
    assert not refused.verdicts
    assert "up to 200" in refused.text


async def test_a_hidden_notice_gives_unknown_and_reveals_nothing(kitchen):
    await kitchen.add({"pump.md": notice(PUMP.split("\n\n")[1], front="id: SECRET-1\naccess: [managers]")})
    inside = await kitchen("DW-40 drain pump serial K10300 recalled?")
    outside = await kitchen("DW-40 drain pump serial K10900 recalled?", thread="other")
    assert inside.verdicts[0].result == "unknown"
    assert inside.text.replace("K10300", "K10900") == outside.text
    assert "SECRET" not in inside.model_dump_json()
    assert "DP-310" not in (await kitchen("DW-40 heater serial 77120 recalled?", thread="heater")).text
    assert (await kitchen("DW-40 serial 77120 recalled?", thread="whole")).verdicts[0].result == "unknown"


async def test_a_clear_verdict_admits_an_unreadable_file(kitchen):
    await kitchen.add({"broken.pdf": b"%PDF-1.4 not really"})
    assert "could not be read" in (await kitchen("DP-310 serial K10900 recalled?")).text


@pytest.mark.parametrize(
    ("asked", "arguments"),
    [
        ("DW-40 drain pump serial K10300 recalled?", {"part": "pump", "serials": ["K10300"]}),
        ("DW-40 drain pump serial K10300 recalled?", {"part": "WP-77", "serials": ["K10300"]}),
        ("DW-40 drain pump serial K10300 recalled?", {"part": "DP-310", "serials": ["K10401"]}),
        ("drain pump serial K10300 recalled?", {"part": "DP-320", "serials": ["K10300"]}),
    ],
)
async def test_the_tool_refuses_a_part_or_serial_that_the_question_does_not_give(asked, arguments, tmp_path):
    view = view_of({**SPECS, "pump.md": PUMP}, tmp_path)
    with pytest.raises(ToolError):
        await TOOL.call(Run(question(asked, view), view), arguments)


async def test_the_tool_does_not_clear_a_part_that_no_document_knows(tmp_path):
    view = view_of({**SPECS, "pump.md": PUMP}, tmp_path)
    run = Run(question("DP-999 serial K10900 recalled?", view), view)
    observation = await TOOL.call(run, {"part": "DP-310", "serials": ["K10900"]})
    assert [verdict.result for verdict in observation.verdicts] == ["unknown"]


def test_the_list_of_recalls_joins_amendments_and_narrows_to_a_product(tmp_path):
    files = {
        "a.md": notice("Serials K10200 to K10400 are recalled.", front="id: SB-7"),
        "b.md": notice("This amends SB-7. It now also covers serials K10401 to K10500.", "Bulletin 8"),
        "c.md": notice("Serials 24-001100 to 24-001900 are affected.", "Recall: control board CB-6"),
    }
    view = view_of({**SPECS, **files}, tmp_path)
    assert [(one.name, len(one.evidence)) for one in recalled(view)] == [
        ("drain pump DP-310", 2),
        ("control board CB-6", 1),
    ]
    assert [one.name for one in recalled(view, ["DW-60"])] == ["control board CB-6"]


def as_pdf(stream):
    canvas = Canvas(stream)
    lines = ["Field safety notice", "We are recalling drain pump DP-310 with serial numbers from K10200", "to K10400."]
    for index, line in enumerate(lines):
        canvas.setFont("Helvetica", 11 if index else 18)
        canvas.drawString(72, 720 - 14 * index - 14 * bool(index), line)
    canvas.save()


def as_docx(stream):
    document = docx.Document()
    document.add_heading("Service campaign: drain pump DP-310")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Serial from", "Serial to", "K10200", "K10400"], strict=True):
        cell.text = text
    document.save(stream)


def as_xlsx(stream):
    book = openpyxl.Workbook()
    for row in (["Open recalls"], [], ["Part no.", "First S/N", "Last S/N"], ["DP-310", "K10200", "K10400"]):
        book.active.append(row)
    book.save(stream)


@pytest.mark.parametrize(("name", "write"), [("n.pdf", as_pdf), ("n.docx", as_docx), ("n.xlsx", as_xlsx)])
def test_notices_are_read_from_office_files(name, write, tmp_path):
    write(stream := io.BytesIO())
    view = view_of({**SPECS, name: stream.getvalue()}, tmp_path)
    assert results("DW-40 drain pump K10300, K10401 recalled?", view) == ["affected", "not_affected"]
