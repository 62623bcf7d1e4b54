import pytest

from engine.conversation.message import Message
from tests.support.talk import talking


@pytest.mark.parametrize("answer", ["birch", "the Birch", "its a birch sorry", "not the aster, the birch"])
async def test_the_product_finishes_the_pending_question(heaters, answer):
    assert (await heaters("inlet union torque?")).options == ("Aster", "Birch")
    assert "42" in (await heaters(answer)).lines[0].text


async def test_a_pending_question_outlives_thanks_and_a_restart(heaters, tmp_path):
    await heaters("inlet union torque?", "thanks")
    async with talking(tmp_path / "heaters.db") as restarted:
        assert "31" in (await restarted("aster")).lines[0].text


async def test_a_new_question_while_one_is_pending_is_taken_as_new(heaters):
    reply = await heaters("inlet union torque?", "which pump is in the birch")
    assert "CP-200" in reply.text
    assert "42" not in reply.text


@pytest.mark.parametrize(
    ("followup", "value"),
    [
        ("and the birch?", "42"),
        ("same for Birch", "42"),
        ("my bad, it's actually a birch", "42"),
        ("what about the outlet one", "27"),
        ("and the birch outlet?", "38"),
    ],
)
async def test_a_followup_keeps_the_subject(heaters, followup, value):
    assert value in (await heaters("aster inlet union torque", followup)).lines[0].text


async def test_a_followup_on_another_section_keeps_the_product(heaters):
    assert "CP-100" in (await heaters("aster inlet union torque", "which pump does it have")).citations[0].quote


async def test_a_followup_on_another_part_keeps_the_product(heaters):
    reply = await heaters("aster inlet union torque", "and the flue clamp?")
    assert "Flue clamp" in reply.citations[0].quote.split("\n")[0]
    assert "Aster" in reply.citations[0].title


@pytest.mark.parametrize("followup", ["and the Cedar?", "what about the ZX-9"])
async def test_an_unknown_product_never_gets_the_earlier_products_answer(heaters, followup):
    assert (await heaters("aster inlet union torque", followup)).status != "answered"


async def test_those_means_the_part_that_was_just_named(heaters):
    reply = await heaters("which pump is in the birch", "how many of those are on hand")
    assert "12" in reply.lines[0].text


async def test_threads_never_mix(heaters):
    await heaters("aster inlet union torque", thread="a")
    await heaters("birch inlet union torque", thread="b")
    assert "27" in (await heaters("and the outlet?", thread="a")).lines[0].text


@pytest.mark.parametrize(
    ("followup", "verdicts"),
    [
        ("and P24-1500?", ["affected"]),
        ("oops typo, it's P24-1500", ["affected"]),
        ("P24-1500 and P24-3000?", ["affected", "not_affected"]),
    ],
)
async def test_another_serial_is_checked_against_the_same_part(heaters, followup, verdicts):
    reply = await heaters("aster pump serial P24-2500 recalled?", followup)
    assert [(verdict.part, verdict.result) for verdict in reply.verdicts] == [("CP-100", v) for v in verdicts]


async def test_a_product_that_was_only_assumed_never_clears_a_serial(heaters):
    reply = await heaters("birch inlet union torque", "is pump serial P24-1500 recalled?")
    assert (reply.status, reply.verdicts) == ("clarify", ())


async def test_a_word_borrowed_from_a_document_goes_when_access_to_it_does(heaters):
    await heaters.add({"cedar.md": "---\nproducts: [Cedar]\naccess: [lab]\n---\n# Cedar\n\nIts pump is CP-777.\n"})
    assert "CP-777" in (await heaters("which pump is in the cedar", groups=["lab"])).text
    reply = await heaters("how many of those are on hand", groups=[])
    assert "CP-777" not in reply.model_dump_json()


@pytest.mark.parametrize(
    ("text", "follows_bot", "is_for_bot"),
    [
        ("birch", False, True),
        ("and the outlet?", True, True),
        ("and the outlet?", False, False),
        ("get me a person", False, True),
        ("I had a birch do that last week", True, False),
        ("has anyone seen my spanner?", True, False),
        ("lunch at noon", True, False),
    ],
)
async def test_which_unmentioned_replies_are_for_the_bot(heaters, text, follows_bot, is_for_bot):
    await heaters("inlet union torque?")
    for person, expected in [("command-line", is_for_bot), ("colleague", False)]:
        message = Message(text, person, frozenset(["everyone"]), "t")
        assert await heaters.assistant.is_for_bot(message, follows_bot=follows_bot) is expected


PRESSES = {
    f"{name}.md": f"---\nproducts: [{name}]\n---\n# {name}\n\n## Ratings\n\nThe platen weighs {weight} kg.\n\n"
    f"## Parts\n\nIt has drive belt DB-{weight} and air filter AF-{weight}.\n"
    for name, weight in (("TK-70", 41), ("TK-70H", 58))
} | {"stock.csv": "part,on hand\nDB-41,6\nAF-41,23\n"}


async def test_a_word_that_only_tells_siblings_apart_still_settles_which_product(heaters):
    await heaters.add(PRESSES)
    assert "41 kg" in (await heaters("what does the platen weigh", "plain tk70")).text


@pytest.mark.parametrize("then", ["got any? how many", "how many do we have", "in stock?"])
async def test_stock_is_of_the_part_that_was_asked_for_among_those_quoted(heaters, then):
    await heaters.add(PRESSES)
    assert "on hand: 23" in (await heaters("which air filter for the tk70", then)).text


async def test_a_new_thing_takes_the_place_of_the_row_that_was_answered(heaters):
    rows = "| Drain solenoid valve | 2 °C |\n| Fan motor | -25 °C |\n| Display | -10 °C |\n"
    await heaters.add({"cold.md": f"# Limits of valves and motors\n\n| Part | Lowest temperature |\n|-|-|\n{rows}"})
    assert "-25" in (await heaters("lowest temperature for the drain solenoid valve", "and the motor?")).text
