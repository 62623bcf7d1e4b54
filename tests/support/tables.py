"""Two fictional trades' records, generated from a seed, and a way to ask about them. SQLite gives the right answers."""

import csv
import datetime
import io
import random
import sqlite3

from engine.agent.finish import FINISH
from engine.agent.meaning import check_meaning
from engine.agent.plans.chain import next_call
from engine.agent.tool import Exchange, Run
from engine.agent.tools import query, read, search
from engine.answer.request import Request
from engine.request.reading import read_alone
from engine.routes import listing
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.support.library import make_library

TOOLS = {module.TOOL.name: module.TOOL for module in (query, read, search)}


def view_of(files, folder, *groups):
    return View(make_library(files, folder), frozenset(["everyone", *groups]))


async def ask(text, view):
    """The route, text and value of the answer; the route is None where the question is left to search."""
    question = read_alone(text, view)
    if question.intent == "chain":
        run = Run(question, view)
        while (call := next_call(run)).tool != FINISH:
            check_meaning(run, TOOLS[call.tool], call.args, list(TOOLS.values()))
            run.history.append(Exchange(call, await TOOLS[call.tool].call(run, call.args)))
        return "agent", "\n".join(e.observation.text for e in run.history if e.call.tool == "query"), None
    if question.intent in ("calculate", "list") and (
        found := answer(question.query, view) if question.query else listing.run(question, view)
    ):
        return told(found)
    return None, "", None


def told(found):
    lines = [line.text for fact in (*found.facts, *found.caveats) for line in fact.lines]
    return found.route if found.status == "answered" else found.status, "\n".join(lines), found.value


def thread(view, first, *more):
    """The findings for the last of these messages, from the table code alone."""
    found = answer(interpret(Request(first), view).query, view)
    for words in more:
        found = answer(edit_query(found.query, words, view), view)
    return found


def offered(found, view):
    """The figure behind each button."""
    assert found.status == "clarify", told(found)
    return {label: answer(edit_query(found.query, label, view), view).value for label in found.options}


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def as_database(tables):
    database = sqlite3.connect(":memory:")
    for name, (headers, *rows) in tables.items():
        database.execute(f"create table [{name}] ({', '.join(f'[{header}]' for header in headers)})")
        cells = [[None if cell == "" else cell for cell in row] for row in rows]
        database.executemany(f"insert into [{name}] values ({', '.join('?' * len(headers))})", cells)
    return database


def _day(chance):
    return str(datetime.date(2025, 1, 1) + datetime.timedelta(days=chance.randrange(365)))


def kitchen_service():
    """A firm that repairs restaurant dishwashers."""
    chance = random.Random(1)
    pick = chance.choice
    jobs = [
        [
            "WO No",
            "Opened",
            "Machine",
            "Site",
            "Tech",
            "Problem",
            "Priority",
            "State",
            "Labour Hrs",
            "Invoice (£)",
            "Warranty",
            "PO",
        ]
    ]
    for n in range(80):
        jobs.append([
            f"WO-{5100 + n}", _day(chance), pick(["DW-40", "DW-40X", "GW-9"]),
            pick(["Harbour Grill", "St Anne School", "Mill Hotel"]), pick(["Priya Nair", "Tom Beck", "Olu Ade"]),
            pick(["Not draining", "Door leak", "No heat", "Scale build-up"]), pick(["High", "Normal", "Low"]),
            pick(["Open", "Closed", "Closed", "Awaiting parts"]), chance.randrange(1, 16) / 2,
            chance.randrange(60, 900),
            pick("YNN"),
            f"PO-{880 + n}" if n < 4 else "",
        ])  # fmt: skip
    spares = [
        ["SKU", "Item", "Qty", "Reorder Level", "Shelf", "Supplier"],
        ["P-1101", "Drain pump", 4, 2, "A3", "Aquaflo"],
        ["P-1102", "Drain pump, high flow", 0, 2, "A4", "Aquaflo"],
        ["P-2201", "Door seal", 17, 5, "B1", "Sealtek"],
        ["P-2202", "Door seal", 3, 5, "B2", "Sealtek"],
        ["P-3301", "Boiler element", 9, 3, "C7", "Thermex"],
    ]
    purchases = [["PO", "SKU", "Ordered", "Consignment"]]
    purchases += [[f"PO-{880 + n}", spares[n + 1][0], "2025-11-03", f"CX{70410 + n}"] for n in range(4)]
    deliveries = [["Consignment", "Haulier", "Depot", "Expected"]]
    deliveries += [
        [f"CX{70410 + n}", "Swiftly", town, f"2025-12-1{n}"] for n, town in enumerate(["Leeds", "Hull", "York", "Bath"])
    ]
    tables = {"work-orders": jobs, "spares-inventory": spares, "purchases": purchases, "deliveries": deliveries}
    manual = (
        "---\nproducts: [{0}]\n---\n# {0} dishwasher\n\n## Parts\n\nThe drain pump is {1}. The door takes seal {2}.\n"
    )
    prose = {
        "dw40.md": manual.format("DW-40", "P-1101", "P-2201"),
        "dw40x.md": manual.format("DW-40X", "P-1102", "P-2201"),
        "gw9.md": manual.format("GW-9", "P-1101", "P-2202") + "\nDo not fit seal P-2201.\n",
    }
    return tables, prose


def hoist_testing():
    """A firm that inspects lifting gear."""
    chance = random.Random(2)
    pick = chance.choice
    tests = [["batch", "test_date", "gear_type", "region", "inspector", "units_tested", "units_failed", "duration_min"]]
    for n in range(60):
        tested = chance.randrange(10, 200)
        tests.append([
            f"B{3000 + n}", _day(chance), pick(["Chain sling", "Shackle", "Lever hoist"]),
            pick(["North", "South", "East"]),
            pick(["Moreau", "Kaplan", "Singh"]), tested, chance.randrange(9), chance.randrange(20, 240),
        ])  # fmt: skip
    cranes = [["assetTag", "customer", "capacityKg", "certExpires", "result", "bay"]]
    for n in range(24):
        cranes.append([
            f"CR-{200 + n}", pick(["Dockside Ltd", "Ferro Works", "Alder Mill"]), pick([500, 1000, 2000, 5000]),
            _day(chance), pick(["Pass", "Pass", "Fail"]), pick([1, 2, 3]),
        ])  # fmt: skip
    prose = {
        "tools.md": "# Test kit\n\n## Gauges\n\n| Gauge | Range | Price | Needs calibration |\n|-|-|-|-|\n"
        "| Load cell | 50 kN | $1,200 | Yes |\n| Link caliper | 5 kN | $85 | No |\n"
        "| Hook gauge | 20 kN | $140 | Yes |\n"
        "\n## Proof loads\n\nThe maximum proof load is 125% of capacity. Hold it for 10 minutes.\n"
    }
    return {"load-tests": tests, "cranes": cranes}, prose
