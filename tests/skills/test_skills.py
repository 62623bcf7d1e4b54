import pytest

from engine.request.reading import read_alone
from engine.routes.processes import matching_skill
from engine.search.view import View
from tests.support.library import read_folder, write_folder
from tests.support.models import OpenAI, calls, serving
from tests.support.talk import talking

# Model-labelled: when each shipped skill must be chosen, and when it must not.
CASES = {
    "battery-recall-check": (
        ["how do I check a battery for a recall", "what's the process for a battery recall check"],
        [
            "c3 battery 2509-0412, how do I check if it's recalled",
            "how do I store a battery over winter",
            "how to ship a battery pack",
        ],
    ),
    "warranty-claim": (
        ["how do I file a warranty claim", "walk me through submitting a claim for a failed part", "warranty claim"],
        ["how many warranty claims on the t7", "how long is the frame warranty", "what did claim WC-7345 cost"],
    ),
    "returns": (
        ["customer wants to return a helmet", "what's the process for returns"],
        ["how do I return the old drive unit", "how do I send back a cracked pack"],
    ),
    "order-status": (
        ["how do I track a parts order", "my order is late, what do I do"],
        ["where is order SO-41050", "how do I order a duplicate key", "show me all orders on backorder"],
    ),
}

SKILL = """---
name: descale
description: Descale a heat exchanger that is blocked with limescale.
allowed-tools: search
metadata:
  version: 2.10
  groups: Service, lab
---
# Descaling

1. Isolate the heater.
2. Pump the solution through for 25 minutes.
"""
FILES = {
    "skills/descale/SKILL.md": SKILL,
    "skills/descale/references/mix.md": "Mix 80 g in a bucket.",
    "skills/descale/scripts/notes.txt": "Never offered.",
}


@pytest.mark.parametrize("name", CASES)
def test_a_shipped_skill_is_chosen_when_it_must_be_and_only_then(dealer_library, name):
    view = View(dealer_library, frozenset(["everyone", "service"]))

    def chosen(text):
        request = read_alone(text, view)
        skill = matching_skill(request, view) if request.intent == "process" else None
        return skill and skill.name

    must, must_not = CASES[name]
    assert [chosen(text) for text in must] == [name] * len(must)
    assert [chosen(text) for text in must_not] == [None] * len(must_not)


@pytest.mark.parametrize("text", ["How do I quarantine a battery pack?", "battery pack quarantine procedure"])
async def test_a_skill_never_displaces_the_document_that_answers(dealer, text):
    reply = await dealer(text)
    assert {citation.source for citation in reply.citations} == {"PROC-BAT-03"}
    assert any(line.style == "warning" and line.text.startswith("DANGER") for line in reply.lines)


async def test_a_procedure_wins_over_a_skill_of_its_own_name(heaters):
    steps = "# Descaling the heat exchanger\n\nWARNING: The acid burns.\n\n1. Close the valves.\n2. Flush it."
    await heaters.add(FILES | {"descaling.md": steps})
    assert "The acid burns" in (await heaters("how do I descale the heat exchanger")).text


async def test_a_skill_shows_its_steps_and_not_its_settings(dealer):
    reply = await dealer("how do I file a warranty claim")
    assert reply.lines[1].text.startswith("1. Ask for the date of sale")


async def test_a_new_file_is_a_new_process_for_its_groups_alone(heaters):
    before = await heaters("how do I descale it", groups=[], thread="a")
    await heaters.add(FILES)
    reply = await heaters("how do I descale the heat exchanger")
    assert reply.text.index("Isolate") < reply.text.index("25 minutes")
    assert (reply.steps[0].skill, reply.citations[0].file) == ("descale 2.10", "skills/descale/SKILL.md")
    assert await heaters.assistant.access_today(reply.documents) == reply.access
    assert (await heaters("how do I descale it", groups=[], thread="b")).text == before.text


async def test_a_model_loads_a_body_and_a_reference_on_demand_and_its_tools_narrow(heaters, tmp_path, monkeypatch):
    await heaters.add(FILES)
    async with (
        serving(OpenAI(), monkeypatch) as server,
        talking(tmp_path / "heaters.db", model=server.model) as talk,
    ):
        server.script = [
            calls("load_skill", name="descale"),
            calls("load_skill", name="descale", file="scripts/notes.txt"),
            calls("read", document="PROC-PUMP-1"),
            calls("load_skill", name="descale", file="references/mix.md"),
            calls("finish", evidence=["skills/descale/references/mix.md#1"]),
        ]
        reply = await talk("the exchanger is furred up")
    first, second = map(str, server.requests[:2])
    assert ("limescale" in first, "25 minutes" in first, "25 minutes" in second) == (True, False, True)
    assert [step.ok for step in reply.steps] == [True, False, False, True, True]
    assert "80 g" in reply.text
    assert all(request["tools"] == server.requests[0]["tools"] for request in server.requests)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("name: descale", "name: other"), "must be that of its folder"),
        (("description:", "summary:"), "description"),
        (("metadata:\n  version: 2.10\n  groups", "groups"), "under metadata"),
        (("version: 2.10", "version: [2"), "left out"),
        (("  groups", "  access"), "as groups under metadata"),
        (("  groups", "  group"), "as groups under metadata"),
    ],
)
def test_a_bad_skill_is_left_out_with_its_cause(tmp_path, change, cause):
    files = {"a.md": "Text.", "skills/descale/SKILL.md": SKILL.replace(*change)}
    library, report = read_folder(write_folder(files, tmp_path))
    assert library.skills == ()
    assert any(cause in warning for warning in report.warnings)


def test_a_link_in_a_skill_shows_no_other_file(tmp_path):
    write_folder(FILES | {"secret.md": "---\naccess: [board]\n---\nHidden."}, tmp_path)
    (tmp_path / "skills/descale/references/link.md").symlink_to(tmp_path / "secret.md")
    [skill] = read_folder(tmp_path)[0].skills
    assert list(skill.references) == ["references/mix.md"]


def test_a_hidden_folder_in_a_skill_is_not_read(tmp_path):
    write_folder(FILES | {"skills/descale/.drafts/old.md": "Old steps."}, tmp_path)
    [skill] = read_folder(tmp_path)[0].skills
    assert list(skill.references) == ["references/mix.md"]


def test_commas_keep_a_group_name_of_two_words_whole(tmp_path):
    skill = "---\nname: a\ndescription: A.\nmetadata:\n  groups: field service, parts\n---\nStep."
    [skill] = read_folder(write_folder({"a.md": "Text.", "skills/a/SKILL.md": skill}, tmp_path))[0].skills
    assert skill.access.clauses == (("field service", "parts"),)
