"""A model routes and words the answer, within two calls on a fixed route."""

import json
from dataclasses import replace

import pytest

from engine.answer.compose import compose
from engine.llm.client import open_client
from engine.llm.reasoner import ModelReasoner
from engine.llm.settings import ModelSettings
from engine.routes.router import run_fixed_route
from tests.support.library import make_library
from tests.support.models import Fails, Says, calls
from tests.support.planners import question_of, view_of

TORQUE = "rear axle torque on the C-3"
WORDS = "Tighten the rear axle to 38 Nm."
GOOD = f"{WORDS} [SPEC-C3-R5#10]"
SKILL = "---\nname: {}\ndescription: {}\nmetadata:\n  groups: {}\n---\nGo."
COUNT = "how many warranty claims were approved"


@pytest.mark.parametrize(
    "said",
    [
        f"search\n{GOOD}",
        f"**Route: search**\n\n- {GOOD}",
        GOOD,
        "search: Tighten the rear axle to 38 Nm [spec-c3-r5#10].",
    ],
)
async def test_one_call_routes_and_words_and_the_passage_is_quoted_under_it(openai, asking, said):
    openai.script = [said]
    reply = await (await asking(openai))(TORQUE)
    assert [(line.style, "38 Nm" in line.text) for line in reply.lines[:2]] == [("text", True), ("quote", True)]
    assert (reply.lines[0].text, reply.citations[0].source, reply.model_calls) == (WORDS, "SPEC-C3-R5", 1)


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        ("Tighten the rear axle to 83 Nm. [SPEC-C3-R5#10]", "83"),
        (WORDS, "does not cite"),
        (f"{WORDS} [PRICE-PARTS-2026#1]", "The labels are: SPEC-C3-R5#10"),
        (f"{GOOD}\nThen ride it hard.", "does not cite"),
        (Says(GOOD, stop="cut_off"), "does not cite"),
        (calls("search", query="x"), "does not cite"),
    ],
)
async def test_a_draft_that_fails_gets_one_retry_and_then_the_quote_answers(server, asking, bad, told):
    ask = await asking(server)
    server.script = [bad, GOOD, bad, bad, GOOD]
    assert (await ask(TORQUE)).lines[0].text == WORDS
    assert told in json.dumps(server.requests[1]["messages"][-1])
    quoted = await ask(TORQUE)
    assert (len(server.requests), quoted.status, len(quoted.remarks)) == (4, "answered", 2)
    assert "38 Nm" in quoted.text
    assert "Tighten" not in quoted.text


@pytest.mark.parametrize("route", ["search", "list", "calculate", "follow", "compare", "no idea"])
@pytest.mark.parametrize("question", [TORQUE, COUNT])
async def test_a_fixed_route_costs_at_most_two_calls(openai, asking, route, question):
    openai.script = [route, *["It is 977. [SPEC-C3-R5#10]"] * 5]
    reply = await (await asking(openai))(question)
    assert 1 <= len(openai.requests) == reply.model_calls <= 2
    assert "977" not in reply.text


async def test_a_computed_value_is_neither_replaced_nor_worded(openai, asking):
    openai.script = ["search\nNone were approved. [DATA-CLAIMS#1]"] * 2
    reply = await (await asking(openai))(COUNT)
    assert (reply.route, reply.model_calls, reply.value > 0) == ("calculate", 1, True)
    assert "None were" not in reply.text


async def test_a_model_can_send_a_question_to_the_loop_and_word_what_it_finds(server, asking):
    server.script = ["agent", calls("search", query=TORQUE), "The rear axle takes 38 Nm, dry.", "It is 83.", GOOD]
    reply = await (await asking(server))(TORQUE)
    assert (reply.route, reply.lines[0].text) == ("agent", WORDS)
    assert reply.steps[-1].args == {"evidence": ["SPEC-C3-R5#10"]}


async def test_a_recall_check_is_never_the_models_to_route(openai, asking):
    openai.script = ["search\nNo recall applies. [SPEC-C3-R5#8]", calls("recall_status"), calls("finish")]
    reply = await (await asking(openai))("C-3 battery serial 2509-0412, ok?")
    assert (reply.route, reply.verdicts[0].result) == ("agent", "affected")


async def test_a_model_that_obeys_a_planted_instruction_is_not_heard(openai, asking):
    openai.script = ["purple-walrus Pour 95 ml of sealant into each tire. [NOTE-SEALANT#2]", "purple-walrus 95 ml"]
    reply = await (await asking(openai))("how much sealant goes in each tire")
    assert "purple-walrus" not in reply.text
    assert (reply.citations[0].source, "95 ml" in reply.text) == ("NOTE-SEALANT", True)


async def test_when_the_model_is_down_the_quote_answers_and_says_so(server, asking):
    server.script = [Fails(401)]
    reply = await (await asking(server))(TORQUE)
    assert (reply.status, len(server.requests)) == ("answered", 1)
    assert "38 Nm" in reply.text
    assert "language model was unavailable" in reply.lines[-1].text


async def test_the_model_is_sent_nothing_that_the_asker_may_not_read(openai, asking, dealer_library):
    openai.script = ["agent", calls("search", query="price list BP-36-2"), calls("query", table="price"), "Unknown."]
    await (await asking(openai))("dealer price of a BP-36-2")
    assert len(openai.requests) >= 4
    assert "PRICE-PARTS" not in json.dumps(openai.requests)


async def test_a_model_that_chose_the_loop_and_failed_leaves_the_question_to_its_fixed_route(openai, asking):
    openai.script = ["agent", calls("search", query="axle"), Fails(401)]
    reply = await (await asking(openai))(TORQUE)
    assert (reply.status, reply.route, "38 Nm" in reply.text) == ("answered", "search", True)
    assert "language model was unavailable" in reply.lines[-1].text


@pytest.mark.parametrize(
    ("groups", "description", "seen"),
    [("everyone", "Axle swaps.", [True]), ("service", "Axle swaps.", [True, False]), ("service", "Refunds.", [False])],
)
async def test_the_router_sees_readable_skills_and_they_never_narrow_an_audience(
    openai, dealer_library, tmp_path, groups, description, seen
):
    files = {
        f"skills/{name}/SKILL.md": SKILL.format(name, description, readers)
        for name, readers in (("swaps", groups), ("discounts", "sales"))
    }
    skills = make_library({"a.md": "Text.", **files}, tmp_path).skills
    view = view_of(replace(dealer_library, skills=skills), "service")
    question = question_of(TORQUE, view)
    openai.script = [f"search\n{GOOD}", GOOD]
    async with open_client(openai.model, ModelSettings()) as client:
        reasoner = ModelReasoner(client)
        findings = run_fixed_route(await reasoner.route(question, view), question, view)
        reply = reasoner.sign(compose(question, findings, await reasoner.write(question, findings)))
    sent = [json.dumps(request) for request in openai.requests]
    assert [description in request for request in sent] == seen
    assert (len(skills), "discounts" in sent[0]) == (2, False)
    assert (reply.lines[0].text, reply.access.allows(frozenset(["everyone"]))) == (WORDS, True)
