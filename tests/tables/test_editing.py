"""Follow-ups edit the last query, on the sample's claims. The values are computed from the file."""

import csv

import pytest

from engine.answer.query import TableQuery
from engine.answer.request import Request
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.support.library import DEALER
from tests.support.tables import view_of

FILE = (DEALER / "data" / "warranty-claims.csv").read_text()
CLAIMS = list(csv.DictReader(FILE.splitlines()))
FILES = {"warranty-claims.csv": FILE, "stock.csv": (DEALER / "data" / "stock.csv").read_text()}


def costs(months="", **cells):
    rows = [row for row in CLAIMS if all(row[name] in wanted.split() for name, wanted in cells.items())]
    return [float(row["cost_usd"]) for row in rows if not months or row["date"][5:7] in months.split()]


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    products = "[products.T-7]\n[products.C-3]\n"
    return view_of(FILES | {"corpus.toml": products}, tmp_path_factory.mktemp("claims"))


def talk(view: View, first, *more):
    found = answer(interpret(Request(first), view).query, view)
    for words in more:
        stored = TableQuery.model_validate_json(found.query.model_dump_json())
        if (edited := edit_query(stored, words, view)) is None:
            return None
        found = answer(edited, view)
    return found


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("list rejected claims / what is their total cost?", 1908.69),
        ("how many claims did Riverside make? / how many were rejected?", 2),
        ("how many claims were opened in March / turned down?", len(costs("03", status="rejected"))),
        ("list rejected claims / total cost?", 1908.69),
        ("list rejected claims / how many is that", 7),
        ("how many claims did Riverside make / and Lakeview?", len(costs(dealer="Lakeview"))),
        ("how many claims did Riverside make / sorry, I meant lakeview", len(costs(dealer="Lakeview"))),
        ("how many claims on the t7 / what about the C-3", len(costs(product="C-3"))),
        ("total cost of approved claims in q2 / and q1?", sum(costs("01 02 03", status="approved"))),
        ("total cost of approved claims / in march", sum(costs("03", status="approved"))),
        ("total cost of rejected claims / and the average?", 1908.69 / 7),
        ("total cost of rejected claims / only riverside", sum(costs(status="rejected", dealer="Riverside"))),
        ("how many claims / excluding rejected", len(costs(status="approved pending"))),
        ("how many claims did riverside make / what percent were rejected", 200 / len(costs(dealer="Riverside"))),
        ("what percent of claims were rejected / and pending?", 100 * len(costs(status="pending")) / len(CLAIMS)),
        ("top 3 claims by cost / what do they add up to", sum(sorted(costs())[-3:])),
        ("list rejected claims / which of those cost the most", max(costs(status="rejected"))),
        ("list rejected claims / how many of them are over $300", sum(c > 300 for c in costs(status="rejected"))),
        ("list t7 claims / only approved / their total cost", sum(costs(product="T-7", status="approved"))),
    ],
)  # fmt: skip
def test_a_follow_up_keeps_what_it_followed(view, said, value):
    assert talk(view, *said.split(" / ")).value == pytest.approx(value)


@pytest.mark.parametrize("words", ["which claims are those?", "list them", "which ones", "show them"])
def test_the_rows_behind_a_figure_can_be_listed(view, words):
    found = talk(view, "total cost of approved claims in q2", words)
    assert found.route == "list"
    assert sum(line.style == "item" for line in found.facts[0].lines) == 16


def test_a_figure_can_be_split_into_groups(view):
    lines = [line.text for line in talk(view, "total cost of approved claims", "by dealer").facts[0].lines]
    assert f"Riverside: {sum(costs(status='approved', dealer='Riverside')):,.2f} USD" in lines


@pytest.mark.parametrize(
    "words",
    [
        "how many claims did Riverside make?",
        "total cost of approved claims",
        "how many dealers do we have",
        "how many of those do we have in stock",
        "what is the rear axle torque",
        "is it recalled?",
        "what did WC-7345 cost",
        "thanks",
    ],
)
def test_a_question_of_its_own_is_no_follow_up(view, words):
    assert talk(view, "list rejected claims", words) is None


def test_a_word_that_fits_nothing_is_named_and_gets_no_figure(view):
    found = talk(view, "list rejected claims", "what is their total weight")
    assert (found.status, found.value) == ("not_found", None)
    assert "“weight”" in found.facts[0].lines[0].text


def test_a_query_on_a_table_that_the_person_may_no_longer_read_is_forgotten(view, tmp_path):
    last = talk(view, "list rejected claims").query
    assert edit_query(last, "their total cost", view_of({"stock.csv": FILES["stock.csv"]}, tmp_path)) is None
