"""Writes the table sets: untidy sheets from a seed, and questions whose values SQLite computes.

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


def lifts(docs):
    chance = random.Random(31)
    pick = chance.choice
    units = [["Lift No", "Building", "Make", "Drive", "Stops", "Load (kg)", "Installed", "Contract", "Annual fee"]]
    for n in range(18):
        units.append([f"L{410 + n}", pick(["Marlow House", "St Brides Hospital", "Quay Car Park", "Elm Court"]), pick(["Orvik", "Stannard", "Kessel"]), pick(["Traction", "Hydraulic", "MRL"]), chance.randrange(2, 14), pick([450, 630, 1000, 1600]), chance.randrange(1988, 2022), pick(["Basic", "Comprehensive"]), pick([900, 1400, 2600, 3100])])  # fmt: skip
    calls = [["Call ref", "Rec'd", "Lift No", "Fault reported", "Eng.", "Trapped?", "OOH", "Response mins", "Hrs on site", "Chargeable amt", "Outcome"]]  # fmt: skip
    for n in range(90):
        calls.append([260300 + n, day(chance), pick(units[1:])[0], pick(["Doors not closing", "Stuck between floors", "Noisy", "Not levelling", "Alarm phone dead"]), pick(["D. Kerr", "M. Osei", "T. Vance"]), pick("YNNN"), pick("YNN"), chance.randrange(15, 180), chance.randrange(1, 13) / 2, pick([0, 0, "", 120, 185.5, 340, 1260]), pick(["Fixed", "Fixed", "Left off", "No fault found", "Parts required"])])  # fmt: skip
    quotes = [["Quote", "Date sent", "Building", "Work", "Net", "VAT", "Gross", "Won/Lost"]]
    for n in range(30):
        net = chance.randrange(4, 90) * 100
        quotes.append([f"Q-{70 + n}", day(chance), pick(units[1:])[1], pick(["Re-rope", "Door operator", "Controller upgrade", "Car lighting"]), net, net * 0.2, net * 1.2, pick(["Won", "Lost", "Pending"])])  # fmt: skip
    van = [
        ["Part", "Desc", "Van 1", "Van 2", "Stores", "Min", "£ ea"],
        ["DR-15", "Door roller", 6, 4, 22, 10, 8.5], ["DS-20", "Door shoe", 12, 0, 40, 20, 3.2],
        ["LK-31", "Landing lock", 1, 2, 3, 4, 64], ["PB-07", "Push button", 5, 5, 0, 10, 14.75],
        ["BT-12", "Alarm battery", 2, 3, 9, 6, 18], ["CT-40", "Contactor", 0, 1, 5, 3, 47],
    ]  # fmt: skip
    shown = spelled(spelled(calls, "Rec'd", dated("%d-%b-%y")), "Chargeable amt", "£{:,.2f}".format)
    shown = spelled(shown, "Outcome", lambda o: pick([o, o, o.lower(), f"{o} "]))
    save(docs / "Callout log.csv", shown, above=[["Callouts - all routes"], ["Printed by the office"], []])
    save(docs / "lift register.xlsx", units)
    totals = ["TOTAL", "", "", "", *(sum(row[at] for row in quotes[1:]) for at in (4, 5, 6)), ""]
    save(docs / "repair quotes.xlsx", spelled(quotes, "Date sent", dated("%d/%m/%Y")), below=[[], totals])
    save(docs / "van stock.csv", van)
    (docs / "release.md").write_text("# Releasing passengers\n\nIsolate the supply, then wind the car to the nearest floor.\n\n## Response\n\nAttend an entrapment within 60 minutes.\n")  # fmt: skip
    c, u, q, v, j = "from calls", "from units", "from quotes", "from van", "from calls join units using ([Lift No])"
    return {"calls": calls, "units": units, "quotes": quotes, "van": van}, [
        ("how mny callouts in march", f"count(*) {c} where [Rec'd] like '2025-03%'"),
        ("callouts kerr did, how many", f"count(*) {c} where [Eng.] = 'D. Kerr'"),
        ("how many calls had someone trapped", f"count(*) {c} where [Trapped?] = 'Y'"),
        ("no of ooh callouts", f"count(*) {c} where OOH = 'Y'"),
        ("avg respnse time", f"avg([Response mins]) {c}"),
        ("avg response for trapped calls", f"avg([Response mins]) {c} where [Trapped?] = 'Y'"),
        ("worst response time osei", f"max([Response mins]) {c} where [Eng.] = 'M. Osei'"),
        ("how many calls took over an hour to respond", f"count(*) {c} where [Response mins] > 60"),
        ("how many callouts with response over 2 hrs", f"count(*) {c} where [Response mins] > 120"),
        ("total hrs on site vance", f"sum([Hrs on site]) {c} where [Eng.] = 'T. Vance'"),
        ("totl chargable in q2", f"sum([Chargeable amt]) {c} where [Rec'd] between '2025-04' and '2025-07'"),
        ("how many calls were chargeable", f"count(*) {c} where [Chargeable amt] > 0"),
        ("how many callouts no fault found", f"count(*) {c} where Outcome = 'No fault found'"),
        ("how many calls left off or parts required", f"count(*) {c} where Outcome in ('Left off', 'Parts required')"),
        ("how many calls werent fixed", f"count(*) {c} where Outcome != 'Fixed'"),
        ("how many door faults", f"count(*) {c} where [Fault reported] like 'Doors%'"),
        ("how many calls for not levelling", f"count(*) {c} where [Fault reported] = 'Not levelling'"),
        ("callouts on L415 how many", f"count(*) {c} where [Lift No] = 'L415'"),
        ("how many diffrent lifts had a callout in june", f"count(distinct [Lift No]) {c} where [Rec'd] like '2025-06%'"),
        ("how many callouts at marlow house", f"count(*) {j} where Building = 'Marlow House'"),
        ("how many calls on hydraulic lifts", f"count(*) {j} where Drive = 'Hydraulic'"),
        ("hours spent at the hospital", f"sum([Hrs on site]) {j} where Building like '%Hospital'"),
        ("% of callouts that were ooh", f"100.0 * avg(OOH = 'Y') {c}"),
        ("how many stuck between floors calls in jan and feb", f"count(*) {c} where [Fault reported] like 'Stuck%' and [Rec'd] < '2025-03'"),
        ("list trapped calls in may", ("[Call ref]", c, "[Trapped?] = 'Y' and [Rec'd] like '2025-05%'")),
        ("how many lifts we got", f"count(*) {u}"),
        ("how many orvik lifts", f"count(*) {u} where Make = 'Orvik'"),
        ("how many lifts with more then 8 stops", f"count(*) {u} where Stops > 8"),
        ("lifts installed before 2000 how many", f"count(*) {u} where Installed < 2000"),
        ("how many 1000kg lifts", f"count(*) {u} where [Load (kg)] = 1000"),
        ("total anual fees elm court", f"sum([Annual fee]) {u} where Building = 'Elm Court'"),
        ("avg fee on comprehensive", f"avg([Annual fee]) {u} where Contract = 'Comprehensive'"),
        ("which lifts are mrl", ("[Lift No]", u, "Drive = 'MRL'")),
        ("how many buildings do we cover", f"count(distinct Building) {u}"),
        ("how many quotes won", f"count(*) {q} where [Won/Lost] = 'Won'"),
        ("how many quotes did we lose", f"count(*) {q} where [Won/Lost] = 'Lost'"),
        ("net value of pending quotes", f"sum(Net) {q} where [Won/Lost] = 'Pending'"),
        ("total gross won quotes", f"sum(Gross) {q} where [Won/Lost] = 'Won'"),
        ("biggest re-rope quote net", f"max(Net) {q} where Work = 'Re-rope'"),
        ("total quoted excl vat", f"sum(Net) {q}"),
        ("total quoted inc vat for quay car park", f"sum(Gross) {q} where Building = 'Quay Car Park'"),
        ("quotes over 5k net how many", f"count(*) {q} where Net > 5000"),
        ("how many quotes sent since july", f"count(*) {q} where [Date sent] >= '2025-07'"),
        ("how many door rollers in stores", f"Stores {v} where Part = 'DR-15'"),
        ("how many door shoes on van 1", f"[Van 1] {v} where Part = 'DS-20'"),
        ("how many contactors altogether", f"[Van 1] + [Van 2] + Stores {v} where Part = 'CT-40'"),
        ("which parts are below min in stores", ("Part", v, "Stores < Min")),
        ("value of whats in stores", f"sum(Stores * [£ ea]) {v}"),
        ("how many entrapments did kerr go to out of hours", f"count(*) {c} where [Eng.] = 'D. Kerr' and OOH = 'Y' and [Trapped?] = 'Y'"),
        ("avg charge per callout for noisy", f"avg([Chargeable amt]) {c} where [Fault reported] = 'Noisy'"),
    ]  # fmt: skip


def pools(docs):
    chance = random.Random(47)
    pick = chance.choice
    clients = [["Cust ID", "Customer", "Route", "Pool type", "Gallons", "Heater", "Monthly $"]]
    for n, name in enumerate(["Alvarez", "Bayview HOA", "Chen", "Dunmore Inn", "Eastside YMCA", "Farrow", "Gill", "Hart", "Ivers", "Juno Motel"]):  # fmt: skip
        clients.append([5100 + n, name, pick(["Mon", "Wed", "Fri"]), pick(["Plaster", "Vinyl", "Fiberglass"]), chance.randrange(8, 60) * 1000, pick(["gas", "heat pump", "none"]), pick([120, 160, 340, 600])])  # fmt: skip
    visits = [["Date", "Customer", "Tech", "pH", "Free Cl (ppm)", "Acid added (oz)", "Tabs", "Mins", "Filter cleaned", "Notes"]]  # fmt: skip
    for _ in range(100):
        visits.append([day(chance), pick(clients[1:])[1], pick(["Rosa", "Deshawn", "Kyle"]), chance.randrange(68, 83) / 10, chance.randrange(0, 11) / 2, pick([0, 0, 8, 16, 32]), chance.randrange(0, 6), chance.randrange(15, 70), pick(["x", "", ""]), pick(["", "", "algae", "gate locked", "pump leaking", "cloudy water"])])  # fmt: skip
    invoices = [["Inv #", "Customer", "Issued", "Job", "Labor", "Materials", "Paid on"]]
    for n in range(40):
        issued = day(chance)
        invoices.append([9000 + n, pick(clients[1:])[1], issued, pick(["Pump swap", "Acid wash", "Leak repair", "Salt cell"]), chance.randrange(1, 9) * 85, round(chance.uniform(10, 900), 2), day(chance, issued, 40) if chance.random() < 0.7 else ""])  # fmt: skip
    save(docs / "customers.xlsx", clients, above=[["Active customers"], []])
    save(docs / "service visits.csv", spelled(spelled(visits, "Date", dated("%m/%d/%Y")), "Tech", lambda t: pick([t, t, t.lower()])))  # fmt: skip
    shown = spelled(spelled(invoices, "Materials", "${:,.2f}".format), "Labor", "${}".format)
    save(docs / "repair invoices.csv", shown)
    (docs / "chemistry.md").write_text("# Water chemistry\n\nKeep the pH between 7.2 and 7.6, and free chlorine between 1 and 3 ppm.\n")  # fmt: skip
    c, v, i, j = "from clients", "from visits", "from invoices", "from visits join clients using (Customer)"
    return {"clients": clients, "visits": visits, "invoices": invoices}, [
        ("how many visits in aug", f"count(*) {v} where Date like '2025-08%'"),
        ("how mnay visits did rosa do", f"count(*) {v} where Tech = 'Rosa'"),
        ("visits w algae how many", f"count(*) {v} where Notes = 'algae'"),
        ("how many times was the gate locked", f"count(*) {v} where Notes = 'gate locked'"),
        ("avg ph at dunmore", f"avg(pH) {v} where Customer = 'Dunmore Inn'"),
        ("how many visits ph over 7.8", f"count(*) {v} where pH > 7.8"),
        ("how many visits with zero free cl", f"count(*) {v} where [Free Cl (ppm)] = 0"),
        ("lowest ph kyle logged", f"min(pH) {v} where Tech = 'Kyle'"),
        ("total acid used at bayview", f"sum([Acid added (oz)]) {v} where Customer = 'Bayview HOA'"),
        ("how many tabs did deshawn use", f"sum(Tabs) {v} where Tech = 'Deshawn'"),
        ("how many visits needed acid", f"count(*) {v} where [Acid added (oz)] > 0"),
        ("avg mins per visit", f"avg(Mins) {v}"),
        ("how many visits longer then an hour", f"count(*) {v} where Mins > 60"),
        ("how many visits under half an hour", f"count(*) {v} where Mins < 30"),
        ("total hours on visits in june", f"sum(Mins) / 60.0 {v} where Date like '2025-06%'"),
        ("how many times was the filter cleaned at chen", f"count(*) {v} where Customer = 'Chen' and [Filter cleaned] = 'x'"),
        ("how many visits filter not cleaned", f"count(*) {v} where [Filter cleaned] is null"),
        ("how many custmers had algae", f"count(distinct Customer) {v} where Notes = 'algae'"),
        ("how many visits to vinyl pools", f"count(*) {j} where [Pool type] = 'Vinyl'"),
        ("how many visits cloudy or algae", f"count(*) {v} where Notes in ('algae', 'cloudy water')"),
        ("how many customers", f"count(*) {c}"),
        ("how many customers on the wed route", f"count(*) {c} where Route = 'Wed'"),
        ("how many pools over 30k gallons", f"count(*) {c} where Gallons > 30000"),
        ("how many customers have a heater", f"count(*) {c} where Heater != 'none'"),
        ("how many customers with no heater", f"count(*) {c} where Heater = 'none'"),
        ("totl monthly for plaster pools", f"sum([Monthly $]) {c} where [Pool type] = 'Plaster'"),
        ("biggest pool in gallons", f"max(Gallons) {c}"),
        ("which customers have gas heaters", ("Customer", c, "Heater = 'gas'")),
        ("how many invoices unpaid", f"count(*) {i} where [Paid on] is null"),
        ("how much is still owed", f"sum(Labor + Materials) {i} where [Paid on] is null"),
        ("total labor on pump swaps", f"sum(Labor) {i} where Job = 'Pump swap'"),
        ("total invoiced to farrow", f"sum(Labor + Materials) {i} where Customer = 'Farrow'"),
        ("avg materials for leak repairs", f"avg(Materials) {i} where Job = 'Leak repair'"),
        ("how many acid washes in q3", f"count(*) {i} where Job = 'Acid wash' and Issued between '2025-07' and '2025-10'"),
        ("how many invoices paid in may", f"count(*) {i} where [Paid on] like '2025-05%'"),
        ("avg days to get paid", f"avg(julianday([Paid on]) - julianday(Issued)) {i}"),
        ("invoices with materials over $500 how many", f"count(*) {i} where Materials > 500"),
        ("list unpaid salt cell invoices", ("[Inv #]", i, "Job = 'Salt cell' and [Paid on] is null")),
        ("how many invoices not for gill or hart", f"count(*) {i} where Customer not in ('Gill', 'Hart')"),
        ("total billed without labor", f"sum(Materials) {i}"),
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
    owners = {hire: "A tool-hire yard", fleet: "A truck garage", lifts: "A lift firm", pools: "A pool service"}
    for trade, owner in owners.items():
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
