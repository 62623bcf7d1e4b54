"""What real exports hold: years beside dates, headers that share words, signed amounts and blanks. Fictional tables."""

import pytest

from engine.answer.request import Request
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import asked_figure, interpret
from tests.support.tables import as_csv, ask, offered, told, view_of
from tests.support.talk import talking

FLEET = """\
UnitID,Year,Make,Description,Dept,InServiceDate,InServiceCost,Replacement Year,Insured
U-11,2008,Arvo,Van,Parks,2009-01-05,100,2015,Y
U-12,2008,Arvo,Van,Roads,2008-06-01,200,2018,N
U-13,2011,Belko,"Winch, left hand",Roads,2011-03-01,400,0,
U-14,1999,Belko,Van,Roads,,800,2012,Y
"""
SPACERS = [f"Note {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
FUEL = [["Slip No", "Posted Date", "Slip Date", "Vehicle ID", "Asset Type", "Start Odometer", *SPACERS]]
FUEL[0] += ["End Odometer", "Distance Driven", "Total Fuel Cost", "Total Non-Fuel Cost", "Discount"]
FUEL += [
    [f"S-{10 + n}", "2025-04-01", f"2025-0{3 + n % 2}-01", f"V-{n % 3 if n else 9}", "Vehicle" if n else "Plant", 7 * n]
    + [""] * len(SPACERS)
    + [9 * n, 10, 5, 1, -0.5 * (n < 3)]
    for n in range(12)
]


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    files = {"fleet": FLEET, "fuel": as_csv(FUEL)}
    return {name: view_of({f"{name}.csv": text}, tmp_path_factory.mktemp(name)) for name, text in files.items()}


def read(question, view):
    return answer(interpret(Request(question, table_chance=1), view).query, view)


@pytest.mark.parametrize(
    ("table", "question", "value"),
    [
        ("fleet", "total in service cost", 1500),
        ("fleet", "how many with replacement year before 2016", 2),
        ("fleet", "how many went into service in 2008", 1),
        ("fleet", "how many depts have a van", 2),
        ("fleet", "how many units outside parks", 3),
        ("fuel", "total fuel cost", 60),
        ("fuel", "total non-fuel cost", 12),
        ("fuel", "how many slips in march", 6),
        ("fuel", "how many different vehicles", 4),
        ("fuel", "how many slips had a discount", 3),
        ("fuel", "how many miles in march", 60),
    ],
)
def test_the_figure_is_right(views, table, question, value):
    found = read(question, views[table])
    assert found.value == value, told(found)


@pytest.mark.parametrize(
    ("table", "question", "values"),
    [
        ("fleet", "how many 2008 arvos", {"InServiceDate is from 2008-01-01 to 2008-12-31": 1, "Year is 2008": 2}),
        (
            "fleet",
            "how many are 2009 or newer",
            {"InServiceDate is on or after 2009-01-01": 2},
        ),
        ("fuel", "highest odometer", {"Highest Start Odometer": 77, "Highest End Odometer": 99}),
    ],
)
def test_columns_that_fit_alike_are_offered(views, table, question, values):
    view = views[table]
    assert offered(read(question, view), view).items() >= values.items()


def test_what_is_left_is_no_word_of_a_description(views):
    assert read("how many arvos are left", views["fleet"]).status == "not_found"


def test_a_blank_is_neither_yes_nor_no(views):
    _, text, value = told(read("what percent are insured", views["fleet"]))
    assert value == pytest.approx(200 / 3)
    assert "Left out: 1 row with no readable Insured: U-13 (blank)" in text
    assert "U-13 (blank)" in told(read("how many are not insured", views["fleet"]))[1]


def test_in_a_column_of_ticks_a_blank_is_a_no(tmp_path):
    view = view_of({"fleet.csv": FLEET.replace(",N\n", ",\n")}, tmp_path)
    _, text, value = told(read("what percent are insured", view))
    assert value == 50
    assert "Left out" not in text


def test_a_share_says_how_many_blanks_its_whole_includes(views):
    _, text, value = told(read("what percent went into service in 2008", views["fleet"]))
    assert value == 25
    assert "The whole includes 1 row with no InServiceDate" in text


@pytest.mark.parametrize("words", ["show me", "show", "list please", "let me see", "can I see them", "details please"])
async def test_asking_to_see_after_a_count_lists_its_rows(tmp_path, words):
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add({"fleet.csv": FLEET})
        await talk("how many vans does Roads have")
        reply = await talk(words)
    assert reply.route == "list", reply.text
    assert [unit in reply.text for unit in ("U-11", "U-12", "U-14")] == [False, True, True]


@pytest.mark.parametrize("question", ["who stocks the seal for the LP-20", "who stocks SE-21"])
@pytest.mark.parametrize(("header", "says"), [("Bin", "SE-21, On hand: 7"), ("Supplier", "SE-21, Supplier: Quay")])
async def test_who_stocks_a_part_is_its_supplier_or_else_the_shop(tmp_path, question, header, says):
    files = {
        "lp20.md": "---\nproducts: [LP-20]\n---\n# LP-20\n\nThe seal is SE-21.",
        "stock.csv": f"Part,Item,On hand,{header}\nSE-21,Seal,7,Quay\nSE-31,Seal,2,Moor\n",
    }
    assert says in (await ask(question, view_of(files, tmp_path)))[1]


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """Forty repairs, each with a paragraph of notes and with its kind both typed freehand and picked from a list."""
    rows = [["id", "Typed as", "Category", "Brand", "Age", "Status", "Barrier", "Event date", "Notes"]]
    for n in range(40):
        typed = "Acme kettle" if n < 2 else "lamp" if n == 39 else f"thing {'x' * n}"
        notes = f"Visit {n}: the cost of a common lamp or kettle came up, and so did the {'fuse' if n < 5 else 'cord'}."
        kind, brand, status = (
            "Kettle" if n < 30 else "Lamp",
            "Zed" if n % 2 else "Acme",
            "Fixed" if n % 4 else "Repairable",
        )
        rows.append(
            [f"R-{100 + n}", typed, kind, brand, n % 10, status, "Worn" * (n < 3), f"2020-01-0{n % 5 + 1}", notes]
        )
    return view_of({"repairs.csv": as_csv(rows)}, tmp_path_factory.mktemp("clinic"))


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("how many lamps", 10),
        ("how many acme kettles", 15),
        ("how many lamps or kettles", 40),
        ("most common category", 30),
        ("how many repairs in january 2020", 40),
        ("how many over 5 years old", 16),
        ("how many event dates", 5),
        ("top barrier", 3),
        ("total cost of repairs", None),
        ("busiest event date", None),
    ],
)
def test_free_text_does_not_take_a_word_from_the_column_that_it_names(clinic, question, value):
    found = read(question, clinic)
    assert found.value == value, told(found)


def test_a_word_is_looked_for_in_sentences_only_on_request(clinic):
    asked = read("how many repairs mention a fuse", clinic)
    assert (asked.value, asked.options) == (None, ("Look in Notes", "Leave that out"))
    _, text, value = told(answer(edit_query(asked.query, "Look in Notes", clinic), clinic))
    assert (value, text.splitlines()[0]) == (5, "Number of rows in repairs where Notes contains fuse: 5")


SHOP = {
    "parts.csv": "part,description,price_usd\nWP-61,Wash pump,412.55\nBH-45,Booster heater,128.35\nDG-18,Gasket,9\n",
    "stock.csv": "part,shelf,on_hand\nWP-61,A1,16\nBH-45,B2,3\nDG-18,C3,7\n",
    "orders.csv": "order_no,customer,part,status\nSO-81,Elm,WP-61,open\nSO-82,Oak,WP-61,shipped\n"
    "SO-83,Elm,BH-45,open\n",
    "claims.csv": "claim_id,model,part,status,cost_usd,fault,labor_hours\nCL-51,HT-60,BH-45,paid,200,Oil leak,1\n"
    "CL-52,HT-60,BH-45,denied,300,No heat,2\nCL-53,UC-45,WP-61,paid,50,Oil leak,1\n",
    "care.md": "# Care\n\nThe HT-60 holds 2 litres of oil. Labor time for a new gasket is 1 hour.\n",
    "ht.md": "---\nproducts: [HT-60]\n---\n# HT-60\n\nThe wash pump is WP-61. The booster heater is BH-45.\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return view_of(SHOP, tmp_path_factory.mktemp("shop"))


@pytest.mark.parametrize(
    ("question", "headline"),
    [
        ("cost of BH-45", "BH-45, price usd: 128.35"),
        ("what does WP-61 go for", "WP-61, price usd: 412.55"),
        ("how many we got of BH-45", "BH-45, on hand: 3"),
        ("where is order SO-82", "SO-82 — customer: Oak · part: WP-61 · status: shipped"),
        ("total cost of claims for BH-45", "Total cost usd in claims where part is BH-45: 500.00 USD"),
    ],
)
async def test_what_is_asked_of_one_thing_comes_from_its_own_row(shop, question, headline):
    assert (await ask(question, shop))[1].splitlines()[0] == headline


@pytest.mark.parametrize(
    "question", ["how much does the HT-60 cost", "how many in stock", "those claims again, total cost"]
)
def test_a_missing_subject_or_price_gives_no_total(shop, question):
    assert read(question, shop).status == "not_found"


def test_an_opening_exclamation_is_named_and_stops_nothing(shop):
    found = read("crumbs, how many claims were paid", shop)
    assert (found.value, found.sure, found.query.left_out) == (2, False, ("crumbs",))


@pytest.mark.parametrize(
    ("words", "headline"),
    [("only count the paid ones", "paid: 200.00 USD"), ("claim ids?", "2 rows"), ("list them", "2 rows")],
)
def test_terse_follow_ups(shop, words, headline):
    last = read("total cost of claims for BH-45", shop).query
    assert headline in told(answer(edit_query(last, words, shop), shop))[1].splitlines()[0]


def test_a_filter_typed_while_a_choice_is_pending_goes_into_each_reading(views):
    view = views["fleet"]
    asked = read("how many 2008 arvos", view)
    again = answer(edit_query(asked.query, "just parks", view), view)
    assert again.options == asked.options
    assert offered(again, view).items() >= {("Year is 2008", 1), ("InServiceDate is from 2008-01-01 to 2008-12-31", 0)}


@pytest.mark.parametrize(
    ("question", "chance"), [("how much oil does the HT-60 hold", 0.5), ("labor time?", 1), ("which gasket", 1)]
)
def test_a_question_in_the_words_of_a_manual_that_names_no_table_is_left_to_search(shop, question, chance):
    assert interpret(Request(question, table_chance=chance), shop) is None


DELIVERIES = """\
ID,Item,Brand,Vendor,Scheduled Date,Delivered Date,Qty,Pack Price,Line Value,Freight ($),Weight (kg)
1,Tubes for Arvo,Belko,Otto KG,2011-12-20,2012-01-05,2,10,20,4,1
2,Kit,Arvo,Otto KG,2012-03-01,2012-03-01,3,30,90,6,3
3,Kit,Arvo,Ferro,2012-12-30,2011-12-01,1,50,50,10,1
"""
OUTAGES = "lift,reason\nEL-1,Repair\nEL-1,Repair\nEL-2,Repair\nEL-3,Cleaning\n"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("avg pack price for arvo", 40),
        ("total value of deliveries", 160),
        ("how many were delivered late", 1),
        ("how many deliveries were delivered in 2011", 1),
        ("freight per kg", 4),
        ("how many deliveries are overdue", None),
        ("how many lifts had more than 1 outage", 1),
    ],
)
def test_deliveries_and_outages(tmp_path, question, value):
    found = read(question, view_of({"deliveries.csv": DELIVERIES, "lift-outages.csv": OUTAGES}, tmp_path))
    assert found.value == value, told(found)


@pytest.fixture(scope="module")
def register(tmp_path_factory):
    rows = [["DV_NUMBER", "Device Type", "DV_MACHINE_TYPE", "Maker", "Town", "INSP_DATE", "Running", "Passengers"]]
    for n in range(60):
        maker = "Arvo" if n < 9 else "Arvo Lift Co" if n < 12 else f"Firm {chr(97 + n % 26)}{chr(97 + n // 26)}x"
        kind, town, state = (
            "Outside hoist" if n % 3 else "Escalator",
            ["Hull", "York"][n % 2],
            ["Running late", "OK"][n > 4],
        )
        rows.append([f"D{100 + n}", kind, ["GL", "OG"][n > 6], maker, town, f"201{n % 4}0315", state, n % 7])
    return view_of({"delays.csv": as_csv(rows)}, tmp_path_factory.mktemp("register"))


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("how many machine type GL", 7),
        ("how many were last inspected in 2012", 15),
        ("how many were late", 5),
        ("average delay", None),
        ("average passengers in york", pytest.approx(88 / 30)),
    ],
)
def test_a_register_with_prefixed_headers_and_dates_of_digits(register, question, value):
    found = read(question, register)
    assert found.value == value, told(found)


def test_a_name_with_longer_spellings_is_asked_about(register):
    assert set(offered(read("how many arvo", register), register).values()) >= {9, 12}


@pytest.mark.parametrize(("question", "rows"), [("escalators outside hull", 10), ("delays outside hull", 30)])
def test_one_record_from_search_does_not_stand_for_a_list(register, question, rows):
    found = answer(asked_figure(Request(question), register), register)
    assert told(found)[1].startswith(f"{rows} rows in delays where")
