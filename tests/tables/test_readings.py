"""Questions that could be misread into a wrong figure: each is right, asked back, or gets none."""

import pytest

from engine.agent.tool import Run, ToolError
from engine.agent.tools.query import TOOL
from engine.answer.request import Request
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.support.library import make_library
from tests.support.tables import ask, offered, view_of

FILES = {
    "jobs.csv": """Job,Opened,Closed,Fitter,Client,Status,Hours,Parts cost,Labour cost,Paid,Fault
4401,2025-03-02,2025-03-06,Ada Roy,17,Closed,2,100,80,Y,Won't start
4402,2025-03-20,,Ada Roy,18,Open,5,,200,N,Leak
4403,2025-04-01,2025-04-03,Ben Roy,17,Closed,1,30,40,N,Leak
4404,2025-02-27,2025-03-08,Ben Ito,19,Closed,12,5,480,Y,Noise
4405,2025-06-09,,Ada Roy,17,Waiting for parts,3,0,120,N,Leak
""",
    "clients.csv": "Client ID,Name,Town,Credit\n17,Four Oaks,Hull,900\n18,Quayside,York,400\n19,Moorland,Hull,50\n",
    "purchases.csv": """PO,Order date,Vendor,Item,Qty,Unit price,Status
PO-500,2025-01-05,Partsco,Solder,10,2.5,Ordered
PO-501,2025-01-09,Partsco,Gloves,4,8,Received
PO-502,2025-02-01,Gilby,Solder,2,3.5,Received
""",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(FILES, tmp_path_factory.mktemp("readings"))


def read(question, view):
    return answer(interpret(Request(question), view).query, view)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("how many jobs were opened in march", 2),
        ("how many open jobs in march", 1),
        ("how many jobs closed in march", 2),
        ("how many jobs opened and closed in march", 1),
        ("how many jobs in february or june", 2),
        ("how many jobs were not opened in march", 3),
        ("how many jobs are open or paid", 3),
        ("how many jobs are neither open nor closed", 1),
        ("how many jobs took under 2 hours or over ten hours", 2),
        ("how many jobs are waiting on parts", 1),
        ("how many jobs had more hours than average", 2),
        ("how many jobs wont start", 1),
        ("how many jobs have parts over $500", 0),
        ("total of parts and labour", 1055),
        ("labour minus parts for ada", 300),
        ("how much does quayside owe", 200),
        ("average days to close a job", 5),
        ("average number of jobs per fitter", 5 / 3),
        ("how many fitters do we have", 3),
        ("how many fitters have no open jobs", 2),
        ("how many fitters have more than one job", 1),
        ("what share of hours did ada log", 1000 / 23),
        ("total hours for clients in hull", 18),
        ("how many jobs for four oaks", 3),
        ("total cost of purchases from partsco", 57),
        ("how much did we spend on solder", 32),
        ("average price of solder", 3),
        ("how much solder did we order", 12),
        ("how many POs haven't been received", 1),
    ],
)
async def test_the_figure_is_right(view, question, value):
    _, text, found = await ask(question, view)
    assert found == pytest.approx(value), text


@pytest.mark.parametrize(
    "question",
    [
        "sum of job numbers",
        "total credit for leak jobs",
        "how many jobs are on hold",
        "how many jobs are open or lost",
        "how many fitters have both leak and noise jobs",
        "total value of clients",
    ],
)
async def test_what_cannot_be_computed_gets_no_figure(view, question):
    route, text, value = await ask(question, view)
    assert (route, value) == ("not_found", None), text


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("total hours for ben", {"Fitter is Ben Ito": 12, "Fitter is Ben Roy": 1}),
        ("how many gloves were ordered", {"Any Status": 4, "Status is Ordered": 0}),
        ("total and average hours", {"Total Hours": 23, "Average Hours": 4.6}),
    ],
)
def test_close_readings_are_offered_and_each_button_gives_its_own(view, question, values):
    assert offered(read(question, view), view) == values


def test_a_limit_may_be_on_a_total_or_on_one_row(view):
    assert sorted(offered(read("how many fitters logged over 6 hours", view), view).values()) == [1, 2]


def test_readings_that_agree_are_not_asked_about(tmp_path):
    vans = "Van,Start odometer,End odometer\nV-11,500,500\nV-12,70,{}\n"
    assert read("highest odometer", view_of({"vans.csv": vans.format(90)}, tmp_path / "a")).value == 500
    assert read("highest odometer", view_of({"vans.csv": vans.format(900)}, tmp_path / "b")).status == "clarify"


def test_the_headline_says_what_was_computed(view):
    first = read("total cost of purchases from partsco", view).facts[0].lines[0]
    assert (first.style, first.text) == (
        "headline",
        "Total Qty × Unit price in purchases where Vendor is Partsco: 57.00",
    )


def test_a_figure_without_some_of_the_words_says_so_and_is_not_bold(view):
    chosen = edit_query(read("how many overnight jobs did ada do", view).query, "Leave that out", view)
    for found, word in (
        (answer(chosen, view), "overnight"),
        (read("boss is asking, how many jobs did ada do", view), "boss"),
    ):
        lines = found.facts[0].lines
        assert found.value == 3
        assert f"I did not use “{word}”" in lines[0].text
        assert all(line.style != "headline" for line in lines)


def test_a_join_cites_both_tables_and_needs_both(view, tmp_path):
    found = read("total hours for clients in hull", view)
    assert {e.document.file for e in found.cited} == {d.file for d in found.consulted} == {"jobs.csv", "clients.csv"}
    rules = {"corpus.toml": '[access]\n"**" = ["everyone"]\n"clients.csv" = ["boss"]\n'}
    without = View(make_library(FILES | rules, tmp_path), frozenset(["everyone"]))
    assert edit_query(found.query, "list them", without) is None


async def test_the_tool_joins_and_multiplies_but_sums_no_identifier(view):
    async def call(**arguments):
        return await TOOL.call(Run(Request(""), view), {"operation": "sum", **arguments})

    assert (await call(table="purchases", column="Qty * Unit price")).value == 64
    assert (
        await call(table="jobs", join=["clients"], column="Hours", where=[{"column": "Town", "value": "York"}])
    ).value == 5
    for column in ("Job", "Job + Hours"):
        with pytest.raises(ToolError):
            await call(table="jobs", column=column)
