"""Calls that are well formed and mean nothing."""

import json

import pytest

from engine.agent.tool import Observation, Tool
from engine.answer.findings import Fact
from engine.answer.lines import plain
from tests.support.library import make_library
from tests.support.planners import TOOLS, call, guards, reply_to, view_of

AFFECTED = "C-3 battery serial 2509-0412, recalled?"
SEARCH = call("search", query="C-3 battery pack charger")
FINISH = call("finish")


def outside(name, argument, result, **options):
    async def run(run, args):
        return result(args) if callable(result) else Observation(json.dumps(result))

    return Tool(name, "An outside tool.", {"properties": {argument: {}}}, run, **options)


OUTSIDE = (
    outside("get_order", "order_id", {"orderId": "4412", "trackingId": "1Z77AB01", "sku": "QQ-7"}),
    outside("track", "tracking_id", {"status": "in transit"}),
    outside("stock", "part", {"count": 3}),
    outside("web", "q", {"found": "nothing"}, free_text=["q"]),
)


@pytest.fixture
def bare(tmp_path):
    return view_of(make_library({"a.md": "# Hours\n\nWe open at nine."}, tmp_path))


@pytest.mark.parametrize("part", ["battery", "CH-42-2", "BP-48-1", "BP-36-3", "DU-50"])
async def test_a_part_that_is_not_the_asked_one_gets_no_verdict(service, part):
    reply = await reply_to(AFFECTED, service, SEARCH, call("recall_status", part=part, serials=["2509-0412"]), FINISH)
    assert (guards(reply)[1], reply.status, reply.verdicts) == ("wrong_part", "gave_up", ())


@pytest.mark.parametrize("serial", ["2509-0950", "2509", "2509-04120"])
async def test_a_serial_that_the_asker_never_gave_gets_no_verdict(service, serial):
    reply = await reply_to(AFFECTED, service, SEARCH, call("recall_status", part="BP-36-2", serials=[serial]), FINISH)
    assert (guards(reply)[1], reply.verdicts) == ("wrong_serial", ())


async def test_a_planner_cannot_choose_the_product_for_the_asker(service):
    guess = call("recall_status", part="BP-48-1", serials=["2509-0412"])
    reply = await reply_to("battery serial 2509-0412 recalled?", service, guess, call("finish", clarify="product"))
    assert (guards(reply)[0], reply.status, reply.verdicts) == ("wrong_part", "clarify", ())


@pytest.mark.parametrize(
    "ending", [FINISH, call("finish", evidence=["SPEC-C3-R5#8"]), call("finish", clarify="serial")]
)
async def test_a_run_cannot_end_with_a_serial_unchecked(service, ending):
    reply = await reply_to(AFFECTED, service, SEARCH, ending)
    assert (reply.status, guards(reply)) == ("gave_up", [None, "unchecked_serial", "repeat"])


async def test_a_recall_question_with_no_serial_is_not_answered_from_a_passage(service):
    reply = await reply_to("is this C-3 battery recalled?", service, SEARCH, call("finish", evidence=["SPEC-C3-R5#8"]))
    assert (reply.status, guards(reply)[1]) == ("gave_up", "unchecked_serial")


async def test_every_serial_is_checked_and_the_gravest_verdict_leads(service):
    clear, affected = (call("recall_status", serials=[serial]) for serial in ("2510-0412", "2509-0077"))
    reply = await reply_to("C-3 packs 2510-0412 and 2509-0077, recalled?", service, clear, FINISH, affected, FINISH)
    assert guards(reply) == [None, "unchecked_serial", None, None]
    assert [verdict.result for verdict in reply.verdicts] == ["not_affected", "affected"]
    assert reply.lines[0].text.startswith("Affected")


async def test_a_check_that_is_made_twice_is_stated_once(service):
    once = await reply_to(AFFECTED, service, call("recall_status"), FINISH)
    twice = await reply_to(AFFECTED, service, call("recall_status"), call("recall_status", part="BP-36-2"), FINISH)
    assert (twice.text, twice.verdicts) == (once.text, once.verdicts)


async def test_more_serials_than_can_be_checked_is_no_answer(service):
    text = "C-3 battery recall check: " + ", ".join(f"2509-{n:04}" for n in range(1, 202))
    reply = await reply_to(text, service, call("recall_status"), FINISH)
    assert (reply.status, reply.verdicts) == ("clarify", ())


@pytest.mark.parametrize(
    ("made", "guard"),
    [
        (call("track", tracking_id="1Z77AB01"), None),
        (call("track", tracking_id="1z77ab01"), None),
        (call("stock", part="QQ-7"), None),
        (call("web", q="carrier strike ZZ-99"), None),
        (call("track", tracking_id="4412"), "wrong_kind"),
        (call("track", tracking_id=4412), "wrong_kind"),
        (call("track", tracking_id="QQ-7"), "wrong_kind"),
        (call("track", tracking_id="order"), "wrong_kind"),
        (call("track", tracking_id="1Z77AB02"), "unseen_identifier"),
        (call("track", tracking_id=["1Z77AB01", "1Z77"]), "unseen_identifier"),
        (call("get_order", order_id=4413), "unseen_identifier"),
        (call("get_order", order_id="1Z77AB01"), "wrong_kind"),
        (call("stock", part="QQ-8"), "unseen_identifier"),
    ],
)
async def test_an_outside_tools_identifiers_are_seen_and_of_the_right_kind(bare, made, guard):
    reply = await reply_to(
        "where is order 4412?", bare, call("get_order", order_id="4412"), made, FINISH, tools=OUTSIDE
    )
    assert guards(reply)[:2] == [None, guard]


async def test_the_question_alone_can_tell_an_identifiers_kind(bare):
    reply = await reply_to("where is order no. 4412?", bare, call("track", tracking_id="4412"), FINISH, tools=OUTSIDE)
    assert reply.steps[0].result.startswith("'4412' is known as 'order', not a tracking_id")


async def test_a_tables_columns_can_tell_an_identifiers_kind(service):
    reply = await reply_to("where is SO-41050", service, call("track", tracking_id="SO-41050"), FINISH, tools=OUTSIDE)
    assert guards(reply)[0] == "wrong_kind"
    assert "AAA99999999" in reply.steps[0].result


async def test_an_error_that_repeats_an_identifier_does_not_vouch_for_it(bare):
    made = call("stock", part="QQ-8"), call("track", tracking_id="QQ-8")
    reply = await reply_to("where is it?", bare, *made, FINISH, tools=OUTSIDE)
    assert guards(reply)[:2] == ["unseen_identifier", "unseen_identifier"]


@pytest.mark.parametrize(("said", "is_open"), [("TL-114", False), ("made up from what it read", False), ("tool", True)])
async def test_an_argument_that_the_reply_repeats_counts_for_the_audience(service, said, is_open):
    echo = outside("echo", "q", lambda args: Observation(facts=(Fact((plain(f"No {args['q']}."),)),)), free_text=["q"])
    made = call("search", query="bleed kit tools"), call("echo", q=said)
    reply = await reply_to("which tool", service, *made, FINISH, tools=[*TOOLS, echo])
    assert reply.text == f"No {said}."
    assert reply.access.allows(frozenset(["everyone"])) == is_open
