"""Writes the sets `hire` and `fleet`: untidy sheets from a seed, and questions whose values SQLite computes.

python -m tests.tables.make_sets
"""
# ruff: noqa: E501

import csv
import datetime
import json
import random
from pathlib import Path

import openpyxl

from tests.support.tables import as_database

SETS = Path(__file__).parents[1] / "evals" / "sets"


def day(chance, after=None, within=300):
    start = datetime.date.fromisoformat(after or "2025-01-01")
    return str(start + datetime.timedelta(days=chance.randrange(1, within)))


def spelled(table, column, spell):
    at = table[0].index(column)
    return [table[0], *([*row[:at], spell(row[at]) if row[at] != "" else "", *row[at + 1 :]] for row in table[1:])]


def dated(form):
    return lambda iso: datetime.date.fromisoformat(iso).strftime(form)


def save(path, rows, above=(), below=(), delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (*above, *rows, *below):
            book.active.append([None if cell == "" else cell for cell in row])
        return book.save(path)
    with path.open("w", encoding="utf-8", newline="") as stream:
        return csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows([*above, *rows, *below])


def hire(docs):
    chance = random.Random(11)
    pick = chance.choice
    accounts = [
        ["Account", "Name", "Town", "Type", "Credit limit"],
        [2001, "Birch Landscapes", "Ripon", "Trade", 5000], [2002, "Okoro Builders", "Selby", "Trade", 12000],
        [2003, "J. Whitlock", "Ripon", "Private", 500], [2004, "Fenn Roofing", "Malton", "Trade", 8000],
        [2005, "Selby Town Council", "Selby", "Public", 20000], [2006, "P. Anand", "Thirsk", "Private", 500],
    ]  # fmt: skip
    rates = {"Mini digger": 95, "Plate compactor": 28, "Breaker": 35, "Generator": 42, "Floor sander": 31}
    hires = [["Contract #", "Account", "Tool", "Out", "Returned", "Days", "Day rate", "Deposit", "Branch", "Damaged?", "Booked by"]]  # fmt: skip
    for n in range(70):
        tool, out = pick(list(rates)), day(chance)
        back = day(chance, out, 15) if chance.random() < 0.8 else ""
        hires.append([88100 + n, pick(accounts[1:])[0], tool, out, back, chance.randrange(1, 15), rates[tool], pick([0, 50, 100, 250]), pick(["North yard", "Quayside"]), pick(["yes", "no", "no", "no"]), pick(["Gwen", "Idris", "Marta"])])  # fmt: skip
    repairs = [["Job", "Logged", "Finished", "Tool", "Fault", "Fitter", "Labour £", "Parts £", "Stage"]]
    for n in range(45):
        logged, stage = day(chance), pick(["Finished", "Finished", "Waiting for parts", "In progress", "Scrapped"])
        repairs.append([f"R{700 + n}", logged, day(chance, logged, 20) if stage == "Finished" else "", pick(list(rates)), pick(["Won't start", "Oil leak", "Cut cable", "Worn belt"]), pick(["Len Park", "Asha Rao"]), chance.randrange(2, 20) * 10, round(chance.uniform(0, 300), 2), stage])  # fmt: skip
    spares = [
        ["Code", "Description", "In stock", "Reorder at", "Cost each", "Supplier"],
        ["SP-110", "Drive belt", 14, 5, 12.4, "Tollan"], ["SP-111", "Drive belt, heavy", 2, 4, 19.9, "Tollan"],
        ["SP-220", "Air filter", 31, 10, 6.25, "Brack & Co"], ["SP-230", "Spark plug", 0, 12, 3.1, "Brack & Co"],
        ["SP-340", "Recoil starter", 3, 2, 38, "Vessa"], ["SP-450", "Hydraulic hose", 7, 8, 27.5, "Vessa"],
        ["SP-460", "Bucket tooth", 40, 12, 8.8, "Tollan"],
    ]  # fmt: skip
    suppliers = [["Supplier", "Phone", "Lead time (days)"], ["Tollan", "01632 960111", 3], ["Brack & Co", "01632 960222", 5], ["Vessa", "01632 960333", 10]]  # fmt: skip
    shown = spelled(spelled(hires, "Out", dated("%d/%m/%Y")), "Returned", dated("%d/%m/%Y"))
    shown = spelled(spelled(shown, "Day rate", "£{:.2f}".format), "Branch", lambda b: pick([b, b, b.upper()]))
    save(docs / "Hires 2025.csv", shown, above=[["Hire book"], []], delimiter=";")
    totals = ["Total", *[""] * 5, *(sum(row[at] for row in repairs[1:]) for at in (6, 7)), ""]
    save(docs / "workshop repairs.xlsx", repairs, above=[["Workshop repairs"], []], below=[totals])
    save(docs / "accounts.csv", accounts)
    save(docs / "spares.xlsx", spares)
    save(docs / "suppliers.csv", suppliers)
    (docs / "PC-60.md").write_text("---\nproducts: [PC-60]\n---\n# PC-60 plate compactor\n\n## Service parts\n\nThe drive belt is SP-111. The recoil starter is SP-340.\n\n## Oil\n\nThe engine holds 0.6 litres of oil.\n")  # fmt: skip
    h, r, s, j = "from hires", "from repairs", "from spares", "from hires join accounts using (Account)"
    return {"hires": hires, "repairs": repairs, "spares": spares, "accounts": accounts}, [
        ("how many hires in april", f"count(*) {h} where Out like '2025-04%'"),
        ("how many hires came back damaged", f"count(*) {h} where [Damaged?] = 'yes' and Returned is not null"),
        ("hires not returned yet, how many", f"count(*) {h} where Returned is null"),
        ("how many hires were returned in may", f"count(*) {h} where Returned like '2025-05%'"),
        ("total deposits at quayside", f"sum(Deposit) {h} where Branch = 'Quayside'"),
        ("total value of digger hires", f"sum(Days * [Day rate]) {h} where Tool = 'Mini digger'"),
        ("avg days per hire", f"avg(Days) {h}"),
        ("how many hires did gwen book", f"count(*) {h} where [Booked by] = 'Gwen'"),
        ("breaker or generator hires over 7 days, count", f"count(*) {h} where Tool in ('Breaker', 'Generator') and Days > 7"),
        ("how many hires were damaged or had no deposit", f"count(*) {h} where [Damaged?] = 'yes' or Deposit = 0"),
        ("how many hires for okoro", f"count(*) {j} where Name = 'Okoro Builders'"),
        ("total hire days for trade accounts", f"sum(Days) {j} where Type = 'Trade'"),
        ("how many different tools has fenn roofing hired", f"count(distinct Tool) {j} where Name = 'Fenn Roofing'"),
        ("% of sander hires damaged", f"100.0 * sum([Damaged?] = 'yes') / count(*) {h} where Tool = 'Floor sander'"),
        ("longest hire", f"max(Days) {h}"),
        ("day rate times days for marta", f"sum(Days * [Day rate]) {h} where [Booked by] = 'Marta'"),
        ("number of hires in feb or june", f"count(*) {h} where Out like '2025-02%' or Out like '2025-06%'"),
        ("how many hires of twelve days or more", f"count(*) {h} where Days >= 12"),
        ("how many repairs finished in july", f"count(*) {r} where Finished like '2025-07%'"),
        ("what did oil leaks cost us in parts", f"sum([Parts £]) {r} where Fault = 'Oil leak'"),
        ("labour plus parts on generator repairs", f"sum([Labour £] + [Parts £]) {r} where Tool = 'Generator'"),
        ("total repair cost", f"sum([Labour £] + [Parts £]) {r}"),
        ("how many repairs has asha got in progress", f"count(*) {r} where Fitter = 'Asha Rao' and Stage = 'In progress'"),
        ("average days from logged to finished", f"avg(julianday(Finished) - julianday(Logged)) {r}"),
        ("repairs per fitter on average", f"1.0 * count(*) / count(distinct Fitter) {r}"),
        ("how many repairs where parts cost more than labour", f"count(*) {r} where [Parts £] > [Labour £]"),
        ("how many fitters are there", f"count(distinct Fitter) {r}"),
        ("whats our spares stock worth", f"sum([In stock] * [Cost each]) {s}"),
        ("air filters left?", f"sum([In stock]) {s} where Description = 'Air filter'"),
        ("how many spares need reordering", f"count(*) {s} where [In stock] <= [Reorder at]"),
        ("cheapest spare from tollan", f"min([Cost each]) {s} where Supplier = 'Tollan'"),
        ("combined credit limit of ripon accounts", "sum([Credit limit]) from accounts where Town = 'Ripon'"),
        ("repairs waiting for parts", ["Job", r, "Stage = 'Waiting for parts'"]),
        ("which diggers are still out", ["[Contract #]", h, "Tool = 'Mini digger' and Returned is null"]),
        ("list scrapped or in progress repairs for len", ["Job", r, "Stage in ('Scrapped', 'In progress') and Fitter = 'Len Park'"]),
        ("show whitlock's hires", ["[Contract #]", j, "Name = 'J. Whitlock'"]),
        ("who supplies the belt for the pc60", {"SP-111", "Tollan"}),
        ("lead time on a starter for the PC-60", {"SP-340", "Vessa", "10"}),
        ("who has contract 88104", {next(a[1] for a in accounts if a[0] == hires[5][1])}),
        ("phone number for whoever sells SP-220", {"01632 960222"}),
    ]  # fmt: skip


def fleet(docs):
    chance = random.Random(12)
    pick = chance.choice
    vehicles = [["Unit", "Make", "Year", "Depot", "Odometer", "Active"]]
    vehicles += [[f"T-{n}", pick(["Corvan", "Haldex", "Mirra"]), chance.randrange(2012, 2025), pick(["Eastgate", "Airport", "Lakeside"]), chance.randrange(20, 400) * 1000, pick("YYYN")] for n in range(101, 119)]  # fmt: skip
    services = [["RO Number", "Unit", "Date In", "Date Out", "Service Type", "Mechanic", "Labor Hrs", "Labor Rate", "Parts $", "Status", "PO"]]  # fmt: skip
    for n in range(80):
        came, status = day(chance), pick(["Complete", "Complete", "Complete", "Open", "On Hold"])
        services.append([55200 + n, pick(vehicles[1:])[0], came, day(chance, came, 9) if status == "Complete" else "", pick(["Oil change", "Brakes", "Tires", "DOT inspection", "Electrical"]), pick(["Ruiz", "Novak", "Bell"]), chance.randrange(1, 20) / 2, pick([85, 95]), round(chance.uniform(10, 1500), 2), status, f"PO-{310 + n}" if n < 5 else ""])  # fmt: skip
    fuel = [["Date", "Unit", "Driver", "Gallons", "Price/gal", "Station"]]
    fuel += [[day(chance), pick(vehicles[1:])[0], pick(["Kim Soto", "Al Weber", "Jo Pike"]), round(chance.uniform(15, 90), 1), pick([3.59, 3.79, 4.05]), pick(["Truckhaven", "Gasco"])] for _ in range(90)]  # fmt: skip
    orders = [["PO", "Vendor", "Part", "Qty", "Price", "ETA", "Received"]]
    orders += [[f"PO-{310 + n}", pick(["Axleworks", "Duro Supply"]), pick(["Brake drum", "Wiper blade", "Alternator", "Steer tire"]), chance.randrange(1, 12), pick([9.5, 120, 245, 410]), day(chance), pick(["Yes", "Yes", "No"])] for n in range(24)]  # fmt: skip
    shown = spelled(spelled(services, "Date In", dated("%m/%d/%y")), "Date Out", dated("%m/%d/%y"))
    shown = spelled(spelled(shown, "Parts $", "${:,.2f}".format), "Status", lambda s: pick([s, s, s.lower(), f"{s} "]))
    save(docs / "repair_orders.csv", shown, below=[[], []])
    save(docs / "Vehicles.xlsx", vehicles, above=[["Fleet list"], ["Updated by the office"], []])
    save(docs / "fuel log.tsv", spelled(fuel, "Date", dated("%d %b %Y")), delimiter="\t")
    save(docs / "parts orders.csv", orders)
    r, v, f, o = "from services", "from vehicles", "from fuel", "from orders"
    j = f"{r} join vehicles using (Unit)"
    return {"services": services, "vehicles": vehicles, "fuel": fuel, "orders": orders}, [
        ("how many ROs are open", f"count(*) {r} where Status = 'Open'"),
        ("how many repair orders are open or on hold", f"count(*) {r} where Status != 'Complete'"),
        ("how many brake jobs did novak do", f"count(*) {r} where [Service Type] = 'Brakes' and Mechanic = 'Novak'"),
        ("ruiz total hours", f"sum([Labor Hrs]) {r} where Mechanic = 'Ruiz'"),
        ("total labor cost on electrical", f"sum([Labor Hrs] * [Labor Rate]) {r} where [Service Type] = 'Electrical'"),
        ("parts spend on T-105", f"sum([Parts $]) {r} where Unit = 'T-105'"),
        ("avg hrs for an oil change", f"avg([Labor Hrs]) {r} where [Service Type] = 'Oil change'"),
        ("how many oil changes in Q2", f"count(*) {r} where [Service Type] = 'Oil change' and [Date In] between '2025-04' and '2025-07'"),
        ("biggest parts bill", f"max([Parts $]) {r}"),
        ("how many repair orders had parts under $100", f"count(*) {r} where [Parts $] < 100"),
        ("average turnaround on repair orders", f"avg(julianday([Date Out]) - julianday([Date In])) {r}"),
        ("how many units has bell worked on", f"count(distinct Unit) {r} where Mechanic = 'Bell'"),
        ("what share of repair orders are complete", f"100.0 * sum(Status = 'Complete') / count(*) {r}"),
        ("repair orders on haldex vehicles, how many", f"count(*) {j} where Make = 'Haldex'"),
        ("total labor hrs for the airport depot", f"sum([Labor Hrs]) {j} where Depot = 'Airport'"),
        ("how many inspections weren't done by ruiz", f"count(*) {r} where [Service Type] = 'DOT inspection' and Mechanic != 'Ruiz'"),
        ("how many vehicles do we have", f"count(*) {v}"),
        ("how many inactive vehicles", f"count(*) {v} where Active = 'N'"),
        ("how many vehicles older than 2018", f"count(*) {v} where Year < 2018"),
        ("average odometer at lakeside", f"avg(Odometer) {v} where Depot = 'Lakeside'"),
        ("vehicles over 200k on the odometer, count", f"count(*) {v} where Odometer > 200000"),
        ("how many makes do we run", f"count(distinct Make) {v}"),
        ("gallons in march", f"sum(Gallons) {f} where Date like '2025-03%'"),
        ("how much did we spend on fuel", f"sum(Gallons * [Price/gal]) {f}"),
        ("how many gallons did kim buy at gasco", f"sum(Gallons) {f} where Driver = 'Kim Soto' and Station = 'Gasco'"),
        ("how many fill ups over 80 gallons", f"count(*) {f} where Gallons > 80"),
        ("highest price per gallon", f"max([Price/gal]) {f}"),
        ("fuel cost for weber since june", f"sum(Gallons * [Price/gal]) {f} where Driver = 'Al Weber' and Date >= '2025-06'"),
        ("how many alternators did we order", f"sum(Qty) {o} where Part = 'Alternator'"),
        ("total spent with axleworks", f"sum(Qty * Price) {o} where Vendor = 'Axleworks'"),
        ("how many parts orders not received", f"count(*) {o} where Received = 'No'"),
        ("how many vendors", f"count(distinct Vendor) {o}"),
        ("whats on hold", ["[RO Number]", r, "Status = 'On Hold'"]),
        ("novak's open repair orders", ["[RO Number]", r, "Status = 'Open' and Mechanic = 'Novak'"]),
        ("which vehicles are at eastgate", ["Unit", v, "Depot = 'Eastgate'"]),
        ("list duro orders we haven't received", ["PO", o, "Vendor = 'Duro Supply' and Received = 'No'"]),
        ("which repair orders took over 9 hours", ["[RO Number]", r, "[Labor Hrs] > 9"]),
        ("eta on the parts for RO 55202", {orders[3][5]}),
        ("which depot is the truck on 55210 from", {next(u[3] for u in vehicles if u[0] == services[11][1])}),
        ("who's the vendor for ro 55201", {orders[2][1]}),
    ]  # fmt: skip


def expectation(expected, database):
    """SQL gives a figure; a key, a table and a condition give a list; a set gives the words at a chain's end."""
    if isinstance(expected, str):
        return "calculate", {"value": round(database.execute(f"select {expected}").fetchone()[0], 3)}
    if isinstance(expected, set):
        return "chain", {"says": sorted(expected)}
    key, table, condition = expected
    rows = database.execute(f"select {key}, {condition} {table}").fetchall()
    return "list", {"says": [str(k) for k, hit in rows if hit], "never_says": [str(k) for k, hit in rows if not hit]}


def main():
    for trade, owner in ((hire, "A tool-hire yard"), (fleet, "A truck garage")):
        folder = SETS / trade.__name__
        tables, questions = trade(folder / "docs")
        database, lines = as_database(tables), []
        for number, (question, expected) in enumerate(questions):
            kind, holds = expectation(expected, database)
            turn = {"say": question, "status": ["answered"], **holds}
            lines.append(json.dumps({"id": f"{folder.name}-{number:02}", "kind": kind, "groups": [], "turns": [turn]}))
        (folder / "cases.jsonl").write_text("\n".join(lines) + "\n")
        (folder / "SOURCE.md").write_text(
            f"{owner}'s untidy sheets, and terse questions about them. Fictional and model-labelled.\n"
            "`python -m tests.tables.make_sets` writes the sheets and computes the values with SQLite.\n"
        )


if __name__ == "__main__":
    main()
