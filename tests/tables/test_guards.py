"""The checks that keep a guess out of bold, each on the sort of export that calls for it. Fictional tables."""

import pytest

from engine.answer.request import Request
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.support.tables import as_csv, ask, told, view_of
from tests.support.talk import talking

TYPED = ["Work order for the air con", "Parts for the left side", "air con blowing hot again"]
LOG = [["id", "Opened", "Asset", "Title", "Customer", "Status", "Bay", "Rework", "laborTotal", "partsTotal"]]
for n in range(40):
    LOG.append([f"W-{100 + n}", f"2025-0{1 + n % 4}-09", "ABCD"[n % 4], f"{TYPED[n % 3]} no {n}"])
    LOG[-1] += [f"C-{n % 5}" * (n > 3), ["Rejected", "Paid", "Partly paid"][n % 3], 10 + n % 3 * (n > 9)]
    LOG[-1] += [int(n < 8), f"{10 * n}.00", "5.00"]
LINES = [[f"SO-{100 + n // 3}", 1 + n % 3, 1.5 + n // 3, 10 + n] for n in range(36)]
FILES = {
    "log": {"crane_work_orders.csv": as_csv(LOG)},
    "claims": {
        "claims.csv": "Ref,Purpose,Door Type,Motor Type,Value\n"
        "K-11,Claim,Slide,Belt,5\nK-12,Complaint,Swing,Belt,7\nK-13,Claim,Fold,Belt,9\nK-14,Claim,Fold,Gear,1\n"
    },
    "stores": {
        "stock.csv": "Part,Kind,On hand,UOM,Price\nH-11,Hose,30,FT,2\nH-12,Hose,4,EA,9\nS-11,Seal,5,EA,1\n",
        "menus.csv": "Kind,Colour,Maker\nHose,Red,Arvo\nSeal,Blue,\nBelt,,\n",
    },
    "phones": {"repairs.csv": "Job,Colour,Part1,Qty1,Part2,Qty2\nJ-11,Red,P-1,2,P-2,1\nJ-12,Red,P-2,2,,\n"},
    "plant": {
        "assets.csv": "Asset No,Maker,Size,Asset Name,Made,Retired\nA-11,Arvo,500,MS 500 A,2020-01-05,2024-03-01\n"
        "A-12,Arvo,500,KL 7,2024-01-05,\nA-13,Belko,900,KL 9,2021-01-05,2024-06-01\n",
        "work_orders.csv": "Asset No,Day\nA-13,2024-01-09\nA-13,2024-02-09\nA-13,2024-03-09\nA-11,2024-02-01\n",
    },
    "joined": {"workorders.csv": "State,Ticket\nOrder cancelled,71\nDone,8/9\nDone,905\n"},
    "meters": {"fuel.csv": as_csv([["Start Odometer", "End Odometer"], *([0, 70 * n] for n in range(40))])},
    "lines": {"parts_used.csv": as_csv([["Order No", "Segment No", "Order Hours", "Revenue"], *LINES])},
    "warranty": {
        "repairs.csv": "VIN,FUEL,LABOR_CODE,EXTRA_PART_QTY,REPORTING_COST,LBRCOST\n"
        "V-11,Diesel,X-10,0,90,30\nV-12,Diesel,X-10,0,70,10\nV-13,Petrol,X-20,1,50,20\n"
    },
    "coded": {"repairs.csv": "VIN,Labor Code,Cost\nV-11,X-10,90\nV-12,X-10,70\n"},
    "cards": {
        "vehicle_card_van.csv": "WO No,Mileage\nW-11,500\nW-12,700\n",
        "vehicle_card_lorry.csv": "WO No,Mileage\nW-13,900\nW-14,950\n",
    },
    "vans": {
        "work_data.csv": "Serial Number,Make,Reason,Year\nV-11,Arvo,Dent,2016\nV-11,Arvo,Rust,2016\n"
        "V-12,Arvo,Dent,2017\nV-13,Belko,Rust,2017\nV-13,Belko,Dent,2017\n"
    },
    "seals": {"used.csv": "Job,Part,Qty\nJ-11,O-RING,4\nJ-12,ORING,1\nJ-13,HOSE,2\n"},
    "numbered": {"jobs.csv": "Job,Bay\n1,2\n2,3\n3,2\n"},
    "listed": {"inventory.csv": "Part Name,Vendor,Qty\nBumper,Arvo,\nBumper,Arvo,\nHood,Arvo,\nDash,Belko,\n"},
}


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    views = {name: view_of(files, tmp_path_factory.mktemp(name)) for name, files in FILES.items()}

    def talk(table, said):
        (first, *more), view = said.split(" / "), views[table]
        found = (reading := interpret(Request(first), view)) and answer(reading.query, view)
        for words in more:
            found = answer(edit_query(found.query, words, view), view)
        return found

    return talk


@pytest.mark.parametrize(
    ("table", "said", "value"),
    [
        # Short free text takes no word from the table's name or its headers.
        ("log", "how many work orders have no customer", 4),
        ("log", "labor plus parts in january", 1850),
        ("log", "how many dollars in parts", 200),
        ("log", "total cost", 8000),
        ("log", "how many with labor over 370 / add up their labor", 770),
        ("log", "how many air con jobs / Look in Title", 27),
        # Numbers that say yes or no, or that name a place, are no amounts.
        ("log", "how many were rework / what did they cost", 320),
        ("log", "rework % for asset A", 20),
        ("log", "how many bays", 3),
        ("numbered", "how many jobs in bay 2", 2),
        ("log", "which bay has the most jobs", 20),
        ("log", "how many customers came more than once", 5),
        ("log", "how many jobs are paid", 13),
        ("phones", "how many red", 2),
        ("lines", "total revenue", 990),
        ("lines", "total hours for all rows", 252),
        ("vans", "how many dents", 3),
        ("warranty", "how many diesels", 2),
        ("warranty", "avg labor cost", 20),
        ("warranty", "avg lbrcost", 20),
        ("cards", "highest mileage", 950),
        ("cards", "highest mileage on the van", 700),
        ("vans", "how many repairs on arvos", 3),
        ("joined", "how many work orders", 3),
        ("claims", "how many claims", 4),
        ("plant", "how many assets are size 500", 2),
        ("plant", "how many assets are retired / in 2024?", 2),
        ("plant", "which asset has the most work orders", 3),
        ("stores", "how many seals", 5),
        ("stores", "how many kinds", 2),
        ("listed", "how many different part names / how many are from belko", 1),
    ],
)
def test_a_proved_figure_is_bold(talk, table, said, value):
    found = talk(table, said)
    assert (found.value, found.sure, found.facts[0].lines[0].style) == (value, True, "headline"), told(found)


@pytest.mark.parametrize(
    ("table", "question", "values"),
    [
        ("claims", "how many different types", {3, 2}),
        ("meters", "highest odometer", {0, 2730}),
        ("vans", "how many arvos", {2, 3}),
        ("vans", "how many machines have we worked on", {3, 5}),
        ("lines", "how many segments", {3, 36}),
        ("log", "how many cranes", {4, 40}),
        ("log", "how many jobs over 302", {9, 10}),
        ("listed", "how many parts from arvo", {2, 3}),
    ],
)
def test_a_word_with_two_readings_is_asked_about(talk, table, question, values):
    assert {talk(table, f"{question} / {label}").value for label in talk(table, question).options} >= values


@pytest.mark.parametrize(
    "said", ["how many jobs were denied", "how many rejceted jobs", "list denied jobs / how many?"]
)
def test_a_value_found_by_meaning_or_spelling_is_named_and_not_bold(talk, said):
    found = talk("log", said)
    assert (found.value, found.sure) == (14, False)
    assert "for a value of Status" in found.facts[0].lines[0].text
    assert all(line.style != "headline" for line in found.facts[0].lines)


def test_a_value_is_found_with_and_without_its_hyphen(talk):
    assert talk("seals", "how many o-rings did we use").value == 5


def test_a_doubt_ends_with_its_filter(talk):
    assert talk("log", "how many jobs were denied / and paid?").sure


def test_other_values_with_the_word_are_named(talk):
    assert "Not taken for Paid: Partly paid" in told(talk("log", "how many jobs are paid"))[1]


@pytest.mark.parametrize(
    ("table", "question", "why"),
    [
        ("stores", "how many hoses in stock", "differ in UOM: EA, FT"),
        ("listed", "how many bumpers in stock", "“stock”"),
        ("plant", "how many assets over size 500", "I did not compute"),
        ("plant", "which maker gets the most calls", "“calls”"),
        ("joined", "sum of ticket", "“ticket”"),
        ("lines", "total hours", "repeats on the rows of one Order No"),
        ("coded", "avg labor cost", "“labor”"),
        ("plant", "how many open work orders", "“open”"),
        ("log", "how many assets still in service", "“service”"),
        ("log", "total labour hours", "“hours”"),
    ],
)
def test_what_the_table_does_not_tell_gets_no_figure(talk, table, question, why):
    status, text, value = told(talk(table, question))
    assert (status, value) == ("not_found", None)
    assert why in text


def test_rows_are_not_simply_taken_for_machines_nor_a_model_year_for_a_date(talk):
    assert talk("cards", "how many vehicles").value is None
    assert not talk("vans", "how many dents last year").sure


@pytest.mark.parametrize(
    "question", ["which button gets me into system settings", "cant get an sp721 anywhere, what can i use instead"]
)
async def test_a_question_for_one_thing_in_a_manual_gets_no_list(tmp_path, question):
    keys = "| Button | Settings |\n|-|-|\n| Shift | System |\n| Menu | Display |\n"
    manual = f"---\nproducts: [LP-20]\n---\n# LP-20\n\nUse indoors. The fuse is SP721.\n\n## Keys\n\n{keys}"
    assert (await ask(question, view_of({"lp20.md": manual}, tmp_path)))[0] is None


async def test_they_are_the_rows_counted_and_not_a_model_that_the_first_few_share(tmp_path):
    rows = [["Make", "Model", "Cost"], *[["Arvo", "F450", 10]] * 5, ["Arvo", "Van", 7], ["Belko", "F450", 100]]
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add({"fleet.csv": as_csv(rows)})
        await talk("how many arvos")
        assert (await talk("what did they cost in total")).value == 57


async def test_a_value_that_many_records_hold_is_not_answered_with_one_of_them(tmp_path):
    rows = [["Job", "Model", "Level"], *([f"J-{100 + n}", "SM-X41B/DS", f"L{1 + n % 2}"] for n in range(12))]
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add({"repairs.csv": as_csv(rows)})
        assert (await talk("how many Q956B")).status == "not_found"
        assert "6 rows in repairs where Level is L2" in (await talk("L2 only")).text


async def test_a_refused_total_gives_way_neither_to_a_guess_nor_to_one_record(tmp_path):
    complaints = [[line[0], f"{line[3]} hour service"] for line in LINES]
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add(
            {
                "parts_used.csv": as_csv([["Order No", "Segment No", "Actual Hours", "Revenue"], *LINES]),
                "calls.csv": as_csv([["Order No", "Complaint"], *complaints]),
            }
        )
        assert "repeats on the rows of one Order No" in (await talk("hours on SO-101")).text
