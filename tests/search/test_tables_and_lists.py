"""Tables whose unit stands in the corner, and lists of parts that name a product in only some rows."""

import pytest

from tests.support.talk import talking


def _manual(name, mass, fan):
    return f"""---
products: [{name}]
---
# {name} manual

## Data

Dry weight is {mass} kg. Supply it from a dedicated 20 A breaker.

## Fittings

| Item | Rating |
| --- | --- |
| Duct size | 150 mm |

## Burner

| Pressure (mbar) | Methane | Butane |
| --- | --- | --- |
| Minimum inlet | 17 | 25 |
| Maximum inlet | 23 | 35 |

## Springs

| Load (kg) | Turns |
| --- | --- |
| 40 | 3 |
| 60 | 5 |

## Parts

| Key | Description | Part no. |
| --- | --- | --- |
| 1 | Fan wheel | {fan} |
| 2 | Drain cap | DC-11 |
"""


DRYERS = {
    "a.md": _manual("VS-20", 61, "FW-201"),
    "b.md": _manual("VS-40", 88, "FW-402"),
    "both.md": "---\nproducts: [VS-20, VS-40]\n---\n# Workshop data\n\n## Torque values (Nm)\n\n"
    "| Fastener | Qty | VS-20 | VS-40 |\n|-|-|-|-|\n| Impeller nut | 1 | 48 | 66 |\n| Lid screw | 4 | 7 | 7 |\n",
    "kd9.txt": "KD-9 DATA\n---------\nNet weight ........ 94 kg\nMain fuse ......... MF-63\nKeep it dry.\n",
    "alarms.md": "# Alarms\n\n| Code | Fault | Action |\n|-|-|-|\n| B05 | Coil scaled | See WI-24 |\n",
    "wi-24-descaling.txt": "Descaling\n=========\n\n1. Mix the acid.\n2. Circulate it for 40 minutes.\n",
    "c.md": "---\nproducts: [KD-9]\n---\n# KD-9 manual\n\nClean the lint screen daily.\n",
    "stock.csv": 'Part No,Description,On Hand,Bin\nFW-201,"Fan wheel, small",6,A1\nFW-402,"Fan wheel, large",2,A2\n'
    'DS-20,"Door seal, VS-20",4,B1\nDS-40,"Door seal, VS-40",9,B2\nLS-5,Lint screen,7,C3\n',
    "visits.csv": "Visit,Model,Job,Invoice Total\nV-101,VS-20,Seal,100\nV-102,VS-20,Fan,300\nV-103,VS-40,Fan,900\n",
}


@pytest.fixture
async def dryers(tmp_path):
    async with talking(tmp_path / "dryers.db", folder=tmp_path / "dryers") as talk:
        await talk.add(DRYERS)
        yield talk


@pytest.mark.parametrize(
    ("turns", "says", "never"),
    [
        (["VS-20 minimum inlet pressure on butane"], "25 mbar", "35"),
        (["VS-20 minimum inlet pressure on butane", "and the max?"], "Butane: 35", "25 mbar"),
        (["VS-20 spring turns for 60 kg"], "5", "5 kg"),
        (["what size breaker does the VS-40 need"], "20 A", "150"),
        (["how much does the unit weigh", "VS-40"], "88 kg", "61"),
        (["VS-40 fan wheel part number"], "FW-402", "FW-201"),
        (["KD-9: which bin is LS-5 in"], "C3", "B2"),
        (["VS-40 impeller nut torque"], "66 Nm", "1 Nm"),
        (["impeller nut torque", "VS-20"], "48 Nm", "66 Nm"),
        (["lid screw torque"], "7", "48"),
        (["KD-9 net weight"], "94 kg", "MF-63"),
        (["what bin are the LS-5s in"], "C3", "B2"),
        (["which fan wheel does the VS-40 take"], "FW-402", "FW-201"),
        (["which fan wheel do I need to order", "VS-40"], "FW-402", "FW-201"),
        (["what machines does drain cap DC-11 fit"], "2 products", "KD-9"),
        (["B05, how do I sort it step by step"], "40 minutes", "lint"),
        (["what all does the DC-11 fit"], "2 products", "KD-9"),
        (["avg invoice total on VS-20 jobs"], "200", "433"),
    ],
)
async def test_the_right_cell_answers(dryers, turns, says, never):
    reply = await dryers(*turns)
    assert reply.status == "answered"
    assert says in reply.text
    assert never not in reply.text


async def test_a_row_that_differs_by_column_asks_for_the_product(dryers):
    assert (await dryers("impeller nut torque")).options == ("VS-20", "VS-40")
