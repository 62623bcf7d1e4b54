"""The real provider clients in the loop, against servers that speak their wire formats."""

import json
import time

import pytest

from tests.support.models import HANGS, Fails, Raw, Says, calls
from tests.support.planners import guards

AFFECTED = "C-3 battery serial 2509-0412, recalled?"
DOWN = "The language model was unavailable"
SEARCH = ("search", {"query": "C-3 battery pack"})
CHECK = ("recall_status", {"part": "BP-36-2", "serials": ["2509-0412"]})
READ = ("read", {"document": "BULLETIN-2026-09"})
FINISH = ("finish", {"evidence": ["BULLETIN-2026-09#2"]})
SOUND = [Says("Next step.", [step]) for step in (SEARCH, CHECK, READ, FINISH)]
IN_JSON = [json.dumps({"why": "Next step.", "call": {"tool": t, "args": a}}) for t, a in (SEARCH, CHECK, READ, FINISH)]
AT_ONCE = {"retry-after-ms": "1"}


def assert_answered(reply, *, by_model=True):
    assert (reply.status, [verdict.result for verdict in reply.verdicts]) == ("answered", ["affected"])
    assert reply.lines[0].text.startswith("Affected")
    assert "frame number" in reply.text
    assert (DOWN in reply.text) != by_model


async def test_a_model_plans_each_step_and_the_trace_has_its_reasons_and_tokens(server, asking):
    server.script = [*SOUND]
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply)
    assert [(step.reason, step.tokens) for step in reply.steps] == [("Next step.", 15)] * 4
    assert (reply.model_calls, reply.tokens, len(server.requests)) == (4, 60, 4)
    assert "BP-36-2" in server.results()[0]


async def test_a_refused_call_goes_back_as_its_result_and_is_repaired(server, asking):
    server.script = [calls("recall_status", part="battery", serials=["2509-0412"]), *SOUND[1:]]
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply)
    assert guards(reply)[0] == "wrong_part"
    assert "BP-36-2" in server.results()[0]


async def test_several_calls_at_once_run_in_order_and_each_gets_a_result(server, asking):
    server.script = [Says(calls=[FINISH, SEARCH, SEARCH, CHECK]), *SOUND[2:]]
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply)
    assert [step.tool for step in reply.steps] == ["search", "recall_status", "read", "finish"]
    assert ["Not run" in result for result in server.results()] == [True, False, True, False, False]
    assert sum(step.tokens for step in reply.steps) == reply.tokens


async def test_plain_text_means_finish_and_none_of_it_stands_beside_the_verdict(server, asking):
    server.script = [*SOUND[:3], "Good news, it is safe to ride! See BULLETIN-2026-09#2."]
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply)
    assert reply.steps[-1].tool == "finish"
    assert "Good news" not in reply.text


async def test_an_all_clear_with_no_check_goes_to_a_person(server, asking):
    server.script = ["Not affected."] * 2
    reply = await (await asking(server))(AFFECTED)
    assert (reply.status, guards(reply)) == ("gave_up", ["unchecked_serial", "repeat"])
    assert "affected" not in reply.text.lower()


async def test_a_call_that_was_cut_off_is_not_run(server, asking):
    server.script = [Says(calls=[CHECK], stop="cut_off"), *SOUND]
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply)
    assert guards(reply)[0] == "malformed_reply"
    assert "cut off" in server.results()[0]


@pytest.mark.parametrize("arguments", ['{"query": "C-3', "[1]", '{"query": NaN}', '{"query": "\\ud800"}'])
async def test_arguments_that_are_no_json_object_go_back_as_an_error(openai, asking, arguments):
    openai.script = [Says(calls=[("search", arguments)]), *SOUND]
    reply = await (await asking(openai))(AFFECTED)
    assert_answered(reply)
    assert "not a JSON object" in openai.results()[0]


async def test_after_a_second_unreadable_reply_the_rules_go_on(server, asking):
    server.script = [Says("I will now", stop="cut_off")] * 2
    assert_answered(await (await asking(server))(AFFECTED), by_model=False)


async def test_a_rate_limit_is_waited_out(server, asking):
    times = []
    limited = Fails(429, headers={"retry-after": "1"})
    server.script = [lambda _, r=reply: times.append(time.monotonic()) or r for reply in (limited, *SOUND)]
    assert_answered(await (await asking(server))(AFFECTED))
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
    reply = await (await asking(server))(AFFECTED)
    assert_answered(reply, by_model=False)
    assert len(server.requests) == len(script)
    assert cause in reply.remarks[0]
    assert cause in caplog.text
    assert "secret" not in reply.model_dump_json() + caplog.text


async def test_a_model_that_hangs_is_not_waited_for(server, asking):
    server.script = [HANGS]
    reply = await (await asking(server, request_seconds=0.3))(AFFECTED)
    assert_answered(reply, by_model=False)
    assert "too long" in reply.remarks[0]


@pytest.mark.parametrize("before", [SOUND[:1], SOUND[:2], SOUND[:3], [calls("search", query="tires"), calls("nope")]])
async def test_the_rules_take_over_in_mid_run_and_the_next_message_tries_the_model_again(openai, asking, before):
    ask = await asking(openai)
    openai.script = [*before, Fails(401), *SOUND]
    assert_answered(await ask(AFFECTED), by_model=False)
    assert_answered(await ask(AFFECTED))


async def test_the_budget_of_tokens_ends_the_run(server, asking):
    server.script = [Says(calls=[("search", {"query": word})], prompt_tokens=600) for word in "abcdef"]
    reply = await (await asking(server, question_tokens=1000))(AFFECTED)
    assert (reply.status, reply.stop_reason, len(server.requests)) == ("gave_up", "No answer within 1,000 tokens.", 2)


async def test_the_budget_of_time_ends_the_run(openai, asking):
    reply = await (await asking(openai, question_seconds=1e-9))(AFFECTED)
    assert (reply.status, openai.requests) == ("gave_up", [])
    assert "seconds" in reply.stop_reason


async def test_a_result_is_cut_to_its_budget(openai, asking):
    openai.script = [*SOUND]
    await (await asking(openai, result_characters=80))(AFFECTED)
    assert [len(result) <= 82 for result in openai.results()] == [True] * 3


async def test_a_model_with_no_tool_calling_replies_to_a_schema(server, asking):
    server.script = [*IN_JSON]
    reply = await (await asking(server, tool_calls="json"))(AFFECTED)
    assert_answered(reply)
    assert reply.steps[0].reason == "Next step."
    assert not any("tools" in request for request in server.requests)


def drops_tools(request):
    return Says("Hello! How can I help?", prompt_tokens=len(str(request["messages"])) // 4)


@pytest.mark.parametrize("first", [drops_tools, Fails(400, "This model does not support tools")])
async def test_a_server_that_drops_or_rejects_tools_is_found_out_once(openai, asking, first):
    ask = await asking(openai)
    openai.script = [first, *IN_JSON, *IN_JSON]
    for _ in range(2):
        assert_answered(await ask(AFFECTED))
    assert ["tools" in request for request in openai.requests] == [True] + [False] * 8
    assert openai.requests[-1]["response_format"]["type"] == "json_schema"


async def test_text_from_a_server_that_did_take_the_tools_changes_nothing(openai, asking):
    openai.script = [lambda request: Says("Hello!", prompt_tokens=len(json.dumps(request)) // 5), *SOUND]
    assert_answered(await (await asking(openai))(AFFECTED))
    assert all("tools" in request for request in openai.requests)
