"""What the asker gets: a sure answer or the closest passage, both parts of a question, and a procedure in parts."""

import pytest

from tests.support.talk import talking

_STEPS = "\n".join(f"{n}. Undo clip {n} of the tank liner, and put it in a tray for later." for n in range(1, 70))
FILES = {
    "pump-cable.md": "# Pump cable\n\n| Item | Value |\n| --- | --- |\n| Voltage | 300 V |\n| Length | 2 m |\n",
    "flow-meter.md": "# Flow meter\n\nThe flow meter has a 48 meter lead. Mount it with the arrow pointing up.\n",
    "axles.md": "# Wheels\n\n| Fastener | Torque |\n| --- | --- |\n| Front axle | 17 Nm |\n| Rear axle | 47 Nm |\n"
    "| Seat clamp | 9 Nm |\n",
    "gearbox.md": "# Gearbox\n\nThe gearbox holds 1.5 litres of oil.\n",
    "tyres.md": "# Tyres\n\nInflate the tyres to 2.4 bar.\n",
    "washing.md": "# Washing\n\nWipe the covers with a damp cloth after each shift, and let them dry in the air. "
    "Never use a pressure washer on the display. Dry the chain, oil it lightly, and put the covers back on.\n",
    "liner.md": f"# Replacing the liner\n\nWARNING: The tank is hot.\n\n{_STEPS}",
    "faults.md": "# Troubleshooting\n\n## The clock resets\n\nRefer to the [controller page](controller.md).\n",
    "controller.md": "# Controller\n\n## The clock resets\n\nReplace the coin cell.\n\n## Ports\n\nIt has two.\n",
}


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "shop.db", folder=tmp_path / "docs") as talk:
        await talk.add(FILES)
        yield talk


async def test_a_sure_answer_leads_with_the_value(talk):
    reply = await talk("rear axle torque")
    assert reply.sure
    assert reply.text.startswith("**") and "47 Nm" in reply.lines[0].text
    assert not reply.offers_supervisor


@pytest.mark.parametrize("question", ["pump voltage", "price of the flow meter"])
async def test_bold_is_for_the_very_thing_asked(talk, question):
    reply = await talk(question)
    assert reply.lines[0].text.startswith(("Not found", "This is the closest passage"))
    assert reply.offers_supervisor


async def test_a_value_with_two_sides_gets_both(talk):
    text = (await talk("axle torque?")).text
    assert "17 Nm" in text and "47 Nm" in text


async def test_a_two_part_question_gets_both_parts(talk):
    text = (await talk("how much oil does the gearbox hold and what pressure for the tyres")).text
    assert "1.5 litres" in text and "2.4 bar" in text


async def test_a_yes_or_no_question_gets_the_sentence_that_decides_it(talk):
    assert "Never use a pressure washer" in (await talk("can I use a pressure washer on the display")).text


async def test_a_long_procedure_comes_whole_in_parts(talk):
    parts = [await talk("how do I replace the liner", thread="t")]
    assert "The tank is hot" in parts[0].text and "next" in parts[0].text.casefold()
    while "69. Undo" not in parts[-1].text and len(parts) < 5:
        parts.append(await talk("next", thread="t"))
    assert all(len(part.text) <= 3000 for part in parts)
    whole = "\n".join(part.text for part in parts)
    assert [whole.count(f"Undo clip {n} of") for n in range(1, 70)] == [1] * 69


async def test_a_passage_that_only_points_is_followed(talk):
    assert "coin cell" in (await talk("the clock resets itself")).text


async def test_a_products_own_value_is_not_taken_from_an_accessorys_sheet(talk):
    await talk.add(
        {
            "otter.md": "---\nproducts: [Otter]\n---\n# Otter manual\n\nCharge the Otter overnight.\n",
            "mast.md": "# Camera mast\n\n| Item | Value |\n| --- | --- |\n| Maximum payload | 2.7 kg |\n",
        }
    )
    assert (await talk("otter max payload")).offers_supervisor


@pytest.mark.parametrize("question", ["brake bleed procedure", "how do I bleed the brakes"])
async def test_a_procedure_comes_under_its_jobs_name_with_its_warnings_and_tools(dealer, question):
    reply = await dealer(question, groups=["service"])
    assert reply.lines[0].text == "Bleeding hydraulic brakes"
    assert all(words in reply.text for words in ("mineral oil only", "TL-114", "7. Refit pads"))


async def test_a_comparison_of_what_no_document_gives_is_not_put_forward(dealer):
    assert (await dealer("compare c3 and t7 range", groups=["service"])).offers_supervisor
