"""Sloppy questions about two fictional trades. Questions and their SQL are model-labelled."""
# ruff: noqa: E501

import re

import pytest

from tests.support.tables import as_csv, as_database, ask, hoist_testing, kitchen_service, view_of

JOBS, SPARES, TESTS = "from [work-orders]", "from [spares-inventory]", "from [load-tests]"
POOLED = "100.0 * sum(units_failed) / sum(units_tested)"

# A figure's SQL gives the value. A list's gives exactly the identifiers shown. `says` gives words of the reply.
KITCHEN = [
    ("how many work orders on the dw40", "figure", f"count(*) {JOBS} where Machine = 'DW-40'"),
    ("how many jobs has priya done", "figure", f"count(*) {JOBS} where Tech = 'Priya Nair'"),
    ("total labor hours at mill hotel", "figure", f"sum([Labour Hrs]) {JOBS} where Site = 'Mill Hotel'"),
    ("how many hrs did tom put in during march", "figure", f"sum([Labour Hrs]) {JOBS} where Tech = 'Tom Beck' and Opened like '2025-03%'"),
    ("avg invoice for door leaks", "figure", f"avg([Invoice (£)]) {JOBS} where Problem = 'Door leak'"),
    ("how much did we bill harbor grill in q3 2025", "figure", f"sum([Invoice (£)]) {JOBS} where Site = 'Harbour Grill' and Opened between '2025-07' and '2025-10'"),
    ("how many WOs arent closed yet", "figure", f"count(*) {JOBS} where State != 'Closed'"),
    ("number of no heat callouts on the gw 9", "figure", f"count(*) {JOBS} where Problem = 'No heat' and Machine = 'GW-9'"),
    ("how many work orders over £500", "figure", f"count(*) {JOBS} where [Invoice (£)] > 500"),
    ("what % of work orders were under warranty", "figure", f"100.0 * sum(Warranty = 'Y') / count(*) {JOBS}"),
    ("biggest invoice we ever sent st anne school", "figure", f"max([Invoice (£)]) {JOBS} where Site = 'St Anne School'"),
    ("how many jobs took more than 6 hours", "figure", f"count(*) {JOBS} where [Labour Hrs] > 6"),
    ("how many different sites has olu been to", "figure", f"count(distinct Site) {JOBS} where Tech = 'Olu Ade'"),
    ("which tech has the most open work orders", "figure", f"count(*) {JOBS} where State = 'Open' group by Tech order by 1 desc"),
    ("how many door seals we got in stock", "figure", f"sum(Qty) {SPARES} where Item = 'Door seal'"),
    ("list the high priority jobs still open", "list", f"[WO No] {JOBS} where Priority = 'High' and State = 'Open'"),
    ("which work orders are waiting on parts", "list", f"[WO No] {JOBS} where State = 'Awaiting parts'"),
    ("show me toms jobs between june and august", "list", f"[WO No] {JOBS} where Tech = 'Tom Beck' and Opened between '2025-06' and '2025-09'"),
    ("any non warranty work orders on the dw-40x for not draining?", "list", f"[WO No] {JOBS} where Warranty = 'N' and Machine = 'DW-40X' and Problem = 'Not draining'"),
    ("what spares are we out of", "list", f"SKU {SPARES} where Qty = 0"),
    ("anything below reorder level", "list", f"SKU {SPARES} where Qty < [Reorder Level]"),
    ("which dishwashers take p-2201", "says", "2 products"),
    ("wheres the part for WO-5101 at, whens it expected", "says", "2025-12-11"),
    ("which depot is po 882 sat in", "says", "York"),
    ("got any drain pumps for a gw9 in stock", "says", "P-1101, Qty: 4"),
    ("what shelf is the dw40 door seal on", "says", "B1"),
    ("whats the status of WO-9999", "says", "has no row"),
    ("how many overnight work orders did priya do", "not_found", "overnight"),
    ("average mileage per work order", "not_found", "mileage"),
    ("how many minutes does the dw40 wash cycle take", None, ""),
]  # fmt: skip
HOISTS = [
    ("whats the failure rate on shackles", "figure", f"{POOLED} {TESTS} where gear_type = 'Shackle'"),
    ("overall fail rate", "clarify", "Pooled rate"),
    ("what percent of units failed up north", "figure", f"{POOLED} {TESTS} where region = 'North'"),
    ("which region has the worst failure rate", "figure", f"{POOLED} {TESTS} group by region order by 1 desc"),
    ("how many chain slings failed", "figure", f"sum(units_failed) {TESTS} where gear_type = 'Chain sling'"),
    ("how many units did kaplan test in the first half of 2025", "figure", f"sum(units_tested) {TESTS} where inspector = 'Kaplan' and test_date < '2025-07'"),
    ("how many batches did singh do", "figure", f"count(*) {TESTS} where inspector = 'Singh'"),
    ("how long does a lever hoist batch take on average", "figure", f"avg(duration_min) {TESTS} where gear_type = 'Lever hoist'"),
    ("longest test moreau ran", "figure", f"max(duration_min) {TESTS} where inspector = 'Moreau'"),
    ("total minutes of testing since sept 2025", "figure", f"sum(duration_min) {TESTS} where test_date >= '2025-09'"),
    ("how many load tests before april excluding the south", "figure", f"count(*) {TESTS} where test_date < '2025-04' and region != 'South'"),
    ("how many batches had zero failed", "figure", f"count(*) {TESTS} where units_failed = 0"),
    ("count of batches in north or east", "figure", f"count(*) {TESTS} where region in ('North', 'East')"),
    ("avg duraton for kaplin", "figure", f"avg(duration_min) {TESTS} where inspector = 'Kaplan'"),
    ("how many cranes failed", "figure", "count(*) from cranes where result = 'Fail'"),
    ("how many cranes does ferro have", "figure", "count(*) from cranes where customer = 'Ferro Works'"),
    ("pass rate for dockside cranes", "figure", "100.0 * sum(result = 'Pass') / count(*) from cranes where customer = 'Dockside Ltd'"),
    ("combined capacity of the cranes in bay 2", "figure", "sum(capacityKg) from cranes where bay = 2"),
    ("total price of all the gauges", "figure", "1425"),
    ("list cranes rated 2000kg or more", "list", "assetTag from cranes where capacityKg >= 2000"),
    ("which cranes didnt pass", "list", "assetTag from cranes where result != 'Pass'"),
    ("which crane certs expire in october 2025", "list", "assetTag from cranes where certExpires like '2025-10%'"),
    ("top 3 batches by units failed for singh in the east", "says", "region is East, highest units failed first"),
    ("batches with between 100 and 120 units tested", "list", f"batch {TESTS} where units_tested between 100 and 120"),
    ("units tested per inspector", "says", "3 groups"),
    ("which gauges need calibration", "says", "2 rows"),
    ("when does the cert on cr-207 expire", "says", "certExpires: 2025"),
    ("how many load tests in the west", "not_found", "west"),
    ("whats the max proof load", None, ""),
    ("how many minutes do i hold the proof load", None, ""),
]  # fmt: skip


@pytest.fixture(scope="module")
def trades(tmp_path_factory):
    opened = {}
    for trade in (kitchen_service, hoist_testing):
        tables, prose = trade()
        files = prose | {f"{name}.csv": as_csv(rows) for name, rows in tables.items()}
        opened[trade] = view_of(files, tmp_path_factory.mktemp("trade")), as_database(tables)
    yield opened
    for _, database in opened.values():
        database.close()


CASES = [(kitchen_service, *case) for case in KITCHEN] + [(hoist_testing, *case) for case in HOISTS]


@pytest.mark.parametrize(("trade", "question", "kind", "expected"), CASES, ids=[case[1] for case in CASES])
async def test_question(trades, trade, question, kind, expected):
    view, database = trades[trade]
    route, text, value = await ask(question, view)
    if kind == "figure":
        assert value == pytest.approx(database.execute(f"select {expected}").fetchone()[0]), text
    elif kind == "list":
        wanted = {name for (name,) in database.execute(f"select {expected}")}
        assert route == "list", text
        assert set(re.findall(r"^(\S+) — ", text, re.MULTILINE)) == wanted, text
    else:
        assert expected in text, text
        assert route == kind or (kind == "says" and route != "not_found"), text
