"""Whole lists, pooled rates, awkward cells, access, and the `query` tool."""

import datetime

import pytest

from engine.agent.tool import Run, ToolError
from engine.agent.tools.query import TOOL
from engine.answer.query import QueryError
from engine.answer.request import Request
from engine.tables.periods import stretches
from tests.support.tables import as_csv, ask, view_of

ORDERS = "order_id,branch,status,cost\nA-101,Quay,open,10\nA-102,Quay,shut,20\nA-103,Moor,open,40\n"


async def call(view, **arguments):
    return await TOOL.call(Run(Request(""), view), arguments)


async def test_all_31_rows_are_listed_with_the_count(tmp_path):
    rows = "".join(f"| F{n:02} | Fault {n} |\n" for n in range(31))
    view = view_of({"codes.md": f"# Error codes\n\n| Code | Meaning |\n|-|-|\n{rows}"}, tmp_path)
    route, text, _ = await ask("List all error codes", view)
    assert route == "list"
    assert text.startswith("31 rows")
    assert all(f"F{n:02} " in text for n in range(31))


@pytest.mark.parametrize("question", ["whats the defect rate", "average defect rate", "defects per tested"])
async def test_a_rate_is_pooled_and_the_blank_is_named(tmp_path, question):
    lots = [[f"L-{n}", 10 + 5 * n, n % 7, round(100 * (n % 7) / (10 + 5 * n), 1)] for n in range(200)]
    lots[55][2:] = ["", ""]
    view = view_of({"lots.csv": as_csv([["lot", "tested", "defects", "defect rate (%)"], *lots])}, tmp_path)
    _, text, value = await ask(question, view)
    del lots[55]
    assert value == pytest.approx(100 * sum(lot[2] for lot in lots) / sum(lot[1] for lot in lots))
    assert "L-55 (blank)" in text


async def test_total_rows_and_unreadable_cells_are_left_out_and_named(tmp_path):
    table = "|Tool|Cost|\n|-|-|\n|Vice|$1,200|\n|Saw|$30.50|\n|File|$4|\n|Awl|ask|\n|Total|$1,234.50|"
    _, text, value = await ask("total cost of the tools", view_of({"tools.md": f"# Tools\n\n{table}"}, tmp_path))
    assert value == 1234.5
    assert "Awl (“ask”)" in text
    assert "1 total row" in text


async def test_dates_that_read_two_ways_are_not_guessed(tmp_path):
    view = view_of({"orders.csv": "order_id,date\nA-1,01/02/2025\nA-2,03/02/2025\n"}, tmp_path)
    route, text, value = await ask("how many orders in february 2025", view)
    assert (route, value) == ("not_found", None)
    assert "two ways" in text


async def test_files_that_continue_each_other_are_one_table(tmp_path):
    view = view_of({"orders-a.csv": ORDERS, "orders-b.csv": ORDERS.replace("A-", "B-")}, tmp_path)
    assert (await ask("total cost of open orders", view))[2] == 100


async def test_an_unknown_word_gets_did_you_mean_and_no_figure(tmp_path):
    route, text, value = await ask("how many orders from quarry", view_of({"orders.csv": ORDERS}, tmp_path))
    assert (route, value) == ("not_found", None)
    assert "Did you mean Quay?" in text


async def test_a_hidden_table_is_not_answered_from_another(tmp_path):
    rules = '[access]\n"**" = ["everyone"]\n"refunds.csv" = ["boss"]\n'
    files = {"orders.csv": ORDERS, "corpus.toml": rules}
    refunds = {"refunds.csv": "refund_id,branch\nR-1,Quay\nR-2,Moor\nR-3,Moor\n"}
    question = "how many refunds from quay"
    hidden = await ask(question, view_of(files | refunds, tmp_path / "a"))
    assert hidden[0] == "not_found"
    assert hidden == await ask(question, view_of(files, tmp_path / "b"))
    assert (await ask(question, view_of(files | refunds, tmp_path / "c", "boss")))[2] == 1


async def test_the_tool_names_what_is_valid(tmp_path):
    view = view_of({"orders.csv": ORDERS}, tmp_path)
    with pytest.raises(ToolError, match=r"orders \(order_id, branch, status, cost\)"):
        await call(view, table="sales")
    with pytest.raises(ToolError, match="Did you mean 'cost'"):
        await call(view, table="orders", operation="sum", column="costs")
    with pytest.raises(ToolError, match="columns of numbers are: cost"):
        await call(view, table="orders", operation="sum", column="branch")


async def test_the_tool_never_counts_an_unknown_identifier_as_zero(tmp_path):
    where = [{"column": "order_id", "value": "A-999"}]
    seen = await call(view_of({"orders.csv": ORDERS}, tmp_path), table="orders", operation="count", where=where)
    assert (seen.value, seen.facts) == (None, ())


async def test_the_tool_cuts_a_long_result_and_says_so(tmp_path):
    view = view_of({"bins.csv": as_csv([["bin", "note"], *([f"B-{n}", "word " * 40] for n in range(500))])}, tmp_path)
    text = (await call(view, table="bins")).text
    assert len(text) < 2000
    assert "of 500 are shown" in text


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last month", "2025-12-01", "2025-12-31"),
        ("in q4 last year", "2025-10-01", "2025-12-31"),
        ("after feb 2024", "2024-03-01", "None"),
        ("before 3rd of march 2024", "None", "2024-03-02"),
        ("from nov to feb 2025", "2024-11-01", "2025-02-28"),
        ("the past 10 days", "2026-01-05", "2026-01-15"),
    ],
)
def test_periods(text, first, last):
    (stretch,) = stretches(text)
    assert tuple(map(str, stretch.bounds(datetime.date(2026, 1, 15), lambda month: 2025))) == (first, last)


@pytest.mark.parametrize("text", ["on 01/02/2025", "31 feb 2025"])
def test_unclear_periods_are_refused(text):
    with pytest.raises(QueryError):
        next(stretches(text)).bounds(datetime.date(2026, 1, 15), lambda month: 2025)
