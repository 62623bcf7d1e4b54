"""Each way in which a wrong figure once reached the headline, on two small tables."""

import pytest

from tests.support.tables import ask, thread, view_of

FILES = {
    "wo_export.csv": """WO_NBR,Asset Tag,Logged,Due,Completed,Employee,Status,Fault,LBR_MINS,PRT_AMT,Warranty,Rating
W-101,A-11,2025-03-02,2025-03-05,2025-03-04,Will,Closed,Leak,120,100.50,Y,5
W-102,A-11,2025-03-20,2025-03-22,2025-03-25,Will,Closed,Leak,30,20.00,N,4
W-103,A-12,2025-04-01,2025-04-09,2025-04-01,May Tan,Closed,Noise,90,300.00,N,1
W-104,A-11,2025-05-07,2025-05-09,,Will,Open,Noise,60,9.50,Y,
W-105,A-13,2025-11-09,2025-11-20,,May Tan,Open,Leak,,70.00,N,
""",
    "assets.csv": """Asset Tag,Device,Dept,Make,Floor,Purchase Cost,Install Yr,Cover Type
A-11,Pump,IT,Marlin,2,900,2012,Full
A-12,Pump,HR,Orvik,2,400,2019,None
A-13,Boiler,HR,Marlin,3,700,2015,None
A-14,Pump,IT,Orvik,1,500,2021,None
""",
    "spares.csv": "Part No,Description,QOH,Min Qty,Unit Price\nS-1,Seal,10,2,3.00\nS-2,Valve,1,4,50.00\n",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(FILES, tmp_path_factory.mktemp("proof"))


@pytest.mark.parametrize(
    ("said", "value"),
    [
        # What is counted.
        ("how many work orders were raised on pumps", 4),
        ("how many pumps have had a leak", 1),
        ("how many other employees are there besides Will", 1),
        ("how many floors have pumps", 2),
        ("how many one star ratings", 1),
        ("how many assets have cover", 1),
        # A small word may be a name, and a synonym of a header is no value.
        ("how many work orders did will do", 3),
        ("how many work orders did May do", 2),
        ("how many assets does IT have", 2),
        ("how many work orders took more than 1 hour", 2),
        ("how many work orders were opened in march", 2),
        # What a negation belongs to.
        ("how many work orders without warranty for will", 1),
        ("how many assets have never had a leak", 2),
        ("how many pumps have no work orders", 1),
        ("how many assets have fewer than 2 work orders", 3),
        # Which amount.
        ("what is our spares stock worth", 80),
        ("total labor hours for leaks", 2.5),
        ("total parts amount for A-11", 130),
        ("how many work orders took at least a day", 2),
        ("how many work orders ran to 90 lbr-mins or more", 2),
        # Dates.
        ("how many assets were installed in 2015 or later", 3),
        ("how many assets were installed in 2015 or earlier", 2),
        ("of the leak work orders, what percent were under warranty", 100 / 3),
        ("how many work orders were completed late", 1),
        ("what percent of leak work orders were completed on time", 100 / 3),
        ("how many work orders in the last quarter of 2025", 1),
        ("how many assets were installed before 2016", 2),
        # Ranks and differences.
        ("which employee has the worst rating", 1),
        ("average parts amount of the employee with the most work orders", 130 / 3),
        ("how many more leak work orders than noise", 1),
        ("how many employees have more than 1 leak work orders", 1),
        # Follow-ups.
        ("I'd like a count of leak work orders / include noise too", 5),
        ("how many leak work orders / what percent is that", 60),
        ("how many work orders in march / and april too", 3),
        ("how many work orders over 100 minutes / what about under 70 minutes", 2),
        ("which fault is most common / and the least common?", 2),
        ("how many leak work orders / leave out the open ones", 2),
        ("how many leak work orders on boilers / and across all devices?", 3),
        ("how many assets are in HR / how many work orders have they had", 2),
        ("how many work orders did will do / how many closed", 2),
    ],
)
def test_the_figure_is_right(view, said, value):
    found = thread(view, *said.split(" / "))
    assert found.value == pytest.approx(value), found.facts[0].lines[0].text


@pytest.mark.parametrize(
    "question",
    [
        "how many drives do we have in stock",
        "how many work orders are due",
        "ratio of leak work orders to noise",
        "how many work orders weren't closed by May Tan",
        "average rating of the device with the fewest overnight work orders",
    ],
)
async def test_what_is_not_proved_gets_no_figure(view, question):
    route, text, value = await ask(question, view)
    assert value is None, text
    assert route in ("not_found", "clarify")


async def test_a_chain_heads_only_the_cell_that_was_asked_for(view):
    _, text, _ = await ask("what was the purchase cost of the asset on W-103", view)
    assert "A-12, Purchase Cost: 400" in text
    assert "W-103, PRT AMT" not in text


def test_a_refusal_lasts_through_its_follow_ups(view):
    found = thread(view, "how many overnight work orders", "and in march?")
    assert (found.status, found.query.unused) == ("not_found", ("overnight",))


def test_a_group_that_is_a_key_comes_with_its_own_row(view):
    lines = thread(view, "which asset has the most work orders").facts[0].lines
    assert lines[1].text.startswith("A-11: 3 — Device: Pump")
