"""Each word takes the part that its place in the question gives it, or there is no figure. Fictional tables."""

import pytest

from engine.answer.request import Request
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.support.tables import ask, view_of
from tests.support.talk import talking

FILES = {
    "visits.csv": """\
Visit,Copier,Date Opened,Promised By,Date Out,Tech,Status,Response mins,Target mins,Total,Paid,SLA Met
V-11,CP-1,2025-03-02,2025-03-05,2025-03-04,Ada,Closed,30,60,100,Y,Y
V-12,CP-1,2025-03-20,2025-03-22,2025-04-01,Ada,Closed,90,60,20,N,N
V-13,CP-2,2025-03-25,2025-04-09,,Ada,Open,60,60,0,N,Y
V-14,CP-3,2025-04-07,2025-04-09,2025-04-08,Ben,Closed,200,120,300,Y,N
V-15,CP-3,2025-04-09,2025-04-20,,Ben,No access,10,120,70,N,N
""",
    "copiers.csv": "Copier,Account,Print Type,Capacity\nCP-1,A-71,Mono,500\nCP-2,A-72,Colour,250\nCP-3,A-73,Mono,90\n",
    "accounts.csv": "Account,Region,Account Manager\nA-71,North,Ulla\nA-72,North,Piers\nA-73,South,Piers\n",
    "spares.csv": """Part No,Description,Bin,Qty on hand,Unit cost
S-1,Capacitor,Main,10,3
S-1,Capacitor,Van,0,3
S-2,Roller,Main,4,50
S-2,Roller,Van,8,50
""",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(FILES, tmp_path_factory.mktemp("roles"))


@pytest.mark.parametrize(
    ("said", "value"),
    [
        # A table that is two steps away.
        ("how many visits were for accounts in the North region", 3),
        ("which account manager has the most visits", 3),
        # A verb is no status, and a flag is not just any money.
        ("how many visits did Ada open in March", 3),
        ("total paid", 400),
        ("how much is still to be paid", 90),
        ("which tech has been paid the most", 300),
        ("how many visits were not done by Ada", 2),
        ("how many times could we not get access", 1),
        ("how many visits where paid is no", 3),
        ("how often did Ada visit CP-1", 2),
        # A target may be a flag, a date or a time.
        ("how many visits missed the SLA", 3),
        ("how many visits didn't meet the SLA", 3),
        ("how many visits missed the promised date", 1),
        ("how many visits breached the target", 2),
        ("how many visits hit the target", 3),
        # Which date.
        ("how many visits have been open more than 30 days", 1),
        ("average days between date opened and date out", 5),
        ("how many visits went out in April", 2),
        ("how many visits last April", 2),
        # What is counted or ranked.
        ("which copier has printed the highest capacity", 500),
        ("how many capacitors do we have", 10),
        ("how many bins are out of capacitors", 1),
        ("how many parts have more than 11 in total", 1),
        ("which bin holds the most stock", 14),
        ("top 1 techs by total", 370),
        # Follow-ups.
        ("top 1 techs by total / make it 2", 370),
        ("how many visits did Ada do / and overall?", 5),
        ("how many visits are open / plus the closed ones", 4),
        ("which tech has the most visits / what about by response mins", 210),
        ("how many rollers do we have / what's that worth", 600),
    ],
)
def test_the_figure_is_right(view, said, value):
    first, *more = said.split(" / ")
    found = answer(interpret(Request(first, table_chance=1), view).query, view)
    for words in more:
        found = answer(edit_query(found.query, words, view), view)
    assert found.value == pytest.approx(value), found.facts[0].lines[0].text


@pytest.mark.parametrize(
    "question",
    [
        "how many visits are still here",
        "how many of those visits were paid",
        "total for Ada minus total for Ben",
        "how many visits cost more than V-11",
        "how many visits for Ada in March and Ben in April",
        "how many rollers did we use",
        "which copier is heaviest",
    ],
)
async def test_what_is_not_proved_gets_no_figure(view, question):
    route, text, value = await ask(question, view)
    assert (route, value) == ("not_found", None), text


async def test_a_rate_of_two_columns_is_not_divided_by_guess(tmp_path):
    jobs = "Job,Site,Labor hours,Billed USD\nJ-11,Quay,1,110\nJ-12,Quay,2,200\nJ-13,Moor,1,90\n"
    view = view_of({"jobs.csv": jobs}, tmp_path)
    assert (await ask("what hourly labor rate does Quay pay", view))[2] is None


async def test_a_table_amid_prose_gives_no_count_that_was_not_asked_for(tmp_path):
    table = "| Code | Reverse parameters |\n|-|-|\n| 1 | Disable |\n| 2 | Enable |\n| 3 | Disable |\n"
    view = view_of({"drive.md": f"# Drive\n\n## Reverse run\n\n{table}"}, tmp_path)
    assert (await ask("which reverse parameters are there for the drive", view))[0] != "calculate"


@pytest.mark.parametrize(
    "question", ["Ada response mins, typical, at the northern sort of place", "Ben overnight tally"]
)
async def test_one_record_does_not_stand_in_for_a_figure(tmp_path, question):
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add(FILES)
        reply = await talk(question)
    assert (reply.status, reply.route) == ("not_found", "calculate"), reply.text
