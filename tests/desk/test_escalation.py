import pytest

from engine.desk.danger.grading import alarm_in
from engine.desk.escalation import escalate, on_failure
from engine.desk.intercept import emergency
from engine.desk.queue import find_reviews, history
from engine.desk.settings import DeskSettings
from engine.search.view import View
from tests.support.desk import ASKER, PLACE, SAM, move
from tests.support.library import make_library

UNKNOWN = "what is the spoke length for a c3s rear wheel"


async def reviews_of(assistant):
    async with assistant.database.reading() as connection:
        return await find_reviews(connection)


async def test_danger_gets_the_safety_step_and_never_a_question_back(assistant, say):
    reply = await say("battery serial 2509-0412 is smoking, is it recalled?")
    assert (reply.status, reply.urgent, reply.options) == ("answered", True, ())
    assert "Get everyone out and call 911" in reply.text
    assert [citation.source for citation in reply.citations] == ["PROC-BAT-03"]
    assert [review.cause for review in await reviews_of(assistant)] == ["danger"]


async def test_supervisors_are_called_though_no_safety_step_is_readable(assistant, say):
    reply = await say("the pack is smoking", groups=["sales"])
    assert (reply.status, reply.urgent, reply.citations, reply.documents) == ("gave_up", True, (), ())
    assert "emergency services" in reply.text
    assert [review.cause for review in await reviews_of(assistant)] == ["danger"]


async def test_each_report_gets_its_own_review_unless_it_repeats_the_last(assistant, say):
    for text in ("the pack is smoking", "The pack is SMOKING", "the charger in bay 4 is smoking too"):
        await say(text)
    first, second = await reviews_of(assistant)
    assert "bay 4" in second.matter.typed
    async with assistant.database.reading() as connection:
        assert (await history(connection, first.id))[-1].text == "The pack is SMOKING"


async def test_a_report_deep_in_an_over_long_message_leads_the_card(assistant, say):
    log = "\n".join(f"Unit {number} passed its brake check and was returned." for number in range(400))
    reply = await say(f"{log}\nPriya has put her hand through the glass and there is a lot of blood.\n{log}")
    [review] = await reviews_of(assistant)
    assert reply.urgent
    assert review.matter.typed.startswith("Priya has put her hand")


async def test_a_report_leaves_a_question_back_open(say):
    assert (await say("Battery serial 2509-0412: is it affected by a recall?")).status == "clarify"
    assert (await say("Battery fire!")).urgent
    assert [verdict.result for verdict in (await say("the c3")).verdicts] == ["affected"]


async def test_a_question_about_smoke_calls_no_one(assistant, say):
    assert not (await say("what do I do if a pack smokes")).urgent
    assert await reviews_of(assistant) == []


async def test_get_me_a_person_carries_the_real_question_once(assistant, say):
    asked = await say(UNKNOWN)
    assert (await say("get me a person")).status == "gave_up"
    await say("human please")
    async with assistant.database.transaction() as connection:
        assert not (await escalate(connection, asked, ASKER.person, PLACE, "asked"))[1]
    [review] = await reviews_of(assistant)
    assert UNKNOWN in review.matter.typed
    assert review.matter.details == ("C-3S",)


async def test_a_second_question_in_the_same_conversation_gets_its_own_review(assistant, say):
    for text in (UNKNOWN, "get me a person", "what is the touch up paint code for the t7", "get me a person"):
        await say(text)
    assert len(await reviews_of(assistant)) == 2


async def test_asking_again_after_a_dismissal_reopens(assistant, say):
    await say(UNKNOWN)
    await say("get me a person")
    [review] = await reviews_of(assistant)
    await move(assistant.database, review, "dismiss", SAM, "no")
    await say("get me a person")
    assert [(review.state, review.owner) for review in await reviews_of(assistant)] == [("open", None)]


async def test_the_command_line_opens_no_review(assistant, say):
    await say("get me a person", place=None)
    assert await reviews_of(assistant) == []


async def test_a_message_that_always_fails_is_handed_over_once(assistant):
    for _ in range(2):
        async with assistant.database.transaction() as connection:
            await on_failure(connection, "m1", "the words", ASKER.person, PLACE)
    assert [(review.cause, review.matter.typed) for review in await reviews_of(assistant)] == [("failed", "the words")]


HEATING = {
    "boiler.md": """---
products: [HX-1]
---
# Boiler
## Gas supply
Connect the gas line. If the union is loose, gas may escape: do not overtighten it.
## If you smell gas
1. Touch no switch.
2. Close the main valve.
## Wiring
If the cover is off there is a risk of shock. Never work live.
## Overheating
If the cabinet smokes, do this:

- Switch off at the isolator.
- Open a window.
""",
    "dryer.md": "---\nproducts: [DR-2]\n---\n# Dryer\n## Drum\nIf the drum smokes, unplug the dryer. Keep it shut.\n",
}


@pytest.mark.parametrize(
    ("text", "products", "step"),
    [
        ("I smell gas", (), "Close the main valve"),
        ("its smoking", ("HX-1",), "Switch off at the isolator"),
        ("the DR-2 is smoking", ("HX-1",), "unplug the dryer"),
        ("the drum is smoking", (), "unplug the dryer"),
        ("he got shocked", (), "I found no safety step"),
    ],
)
def test_the_step_fits_the_hazard_and_product_and_is_no_mere_warning(tmp_path, text, products, step):
    view = View(make_library(HEATING, tmp_path), frozenset({"everyone"}))
    findings = emergency(text, alarm_in(text).hazard, view, DeskSettings(), products)
    assert step in " ".join(line.text for fact in findings.facts for line in fact.lines)
