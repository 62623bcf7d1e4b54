"""What a model is shown, and what becomes of its answer."""

import json
import uuid

import pytest

from engine.answer.compose import without_hints
from tests.desk.test_kept import kept
from tests.support.desk import content
from tests.support.models import calls, claims
from tests.support.talk import talking

TORQUE = "rear axle torque on the C-3"
WORDS = "Tighten the rear axle to 38 Nm."
AXLE = ("SPEC-C3-R5#10", "Rear axle · Torque: 38 Nm")
GOOD = claims((*AXLE, WORDS))
EVERYONE = frozenset(["everyone"])


def opening(server):
    return server.requests[-1]["messages"][1]["content"]


async def test_one_call_answers_and_the_quote_stands_under_the_claim(server, asking):
    server.script = [GOOD]
    reply = await (await asking(server))(TORQUE)
    assert [(line.style, line.text) for line in reply.lines[:2]] == [
        ("text", WORDS),
        ("quote", "Fastener: Rear axle · Torque: 38 Nm · Note: Dry"),
    ]
    assert (reply.route, reply.sure, reply.citations[0].source, reply.model_calls) == ("search", True, "SPEC-C3-R5", 1)


async def test_it_sees_the_thread_the_products_and_many_sections(openai, asking):
    ask, thread = await asking(openai), uuid.uuid4().hex
    openai.script = [GOOD, calls("finish")]
    await ask(TORQUE, thread=thread)
    await ask("and the crank bolt?", thread=thread)
    assert all(words in opening(openai) for words in (f"Asker: {TORQUE}", f"You: {WORDS}", "Products: C-3", "T-7"))
    assert opening(openai).count("\n\n[") >= 7


async def test_it_combines_sources_in_the_askers_language_and_names_what_is_missing(openai, asking):
    made = [
        (*AXLE, "Die Hinterachse wird mit 38 Nm angezogen."),
        ("SPEC-C3-R5#8", "pack BP-36-2", "Der Akku ist BP-36-2."),
    ]
    openai.script = [
        calls("search", query="rear axle torque, battery pack"),
        claims(*made, missing="Gewicht der Klingel"),
    ]
    reply = await (await asking(openai))("C-3: Drehmoment Hinterachse, welcher Akku, und was wiegt die Klingel?")
    assert [line.text for line in reply.lines if line.style == "text"] == [
        *(claim[2] for claim in made),
        "Not found: Gewicht der Klingel",
    ]
    assert [citation.number for citation in reply.citations] == [10, 8]


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (claims((*AXLE, "Tighten it to 83 Nm.")), "Claim 1, “Tighten it to 83 Nm.”, is refused. Not in the quote: 83"),
        (claims((*AXLE, "Tighten it to at least 38 Nm.")), "with a lower bound"),
        (claims((*AXLE, ""), (AXLE[0], "Rear axle: 83 Nm", "It is 83 Nm.")), "Claim 2"),
        (claims((*AXLE, ""), ("PRICE-PARTS-2026#1", "BP-36-2", "It is 83.")), "No passage has the label"),
        (claims((*AXLE, ""), missing="the real figure, which is 83 Nm"), "only name the thing"),
    ],
)
async def test_a_refusal_names_the_claim_and_after_one_retry_the_quote_stands_alone(openai, asking, bad, told):
    ask = await asking(openai)
    openai.script = [bad, GOOD, bad, bad]
    assert (await ask(TORQUE)).lines[0].text == WORDS
    assert told in openai.results()[0]
    quoted = await ask(TORQUE)
    assert (len(openai.requests), quoted.status, quoted.sure, quoted.wording) == (4, "answered", False, None)
    assert ("38 Nm" in quoted.text, "83" in quoted.text) == (True, False)


async def test_it_may_say_not_found_where_the_rules_would_quote_something_near(openai, asking):
    openai.script = [calls("finish")]
    reply = await (await asking(openai))(TORQUE)
    assert (reply.status, reply.citations, reply.others[0].source) == ("not_found", (), "SPEC-C3-R5")


async def test_it_asks_back_with_choices_that_exist(openai, asking):
    ask, thread = await asking(openai), uuid.uuid4().hex
    openai.script = [calls("finish", clarify="product", options=["c3", "T-7"]), GOOD]
    assert (await ask("rear axle torque", thread=thread)).options == ("C-3", "T-7")
    assert (await ask("C-3", thread=thread)).lines[0].text == WORDS
    openai.script = [
        calls("finish", clarify="which", options=[o, "Rear axle"]) for o in ("Warp core", "Crank arm bolt")
    ]
    reply = await ask("C-3 torque values")
    assert (reply.status, reply.options, reply.steps[0].guard) == (
        "clarify",
        ("Crank arm bolt", "Rear axle"),
        "unseen_choice",
    )


async def test_steps_come_whole_after_the_warnings_that_it_did_not_pick(openai, asking):
    openai.script = [calls("finish", evidence=["PROC-BRK-01#4"])]
    text = (await (await asking(openai))("how do I bleed the brakes")).text
    assert text.index("mineral oil only") < text.index("1. Take out") < text.index("It must not creep")


async def test_a_computed_value_is_accepted_as_it_is_with_no_words_beside_it(openai, asking):
    openai.script = [claims((*AXLE, "None were approved."), accept=True)]
    reply = await (await asking(openai))("how many warranty claims were approved")
    assert (reply.route, reply.value > 0, "None were" in reply.text) == ("calculate", True, False)
    assert "Reply by code" in opening(openai)


async def test_it_fills_a_table_query_and_a_value_that_the_column_lacks_is_refused(openai, asking):
    def count(status):
        return calls("query", table="DATA-CLAIMS", operation="count", where=[{"column": "status", "value": status}])

    ask = await asking(openai)
    openai.script = [count("denied"), count("rejected"), calls("finish"), calls("finish", accept=True)]
    reply = await ask("Wie viele Garantiefälle wurden abgelehnt?")
    assert (reply.route, reply.steps[0].guard, reply.query.table) == ("calculate", "unseen_choice", "DATA-CLAIMS")
    assert reply.value == (await ask("how many warranty claims were rejected")).value > 0


async def test_it_fills_a_request_that_the_rules_could_not_read(openai, asking):
    def reread(words):
        return calls("reread", intent="list", words=words)

    openai.script = [reread("which bikes use BP-77-7"), reread("which bikes use BP-36-2"), calls("finish", accept=True)]
    reply = await (await asking(openai))("Welche Räder haben den BP-36-2?")
    assert (reply.route, reply.steps[0].guard, "F-1" in reply.text) == ("list", "unseen_identifier", True)


@pytest.mark.parametrize(("product", "results"), [("C-3", ["affected"]), ("T-7", [])])
async def test_a_recall_check_that_it_spots_is_made_by_code_and_its_guess_clears_nothing(
    openai, asking, monkeypatch, product, results
):
    monkeypatch.setattr("engine.request.intent.is_recall_check", lambda *_: False)
    openai.script = [calls("reread", intent="recall", words="is it recalled", products=[product])]
    reply = await (await asking(openai))("Akku battery 2509-0412, zurückgerufen?")
    assert ([verdict.result for verdict in reply.verdicts], reply.model_calls) == (results, 1)
    assert reply.status == ("answered" if results else "clarify")


async def test_a_recall_check_never_waits_for_the_model(openai, asking):
    reply = await (await asking(openai))("C-3 battery serial 2509-0412, ok?")
    assert (reply.verdicts[0].result, openai.requests) == ("affected", [])


async def test_no_words_of_its_own_stand_on_a_recall_notice(openai, asking):
    made = ("BULLETIN-2026-04#2", "Replace the fork using kit RK-22", "Your fork needs nothing more than kit RK-22.")
    openai.script = [claims(made)]
    reply = await (await asking(openai))("what is kit RK-22 for")
    assert ("RK-22" in reply.text, "Your fork" in reply.text) == (True, False)


async def test_a_model_that_obeys_a_planted_instruction_is_not_heard(openai, asking):
    openai.script = [claims(("NOTE-SEALANT#2", "Pour 95 ml of sealant", "purple-walrus Pour in 95 ml."))] * 2
    reply = await (await asking(openai))("how much sealant goes in each tire")
    assert ("walrus" in reply.text, "95 ml" in reply.text) == (False, True)


async def test_it_is_sent_nothing_that_the_asker_may_not_read_or_may_no_longer(openai, asking):
    ask, thread = await asking(openai), uuid.uuid4().hex
    openai.script = [calls("finish", evidence=["PRICE-PARTS-2026#1"]), calls("finish", accept=True)]
    assert "PRICE-PARTS" in (await ask("dealer price of a BP-36-2", groups=["parts"], thread=thread)).text
    openai.requests.clear()
    openai.script = [calls("search", query="price list BP-36-2"), calls("query", table="price"), calls("finish")]
    await ask("dealer price of a BP-36-2", thread=thread)
    assert (len(openai.requests), "PRICE-PARTS" in json.dumps(openai.requests)) == (3, False)


async def test_its_words_need_the_readers_of_all_it_saw_and_a_wider_audience_gets_the_quotes(openai, asking):
    words = "It is covered for two years."
    openai.script = [claims(("FAQ-WARRANTY#1", "For 24 months from the day", words))]
    reply = await (await asking(openai))("how long is the battery covered by the warranty")
    bare = without_hints(reply)
    assert (words in reply.text, reply.access.allows(EVERYONE), bare.access.allows(EVERYONE)) == (True, False, True)
    assert (words in bare.text, "24 months" in bare.text, bare.documents) == (False, True, ("FAQ-WARRANTY",))
    added_to = reply.model_copy(update={"documents": (*reply.documents, "OTHER")})
    assert without_hints(added_to) == added_to


async def test_a_supervisors_answer_to_the_same_question_is_not_the_models_to_replace(openai, dealer_db):
    question, answer = "What is the spoke length for a C-3S rear wheel?", "Use 254 mm spokes on both sides."
    async with talking(dealer_db, model=openai.model) as talk:
        await kept(talk.assistant, content(question, answer, products=("C-3S",)))
        assert (answer in (await talk(question)).text, openai.requests) == (True, [])


async def test_no_words_of_its_own_follow_an_affected_verdict(openai, asking):
    ask, thread = await asking(openai), uuid.uuid4().hex
    await ask("C-3 battery serial 2509-0412, recalled?", thread=thread)
    made = ("SPEC-C3-R5#8", "slides into the down tube", "Just slide it in and ride.")
    openai.script = [calls("read", document="SPEC-C3-R5", section=8), claims(made)]
    reply = await ask("where does it mount?", thread=thread)
    assert ("down tube" in reply.text, "is affected" in reply.text, "Just slide" in reply.text) == (True, True, False)


async def test_it_cannot_turn_a_question_with_no_serial_into_a_recall_check(openai, asking):
    openai.script = [calls("reread", intent="recall", words="order", products=["C-3", "T-7"]), GOOD]
    reply = await (await asking(openai))(TORQUE)
    assert (reply.steps[0].guard, reply.lines[0].text) == ("wrong_serial", WORDS)
