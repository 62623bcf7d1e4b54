"""What shoptalk says in its own voice about fictional products whose manuals differ in a word or a footnote."""

import pytest

from tests.support.talk import talking

MANUAL = """---
products: [Tern {number}]
---
# Tern {number} manual

## Data

| Item | Value |
| --- | --- |
| Cut-out pressure | 10 bar{star} |
| Oil capacity | 1.2 L{mark} |
| Air filter | {filter} |
| Weight | {number} kg |

{footnotes}

## Winding test

Winding resistance must be {bound} 4 ohm.

## {state} engine

Valve clearance is 0.15 mm.

## Relief valve

The relief valve opens at 11 bar. {exception}

## Unloader

1. Vent the tank.
2. Fit the unloader and tighten it to 12 Nm.
3. {last_step}

## Drain

The drain opens every 45 minutes.
"""
FILES = {
    "110.md": MANUAL.format(
        number=110, star="", mark="", filter="AF-20", footnotes="", bound="above", state="Cold", exception="",
        last_step="Connect the line.",
    ),
    "220.md": MANUAL.format(
        number=220, star="*", mark=" (1)", filter="AF-22", bound="below", state="Warm",
        footnotes="* Set to 8 bar with a dryer.\n\n(1) Add 0.4 L with a cooler.",
        exception="On units built before 2024 it opens at 9 bar.", last_step="Then turn it a further 90 degrees.",
    ),
    "jobs.csv": "Job,Model,Hours,Parts cost,Labour cost\nJ-1,Tern 110,1,10,60\nJ-2,Tern 110,2,20,120\n"
    "J-3,Tern 220,3,30,180\nJ-4,Tern 110,1,5,60\n",
}  # fmt: skip


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "terns.db", folder=tmp_path / "terns") as talk:
        await talk.add(FILES)
        yield talk


@pytest.mark.parametrize(
    "question",
    ["winding resistance in ohms", "valve clearance", "relief valve pressure", "unloader torque", "cut-out pressure"],
)
async def test_an_equal_figure_under_other_conditions_is_not_the_same(talk, question):
    assert (await talk(question)).options == ("Tern 110", "Tern 220")


@pytest.mark.parametrize(
    ("question", "says", "never"),
    [
        ("Tern 220 unloader torque", "a further 90 degrees", "**12 Nm"),
        ("Tern 220 relief valve pressure", "9 bar", "**11 bar"),
        ("Tern 110 relief valve pressure", "**11 bar", "9 bar"),
        ("Tern 220 cut-out pressure", "8 bar with a dryer", "cooler"),
        ("Tern 220 oil capacity", "0.4 L with a cooler", "dryer"),
        ("cold valve clearance on the Tern 220", "Not found", "0.15"),
        ("compare the valve clearance of the Tern 110 and Tern 220", "conditions differ", "The same"),
        ("compare the Tern 110 and Tern 220", "Warm engine: Valve clearance", "Drain"),
        ("weight of the 110 and 220", "220 kg", "Not found"),
        ("which models do not use AF-20", "- Tern 220", "- Tern 110"),
        ("which models use part no AF-20", "- Tern 110", "Tern 220"),
        ("total cost of all jobs", "Parts cost + Labour cost in jobs: 485", "Parts cost in jobs"),
        ("total parts cost of all jobs", "65", "fits the question too"),
    ],
)
async def test_the_reply_holds_what_changes_the_answer(talk, question, says, never):
    text = (await talk(question)).text
    assert says in text
    assert never not in text


@pytest.mark.parametrize(
    "messages", [["which model is heaviest"], ["how often does the Tern 220 drain open", "for how long?"]]
)
async def test_a_question_about_a_product_is_not_answered_from_its_jobs(talk, messages):
    assert "jobs.csv" not in [citation.file for citation in (await talk(*messages)).citations]
