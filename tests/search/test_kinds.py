"""What a product is called without its name, and values that are laid out as neither prose nor a plain table."""

import pytest

from tests.support.talk import talking


def _sheet(name, mass, fuse):
    return f"""---
products: [{name}]
---
# {name}

Upright freezer with two doors.

## Data

- Net weight: {mass} kg
- Packed weight: {mass + 9} kg
- Fuse: {fuse} A

## Compressor

| Item | Value | Unit |
| --- | --- | --- |
| Oil charge | {mass * 5} | ml |
| Run-in time | 6 | h |
"""


FREEZERS = {
    "a.md": _sheet("Tundra 200", 61, 10),
    "b.md": _sheet("Tundra 400", 88, 16),
    "faults.md": "# Alarms\n\n| Code | Meaning | Action |\n| --- | --- | --- |\n| A7 | Coil iced | See WI-204 |\n",
    "thaw.md": "---\nid: WI-204\n---\n# Thawing\n\n1. Empty the cabinet.\n2. Leave the doors open overnight.\n",
    "freight.csv": "consignment,state,depot\nK-101,delayed,North\nK-102,arrived,North\nK-103,delayed,West\n",
}


@pytest.fixture
async def freezers(tmp_path):
    async with talking(tmp_path / "freezers.db", folder=tmp_path / "freezers") as talk:
        await talk.add(FREEZERS)
        yield talk


async def test_the_kind_of_product_need_not_be_in_the_passage(freezers):
    assert "16 A" in (await freezers("freezer fuse on the tundra 400")).citations[0].quote


async def test_a_model_that_the_range_lacks_gets_no_other_models_answer(freezers):
    reply = await freezers("net weight of the Tundra 300")
    assert reply.status == "not_found"
    assert "61" not in reply.text


async def test_a_labelled_item_answers_alone(freezers):
    reply = await freezers("tundra 200 packed weight")
    assert "70 kg" in reply.lines[0].text
    assert "Fuse" not in reply.text


async def test_a_value_takes_its_unit_from_the_column_beside_it(freezers):
    assert "305 ml" in (await freezers("how much oil in the tundra 200 compressor")).lines[0].text


async def test_a_short_procedure_comes_with_the_row_that_points_to_it(freezers):
    assert "Leave the doors open" in (await freezers("alarm A7, how do I clear it")).text


async def test_another_word_for_a_tables_rows_is_said_to_be_one(freezers):
    reply = await freezers("which parcels are delayed")
    assert {"K-101", "K-103", "K-102"} & set(reply.text.replace("·", " ").split()) == {"K-101", "K-103"}
    assert "“parcels”" in reply.text
