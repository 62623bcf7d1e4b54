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
        (["order PD-21, 4 pcs"], "Order a part: 4 × PD-21"),
        (["order a dozen PD-21"], "Order a part: 12 × PD-21"),
        (["order half a dozen pd21 please"], "Order a part: 6 × PD-21"),
        (["order twenty five PD 21"], "Order a part: 25 × PD-21"),
        (["order PD-21 qty: 6"], "Order a part: 6 × PD-21"),
        (["order 2 sets of PD-21 brake pads"], "Order a part: 2 × PD-21"),
        (["order 4 PD-21 for job 55123"], "Order a part: 4 × PD-21"),
        (["Can I order 2 PD-21?"], "Order a part: 2 × PD-21"),
        (["order brake pads for the C-3"], "Order a part: 1 × PD-21"),
        (["order 3 brake pads", "PD-24"], "Order a part: 3 × PD-24"),
        (["order 3 brake pads", "the C-3"], "Order a part: 3 × PD-21"),
        (["order a few PD-21", "5"], "Order a part: 5 × PD-21"),
        (["order 2 PD-21 and 3 CN-11", "3 × CN-11"], "Order a part: 3 × CN-11"),
        (["order 2 PD-21 by express", "yes"], "Order a part: 2 × PD-21"),
        (["order two chains for the t7", "and the M-5?"], "Order a part: 2 × CN-12"),
        (["which pads does the T-7 take?", "order 2"], "Order a part: 2 × PD-42"),
        (["What was sold on order 4409?", "refund it"], "Refund an order: 4409"),
        (["refund the folding lock on 4412 in full"], "Refund an order: 4412"),
        (["refund receipt no. 4412"], "Refund an order: 4412"),
        (["refund order 9999", "4412"], "Refund an order: 4412"),
        ([RECALLED, "order a replacement pack for it"], "Order a part: 1 × BP-36-2"),
        ([RECALLED, "order a new charger for it"], "Order a part: 1 × CH-42-2"),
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
        "order history for PD-21",
        "can I order a battery key without the code?",
        "can we refund an order after 30 days?",
        "order of tightening for the T-7 stem",
        "was order 4412 refunded?",
        "don't refund order 4412",
    ],
)
async def test_talk_about_an_action_proposes_nothing(counter, message):
    assert (await counter.ask(message)).action_id is None


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("refund 10% on order 4412", "only refund the whole"),
        ("refund the shipping on 4412 only", "only refund the whole"),
        ("refund the shipping on 4412", "only refund the whole"),
        ("refund $20 of 4412", "only refund the whole"),
        ("refund 4412 because they are owed half", "only refund the whole"),
        ("refund order 9999", "9999 is not on record"),
        ("order 2 PD-21 if we are out", "did not understand “if we are out”"),
        ("order 4 PD-21, what's the torque for the T-7 stem?", "did not understand"),
        ("order front and rear pads for the T-7", "did not understand “front and rear pads”"),
        ("order 4 PD-21 Riverside", "did not understand “Riverside”"),
        ("order 2 boxes of PD-21", "how many"),
        ("order 2-3 PD-21", "how many"),
        ("order 2.5 PD-21", "how many"),
        ("order 1000 PD-21", "1 to 999"),
        ("order pads for the X-9", "X-9 is unknown"),
    ],
)
async def test_what_is_not_understood_or_not_possible_is_never_proposed(counter, message, told):
    reply = await counter.ask(message)
    assert reply.action_id is None
    assert told in reply.text


async def test_a_part_of_another_product_is_pointed_out(counter):
    replies = [await counter.ask(f"order PD-21 for the {product}") for product in ("K-2", "C-3")]
    assert ["Check that it fits" in reply.text for reply in replies] == [True, False]


async def test_what_it_is_for_goes_with_the_request(counter, receiver):
    await counter.tick(await counter.confirmed("refund 4412 because it was the wrong size"))
    assert receiver.orders[0]["note"] == "because it was the wrong size"


async def test_a_second_refund_is_told_at_once(counter):
    action_id = await counter.confirmed("refund order 4413")
    assert "already on its way" in (await counter.ask("refund 4413", "deputy")).text
    await counter.move(action_id, "approve", "boss")
    await counter.tick(action_id)
    reply = await counter.ask("refund 4413")
    assert (reply.action_id, "already done" in reply.text) == (None, True)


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
