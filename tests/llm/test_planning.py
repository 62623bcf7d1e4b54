"""The real provider clients in the loop, against servers that speak their wire formats."""

import json
import time
from itertools import pairwise

import pytest

from tests.support.models import HANGS, Fails, Raw, Says, calls
from tests.support.planners import guards

TORQUE = "rear axle torque on the C-3"
WORDS = "Tighten the rear axle to 38 Nm."
DOWN = "The language model was unavailable"
SEARCH = ("search", {"query": "C-3 battery pack"})
READ = ("read", {"document": "SPEC-C3-R5", "section": 10})
FINISH = ("finish", {"claims": [{"source": "SPEC-C3-R5#10", "quote": "Rear axle · Torque: 38 Nm", "text": WORDS}]})
SOUND = [Says("Next step.", [step]) for step in (SEARCH, READ, FINISH)]
IN_JSON = [json.dumps({"why": "Next step.", "call": {"tool": t, "args": a}}) for t, a in (SEARCH, READ, FINISH)]
AT_ONCE = {"retry-after-ms": "1"}


def assert_answered(reply, *, by_model=True, is_down=None):
    assert (reply.status, reply.citations[0].source, "38 Nm" in reply.text) == ("answered", "SPEC-C3-R5", True)
    assert (WORDS in reply.text) == by_model
    assert (DOWN in reply.text) == (not by_model if is_down is None else is_down)


async def test_a_model_plans_each_step_and_the_trace_has_its_reasons_and_tokens(server, asking):
    server.script = [*SOUND]
    reply = await (await asking(server))(TORQUE)
    assert_answered(reply)
    assert [(step.reason, step.tokens) for step in reply.steps] == [("Next step.", 15)] * 3
    assert (reply.route, reply.model_calls, reply.tokens, len(server.requests)) == ("agent", 3, 45, 3)
    for earlier, later in pairwise(server.requests):
        assert (later["tools"], later["messages"][: len(earlier["messages"])]) == (
            earlier["tools"],
            earlier["messages"],
        )


async def test_a_refused_call_goes_back_as_its_result_and_is_repaired(server, asking):
    server.script = [calls("search", query="axle", product="Z-9"), *SOUND[1:]]
    assert_answered(await (await asking(server))(TORQUE))
    assert "The products are" in server.results()[0]


async def test_several_calls_at_once_run_in_order_and_each_gets_a_result(server, asking):
    server.script = [Says(calls=[FINISH, SEARCH, SEARCH, READ]), SOUND[2]]
    reply = await (await asking(server))(TORQUE)
    assert_answered(reply)
    assert [step.tool for step in reply.steps] == ["search", "read", "finish"]
    assert ["Not run" in result for result in server.results()] == [True, False, True, False]
    assert sum(step.tokens for step in reply.steps) == reply.tokens


async def test_it_is_told_its_steps_and_the_last_is_kept_for_finishing(openai, asking):
    three = [Says(calls=[("search", {"query": f"{part} {n}"}) for n in "abc"]) for part in ("brake", "chain")]
    openai.script = [*three, SOUND[2]]
    reply = await (await asking(openai))(TORQUE)
    assert_answered(reply)
    told = [request["messages"][-1]["content"] for request in openai.requests]
    assert all(left in words for left, words in zip(("6 steps", "3 steps", "last step"), told, strict=True))


@pytest.mark.parametrize("script", [[SOUND[0]] * 2, [calls("search", query=f"axle {n}") for n in "abcdef"]])
async def test_when_it_stalls_the_rules_answer(openai, asking, script):
    openai.script = [*script]
    reply = await (await asking(openai))(TORQUE)
    assert_answered(reply, by_model=False, is_down=False)
    assert "The rules answered" in reply.remarks[0]


async def test_plain_text_is_never_shown_and_no_citation_is_guessed_for_it(server, asking):
    server.script = [f"{WORDS} [SPEC-C3-R5#10]"] * 2
    assert_answered(await (await asking(server))(TORQUE), by_model=False)
    assert "Call finish" in json.dumps(server.requests[1]["messages"][-1])


async def test_a_call_that_was_cut_off_is_not_run(server, asking):
    server.script = [Says(calls=[READ], stop="cut_off"), *SOUND]
    reply = await (await asking(server))(TORQUE)
    assert_answered(reply)
    assert guards(reply)[0] == "malformed_reply"
    assert "cut off" in server.results()[0]


@pytest.mark.parametrize("arguments", ['{"query": "C-3', "[1]", '{"query": NaN}', '{"query": "\\ud800"}'])
async def test_arguments_that_are_no_json_object_go_back_as_an_error(openai, asking, arguments):
    openai.script = [Says(calls=[("search", arguments)]), *SOUND]
    reply = await (await asking(openai))(TORQUE)
    assert_answered(reply)
    assert "not a JSON object" in openai.results()[0]


async def test_after_a_second_unreadable_reply_the_rules_go_on(server, asking):
    server.script = [Says("I will now", stop="cut_off")] * 2
    assert_answered(await (await asking(server))(TORQUE), by_model=False)


async def test_a_rate_limit_is_waited_out(server, asking):
    times = []
    limited = Fails(429, headers={"retry-after": "1"})
    server.script = [lambda _, r=reply: times.append(time.monotonic()) or r for reply in (limited, *SOUND)]
    assert_answered(await (await asking(server))(TORQUE))
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([Fails(429, "secret", AT_ONCE)] * 2, "rate limit"),
        ([Fails(500, "secret", AT_ONCE), Fails(529, "secret", AT_ONCE)], "HTTP 529"),
        ([Fails(401, "secret")], "refused the key"),
        ([Fails(404, "secret")], "no such model"),
        ([Fails(400, "secret")], "rejected the request"),
        ([Says("secret", stop="refusal")], "refused to answer"),
        ([Says()], "it"),
        ([Raw("<html>secret")], "could not be read"),
        ([Raw('{"secret": []}')], "it"),
    ],
)
async def test_when_the_model_fails_the_rules_answer_and_say_so(server, asking, caplog, script, cause):
    server.script = [*script]
    reply = await (await asking(server))(TORQUE)
    assert_answered(reply, by_model=False)
    assert len(server.requests) == len(script)
    assert cause in reply.remarks[0]
    assert cause in caplog.text
    assert "secret" not in reply.model_dump_json() + caplog.text


async def test_a_model_that_hangs_is_not_waited_for(server, asking):
    server.script = [HANGS]
    reply = await (await asking(server, request_seconds=0.3))(TORQUE)
    assert_answered(reply, by_model=False)
    assert "too long" in reply.remarks[0]


@pytest.mark.parametrize("before", [SOUND[:1], SOUND[:2], [calls("search", query="tires"), calls("nope")]])
async def test_the_rules_take_over_in_mid_run_and_the_next_message_tries_the_model_again(openai, asking, before):
    ask = await asking(openai)
    openai.script = [*before, Fails(401), *SOUND]
    assert_answered(await ask(TORQUE), by_model=False)
    assert_answered(await ask(TORQUE))


async def test_a_budget_that_runs_out_is_announced_and_then_the_rules_answer(server, asking):
    server.script = [Says(calls=[("search", {"query": word})], prompt_tokens=800) for word in "abcdef"]
    reply = await (await asking(server, question_tokens=1000))(TORQUE)
    assert_answered(reply, by_model=False, is_down=False)
    assert ("1,000 tokens" in reply.remarks[0], len(server.requests)) == (True, 2)
    assert "last step" in server.results()[0]


async def test_the_budget_of_time_ends_the_run(openai, asking):
    reply = await (await asking(openai, question_seconds=1e-9))(TORQUE)
    assert_answered(reply, by_model=False, is_down=False)
    assert ("seconds" in reply.remarks[0], openai.requests) == (True, [])


async def test_a_result_is_cut_to_its_budget(openai, asking):
    openai.script = [*SOUND]
    await (await asking(openai, result_characters=80))(TORQUE)
    assert [len(result.rpartition("\n\n")[0]) <= 82 for result in openai.results()] == [True] * 2


async def test_a_model_with_no_tool_calling_replies_to_a_schema(server, asking):
    server.script = [*IN_JSON]
    reply = await (await asking(server, tool_calls="json"))(TORQUE)
    assert_answered(reply)
    assert reply.steps[0].reason == "Next step."
    assert not any("tools" in request for request in server.requests)
