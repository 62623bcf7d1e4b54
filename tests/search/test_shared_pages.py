"""Discovered products that share a page, and a page of one that speaks of another. All are fictional."""

import pytest

CONFIGURATION = "".join(
    f'[products.{name}]\npaths = ["/{name.lower()}/**"]\npaths_only = true\n' for name in ("Wren", "Finch", "Linkbox")
)
FILES = {
    "corpus.toml": CONFIGURATION,
    "wren/about.md": "# Wren\n\nThe Wren is a survey receiver.",
    "finch/about.md": "# Finch\n\nThe Finch is a survey receiver.\n\n## Mast\n\nTighten the mast clamp to 9 Nm.",
    "linkbox/console.md": "# Console\n\n## Baud rate\n\nOn a Wren, set the console baud rate to 57600.",
}
HEADED = "# Pairing\n\n## Wren\n\nHold the pairing button for 3 s.\n\n## Finch\n\nHold the pairing button for 8 s.\n"
ROWS = "# Pairing\n\n| Model | Hold the pairing button for |\n|-|-|\n| Wren | 3 s |\n| Finch | 8 s |\n"


@pytest.mark.parametrize("page", [HEADED, ROWS])
async def test_each_product_gets_its_own_part_of_a_shared_page(heaters, page):
    await heaters.add({**FILES, "pairing.md": page})
    assert (await heaters("how long do I hold the pairing button")).options == ("Finch", "Wren")
    assert "8 s" in (await heaters("finch")).citations[0].quote.split("\n")[0]


async def test_a_table_with_a_column_for_each_product_asks_which(heaters):
    rows = "| Feature | Wren | Finch |\n|-|-|-|\n| Power draw | 4 W | 8 W |\n| Supply voltage | 12 V | 12 V |\n"
    await heaters.add({**FILES, "overview.md": f"# Comparison\n\n{rows}"})
    assert (await heaters("supply voltage", thread="same")).status == "answered"
    assert (await heaters("power draw")).options == ("Finch", "Wren")
    assert "8 W" in (await heaters("finch")).lines[0].text


async def test_anothers_section_that_names_the_product_is_offered_with_a_warning(heaters):
    await heaters.add(FILES)
    reply = await heaters("wren console baud rate")
    assert ("57600" in reply.text, "written about Linkbox" in reply.text, reply.sure) == (True, True, False)


async def test_anothers_section_is_no_side_of_a_comparison(heaters):
    await heaters.add({**FILES, "finch/console.md": "# Finch console\n\nThe console baud rate is 9600."})
    text = (await heaters("compare the console baud rate of the wren and the finch")).text
    assert ("9600" in text, "57600" in text) == (True, False)


async def test_anothers_section_that_does_not_name_it_is_never_used(heaters):
    await heaters.add(FILES)
    assert "9 Nm" not in (await heaters("wren mast clamp torque")).model_dump_json()
