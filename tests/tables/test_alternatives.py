"""What "or" and "not" reach, and what a follow-up keeps of doubts and choices. A fictional table."""

import csv
import random

import pytest

from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.report import describe
from engine.tables.select import find_sheet
from tests.support.tables import as_csv, offered, thread, told, view_of
from tests.support.talk import talking

HEADERS = ["Job", "Opened", "Tech", "Site", "Status", "Priority", "Cost", "Paid"]
CHOICES = (["Ada", "Ben", "Cy"], ["Leeds", "Hull", "York"], ["Open", "Closed", "Cancelled"], ["High", "Low"])
_chance = random.Random(0)
ROWS = [
    [f"J-{100 + n}", f"2025-0{1 + n % 8}-14", *map(_chance.choice, CHOICES), 11 * n, _chance.choice("YN")]
    for n in range(80)
]
JOBS = list(csv.DictReader(as_csv([HEADERS, *ROWS]).splitlines()))


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of({"jobs.csv": as_csv([HEADERS, *ROWS])}, tmp_path_factory.mktemp("jobs"))


def talk(view, said):
    return thread(view, *said.split(" / "))


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("how many jobs are open or unpaid or cancelled", lambda job: job["Status"] != "Closed" or job["Paid"] == "N"),
        ("how many jobs not in May or June", lambda job: job["Opened"][6] not in "56"),
        ("how many jobs are not in Leeds or Hull", lambda job: job["Site"] == "York"),
        ("how many jobs of Ada and of Ben", lambda job: job["Tech"] != "Cy"),
        ("how many jobs are neither open nor paid", lambda job: job["Status"] != "Open" and job["Paid"] == "N"),
    ],
)
def test_the_right_count_is_given_or_offered(view, question, holds):
    found = talk(view, question)
    assert sum(map(holds, JOBS)) in (offered(found, view).values() if found.status == "clarify" else [found.value])


@pytest.mark.parametrize(
    "said",
    [
        "what percent of jobs are cancelled or unpaid",
        "what percent of jobs cost under 100 or over 800",
        "how many jobs are cancelled or unpaid / only those in Leeds or high priority",
    ],
)
def test_an_or_that_no_query_can_hold_does_not_become_an_and(view, said):
    assert talk(view, said).value is None


def test_a_word_that_was_left_out_is_named_in_the_follow_ups_too(view):
    found = talk(view, "how many overnight jobs / Leave that out / by tech")
    assert not found.sure
    assert "I did not use “overnight”" in told(found)[1]


def test_a_doubt_of_the_inner_question_is_one_of_the_outer(view):
    assert not talk(view, "average cost of the tech with the most void jobs").sure


def test_a_follow_up_does_not_go_on_without_a_column_that_has_gone(view, tmp_path):
    last = talk(view, "total cost by tech").query
    narrower = view_of({"jobs.csv": as_csv([row[:2] + row[3:] for row in (HEADERS, *ROWS)])}, tmp_path)
    assert edit_query(last, "only Leeds", view)
    assert edit_query(last, "only Leeds", narrower) is None


def test_a_header_that_is_there_twice_is_two_columns(tmp_path):
    view = view_of({"jobs.csv": "Job,Cost,Cost,Tech\nJ-11,1,20,Ada\nJ-12,2,40,Ben\n"}, tmp_path)
    assert [column.header for column in find_sheet(talk(view, "how many jobs").query, view).measures] == [
        "Cost",
        "Cost 2",
    ]


def test_buttons_say_what_they_give_after_an_edit_and_no_declines_them(tmp_path):
    view = view_of({"vans.csv": "Van,Start odometer,End odometer\nV-11,50,500\nV-12,70,900\nV-13,9,90\n"}, tmp_path)
    asked = talk(view, "highest odometer / and the lowest?")
    assert asked.options
    for label, query in asked.query.choices.items():
        assert label in describe(query, find_sheet(query, view))
    assert edit_query(asked.query, "no", view) is None


def test_a_word_that_the_table_has_is_not_said_to_match_nothing(view):
    query = talk(view, "how many jobs").query.model_copy(update={"unused": ("cost",)})
    assert told(answer(query, view))[1].startswith("I cannot fit “cost” and the rest into one query on jobs.\nI gave")


async def test_a_figure_after_a_parts_price_is_of_that_part(tmp_path):
    files = {
        "prices.csv": "Part,Item,Price\nLB-120,Battery,90\nSQ-990,Blade,12\n",
        "stock.csv": "Part,Branch,Qty\nLB-120,Hull,15\nLB-120,York,2\nSQ-990,Hull,40\nSQ-990,York,7\n",
    }
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as say:
        await say.add(files)
        await say("price of LB-120")
        reply = await say("qty at hull")
    assert "15" in reply.lines[0].text and "LB-120" in reply.text, reply.text
