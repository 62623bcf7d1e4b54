import pytest

from bot.cli.config import load_config
from engine.actions.lookup import fault_in
from engine.actions.propose import proposing_tool
from engine.agent.tool import Run, ToolError
from engine.answer.request import Request
from engine.errors import SetupError
from tests.support.talk import talking

RECALLED = "c3 battery serial 2509-0412 recalled?"


@pytest.mark.parametrize(
    ("messages", "wording"),
    [
        (["please refund order 4412"], "Refund an order: 4412"),
        (["Refund #4412"], "Refund an order: 4412"),
        (["can you refund order 4412?"], "Refund an order: 4412"),
        (["refund order 4412", "and 4413?"], "Refund an order: 4413"),
        (["please refund the order", "4413"], "Refund an order: 4413"),
        (["order 3 pd-21"], "Order a part: 3 × PD-21"),
        (["order PD-21 x2"], "Order a part: 2 × PD-21"),
        (["order two chains for the t7"], "Order a part: 2 × CN-11"),
        ([RECALLED, "order a replacement pack for it"], "Order a part: BP-36-2"),
        ([RECALLED, "order a new charger for it"], "Order a part: CH-42-2"),
    ],
)
async def test_a_request_becomes_a_proposal_with_exact_arguments(counter, messages, wording):
    for message in messages:
        reply = await counter.ask(message)
    assert (reply.status, reply.lines[0].text) == ("awaiting_approval", wording)
    assert (await counter.tick(reply.action_id)).state == "proposed"


@pytest.mark.parametrize(
    "message",
    [
        "where is order SO-41050",
        "order SO-41050",
        "order 4412 status",
        "how do I order a battery key",
        "refund policy",
        "was order 4412 refunded?",
        "don't refund order 4412",
    ],
)
async def test_talk_about_an_action_proposes_nothing(counter, message):
    assert (await counter.ask(message)).action_id is None


async def test_no_action_exists_by_default(dealer_db):
    async with talking(dealer_db) as talk:
        assert (await talk("please refund order 4412")).status != "awaiting_approval"


async def test_the_amount_is_looked_up_for_anyone_and_shown_only_to_its_readers(counter):
    hidden, shown = await counter.ask("order 2 BP-36-2"), await counter.ask("order 2 BP-36-2", "boss")
    assert "825.30" in shown.text
    assert not any(secret in hidden.model_dump_json() for secret in ("825.3", "412.65", "PRICE-PARTS"))
    assert str((await counter.tick(hidden.action_id)).proposal.amount) == "825.30"


async def test_a_proposal_does_not_reveal_what_a_hidden_table_holds(counter):
    listed, unlisted = await counter.ask("order a DU-75"), await counter.ask("order a DU-76")
    assert listed.text.replace("DU-75", "DU-76") == unlisted.text


async def test_someone_outside_the_groups_is_told_so(counter):
    counter.groups["tech"] = {"sales"}
    reply = await counter.ask("order a PD-21")
    assert reply.action_id is None
    assert "not in a group" in reply.text


async def test_a_typed_yes_confirms_nothing(counter):
    proposal = await counter.ask("refund order 4412")
    assert "Confirm button" in (await counter.ask("yes please")).text
    assert (await counter.tick(proposal.action_id)).state == "proposed"


async def test_a_planner_cannot_propose_a_key_that_it_made_up(counter):
    view_cache = counter.assistant.view_cache
    view = await view_cache.view(await counter.groups_of("tech"))
    tool = proposing_tool(counter.assistant.actions, view, await view_cache.library())
    run = Run(Request("give the customer their money back for 4412"), view)
    with pytest.raises(ToolError, match="must come from"):
        await tool.call(run, {"action": "refund_order", "key": "4414"})
    assert (await tool.call(run, {"action": "refund_order", "key": "4412"})).data.proposal.amount == 89


async def test_a_wrong_column_is_named_for_the_admin(counter, dealer_library):
    assert [fault_in(settings, dealer_library) for settings in counter.assistant.actions.values()] == [None, None]
    counter.declare("refund_order", amount="total")
    assert "has order, sold_on" in fault_in(counter.assistant.actions["refund_order"], dealer_library)


def test_half_a_declaration_is_refused(tmp_path):
    (path := tmp_path / "s.toml").write_text('[actions.a]\ntitle = "A"\nverbs = ["a"]\ngroups = ["g"]\ntable = "T"\n')
    with pytest.raises(SetupError, match="table, key and amount together"):
        load_config(path)
