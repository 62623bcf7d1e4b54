"""Questions that a neighbouring table, column or product could be mistaken for."""

import pytest

from tests.support.tables import ask, view_of

FILES = {
    "corpus.toml": "[products.LP-20]\n[products.LP-30]\n",
    "visits.csv": "Visit,Site,Fitter,State\nV-101,Mill,Ada,waiting on parts\nV-102,Pier,Ben,done\nV-103,Bay,Ben,done\n",
    "orders.csv": "Order No,Order Date,Docket,Visit\nPR-501,2025-03-01,DK-9001,V-101\nPR-502,2025-03-02,,V-102\n",
    "calls.csv": "Call,Customer,Labour hours\nK-1,Quarry,3\nK-2,Quarry,4.5\nK-3,Dairy,1\n",
    "freight.csv": "Docket,Last Seen,Received By\nDK-9001,Tarbert,Okafor\n",
    "stock.csv": "SKU,Item,Qty Available\nRU-21,Roller unit,7\nRU-31,Roller unit,12\nBU-21,Blade unit,3\n",
    "range.md": "# The range\n\n## LP-20\n\nThe roller unit is RU-21. The blade unit is BU-21.\n\n"
    "## LP-30\n\nThe roller unit is RU-31.\n\n"
    "## Alarms\n\n| Alarm | Lock off |\n|-|-|\n| A-1 | Yes |\n| A-2 | No |\n| A-3 | Yes |\n\n"
    "## Warnings of the LP-30\n\n| Warning | Evacuate |\n|-|-|\n| W-1 | Yes |\n| W-2 | No |\n| W-3 | Yes |\n",
    "lamps.md": "# Lamps\n\n| Lamp | Operator may keep working |\n|-|-|\n| L-1 | Yes |\n| L-2 | No |\n| L-3 | No |\n",
    "codes.md": "# Codes\n\n| Code | Engine response | Action |\n|-|-|-|\n| C-1 | Limp mode | Wait |\n"
    "| C-2 | Stops | Check the level and confirm it with a mechanical gauge |\n| C-3 | Limp mode | Reset |\n",
    "memo.md": "---\nid: PR-900\n---\n# Memo\n\nOrder early.\n",
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(FILES, tmp_path_factory.mktemp("neighbours"))


@pytest.mark.parametrize(
    ("question", "says", "never"),
    [
        ("where is order PR-501", "Tarbert", "Mill"),
        ("where is order 501", "Tarbert", "Mill"),
        ("where is order PR-502", "PR-502", "Pier"),
        ("who took delivery of PR-501", "Okafor", "Ada"),
        ("which fitter is PR-501 for", "Ada", "Okafor"),
        ("how many rollers for an LP-30 do we have", "RU-31", "RU-21"),
        ("models with roller unit RU-31", "1 product with RU-31", "LP-20"),
        ("how many times have we been out to the quarry", "2", "7.5"),
        ("every visit thats waiting on parts", "V-101", "V-102"),
        ("which LP-20 alarms mean i have to lock it off", "A-3", "A-2"),
        ("which codes put the engine in limp mode", "C-3", "C-2"),
        ("which lamps mean the operator cant keep working", "L-2", "L-1"),
        ("which lamps mean the operator can keep working", "L-1", "L-2"),
    ],
)
async def test_the_right_rows_answer(view, question, says, never):
    _, text, _ = await ask(question, view)
    assert says in text
    assert never not in text


@pytest.mark.parametrize(
    "question",
    [
        "which roller unit does it take",
        "LP-20 roller unit part number",
        "which LP-20 warnings mean evacuate",
        "what order does PR-900 give",
    ],
)
async def test_what_no_table_settles_is_left_to_search(view, question):
    assert (await ask(question, view))[0] is None
