"""A fictional maker of kitchen machines, for recall tests."""

from engine.answer.request import Request
from engine.desk.recall_doubts import decide
from engine.recalls.check import check
from engine.recalls.judgement import Unit
from engine.recalls.question import read_question
from engine.recalls.settling import confirmation
from engine.recalls.subjects import Missing
from engine.search.view import View
from engine.store.database import Database
from engine.store.library import load_library
from engine.text.normalise import normalise
from tests.support.library import make_library

SPECS = {
    "specs/dw40.md": """---
products: [DW-40]
---
# DW-40 dishwasher

## Pumps

The DW-40 is emptied by drain pump DP-310. The wash pump is the WP-77.

## Electrics

| Component | Part number |
| --- | --- |
| Heater | HT-2200 |
| Control board | CB-5 |

Error E21 means that the door is open.
""",
    "specs/dw60.md": """---
products: [DW-60]
---
# DW-60 dishwasher

## Parts

- Drain pump: DP-320
- Heater: HT-2200

It has a CB-6 control board behind the kick plate.
""",
}


def notice(body, title="Safety recall: drain pump DP-310", front=""):
    return f"---\n{front}\n---\n# {title}\n\n{body}\n" if front else f"# {title}\n\n{body}\n"


def view_of(files, folder, groups=("everyone",)):
    return View(make_library(files, folder), frozenset(groups))


def question(text, view):
    return Request(normalise(text), view.products.named_in(normalise(text)))


def results(text, view):
    """Each serial's result, or the detail that would be asked for."""
    return [
        one.subject.detail
        if isinstance(one.subject, Missing)
        else check(Unit(one.subject, one.serial, one.field, one.details), view).judgement.result
        for one in read_question(question(text, view), view)
    ]


async def confirm_all(db):
    """The sample folder has a notice that gives no serials. Its card would stand among those that a test counts."""
    async with Database.open(db) as database:
        library = await load_library(database)
        async with database.transaction() as connection:
            for doubt in library.doubts:
                await decide(connection, confirmation(doubt, library), "")


def listing_notices(count):
    """By form, a notice that recalls the first `count` even serials from K100000."""
    serials = [f"K{100_000 + 2 * number}" for number in range(count)]
    opening = "Stop using the machine. The following serial numbers are recalled:\n\n"
    rows = (f"DP-310,{serial},Customer {n},2026-02-{n % 28 + 1:02}\n" for n, serial in enumerate(serials))
    return {
        "bullets": {"n.md": notice(opening + "\n".join(f"- {serial}" for serial in serials))},
        "commas": {"n.md": notice(opening + ", ".join(serials) + ".")},
        "lines": {"n.txt": "RECALL: DP-310\n\n" + opening + "\n".join(serials)},
        "table": {"n.md": notice(opening + "| Serial |\n|-|\n" + "\n".join(f"| {serial} |" for serial in serials))},
        "csv": {"recall.csv": "Part,Serial,Customer,Shipped\n" + "".join(rows)},
    }
