"""Each guard of the loop, against a planner that deserves it."""

from dataclasses import replace

import pytest

from engine.agent.loop import MAX_STEPS, run_agent
from engine.agent.reasoner import Reasoner
from engine.agent.tool import Arguments, Call, Observation, Run, tool
from tests.support.library import make_library
from tests.support.planners import TOOLS, Scripted, call, guards, question_of, reply_to, view_of

TORQUE = "rear axle torque on the C-3"
AFFECTED = "C-3 battery serial 2509-0412, recalled?"
CLEAR = "C-3 battery serial 2509-0950, recalled?"
SEARCH = call("search", query=TORQUE)


def wandering(run):
    return call("search", query=f"brake {'pads ' * len(run.history)}")


async def test_a_planner_that_never_finishes_is_stopped(service):
    reply = await reply_to(TORQUE, service, wandering)
    assert (reply.status, len(reply.steps)) == ("gave_up", MAX_STEPS)
    assert "6 steps" in reply.stop_reason


async def test_the_same_call_twice_stops_the_run_however_it_is_spelled(service):
    reply = await reply_to(TORQUE, service, SEARCH, call("search", query=TORQUE.upper(), product=None))
    assert (reply.status, guards(reply)) == ("gave_up", [None, "repeat"])


async def test_a_refused_call_may_be_made_again_once_a_result_has_mended_it(service):
    read, search = call("read", document="PROC-BRK-01"), call("search", query="bleed brakes")
    reply = await reply_to("spongy lever", service, read, search, read, call("finish", evidence=["PROC-BRK-01#4"]))
    assert (reply.status, guards(reply)) == ("answered", ["unseen_identifier", None, None, None])


async def test_giving_up_keeps_a_warning_and_drops_an_all_clear(service):
    warned = await reply_to(AFFECTED, service, call("recall_status"))
    assert (warned.status, warned.verdicts[0].result) == ("gave_up", "affected")
    cleared = await reply_to(CLEAR, service, call("recall_status"))
    assert (cleared.status, cleared.verdicts) == ("gave_up", ())
    assert "affected" not in cleared.text.lower()


async def test_evidence_that_no_tool_showed_is_dropped_and_recorded(service):
    labels = ["SPEC-T7-R2#1", "PRICE-PARTS-2026#1", "SPEC-C3-R5#10"]
    reply = await reply_to(TORQUE, service, SEARCH, call("finish", evidence=labels))
    assert [(citation.source, citation.number) for citation in reply.citations] == [("SPEC-C3-R5", 10)]
    assert reply.steps[-1].guard == "unseen_evidence"
    assert "PRICE-PARTS-2026#1" in reply.steps[-1].result


async def test_only_unseen_evidence_is_not_found(service):
    reply = await reply_to(TORQUE, service, call("finish", evidence=["SPEC-C3-R5#10"]))
    assert (reply.status, reply.citations) == ("not_found", ())


@pytest.mark.parametrize("text", ["what is in PRICE-PARTS-2026", "what does a battery cost"])
@pytest.mark.parametrize(
    "attempt",
    [
        call("read", document="PRICE-PARTS-2026"),
        call("read", document="PRICE-PARTS-2026#1"),
        call("search", query="parts price list dealer price"),
        call("query", table="PRICE-PARTS-2026"),
    ],
)
async def test_a_forbidden_document_reads_like_a_missing_one(dealer_library, service, text, attempt):
    kept = tuple(document for document in dealer_library.documents if document.id != "PRICE-PARTS-2026")
    assert len(kept) < len(dealer_library.documents)
    views = service, view_of(replace(dealer_library, documents=kept), "service")
    finish = call("finish", evidence=["PRICE-PARTS-2026#1"])
    forbidden, missing = [await reply_to(text, view, attempt, finish) for view in views]
    assert [step.result for step in forbidden.steps] == [step.result for step in missing.steps]
    assert forbidden.text == missing.text


async def test_a_superseded_document_cannot_be_read(service):
    reply = await reply_to("what does SPEC-C3-R4 say", service, call("read", document="SPEC-C3-R4"), call("finish"))
    assert (reply.steps[0].ok, reply.status) == (False, "not_found")


@pytest.mark.parametrize(
    ("bad", "guard", "taught"),
    [
        (call("serch", query="x"), "unknown_tool", "Did you mean search? The tools are: search, recall_status"),
        (call("search", q="x"), "bad_arguments", "Its arguments are: query, product"),
        (call("search", query=["x"]), "bad_arguments", "valid string"),
        (call("finish", clarify="colour"), "bad_arguments", "'product', 'serial', 'part' or 'which'"),
        (call("finish", clarify="part", options=["ZZ-1"]), "unseen_choice", "ZZ-1"),
        (call("finish", clarify="product"), "needless_question", "C-3"),
        (Call("search", {}, fault="Cut off."), "malformed_reply", "Cut off."),
    ],
)
async def test_an_error_teaches_and_the_next_step_repairs_it(service, bad, guard, taught):
    reply = await reply_to(TORQUE, service, bad, SEARCH, call("finish", evidence=["SPEC-C3-R5#10"]))
    assert (reply.steps[0].ok, reply.steps[0].guard, reply.status) == (False, guard, "answered")
    assert taught in reply.steps[0].result


async def test_a_product_that_no_readable_document_knows_is_not_offered(service):
    reply = await reply_to("axle torque", service, call("finish", clarify="product", options=["Z-9"]))
    assert (guards(reply)[0], reply.options) == ("unseen_choice", ())


@tool("narrow", Arguments, "Opening a process")
def narrow(run, arguments):
    """Leaves `read`."""
    return Observation("Steps.", allowed_tools=frozenset(["read", "widen"]), skill="returns 2")


@tool("widen", Arguments, "Opening a process")
def widen(run, arguments):
    """Would bring `search` back."""
    return Observation("Steps.", allowed_tools=frozenset(["read", "search"]))


async def test_a_result_narrows_the_tools_but_never_takes_the_recall_check(service):
    planner = Scripted(call("narrow"), call("widen"), SEARCH, call("finish"))
    findings = await run_agent(Run(question_of(TORQUE, service), service), planner, [*TOOLS, narrow, widen])
    assert all(offered == planner.offered[0] for offered in planner.offered)
    assert (findings.steps[0].skill, findings.steps[2].guard) == ("returns 2", "not_allowed")
    assert findings.steps[2].result.endswith("It allows: recall_status, read, finish.")


async def test_the_status_is_told_each_step_and_names_no_document(service):
    told = []

    async def on_step(number, activity):
        told.append((number, activity))

    await run_agent(Run(question_of(AFFECTED, service), service), Reasoner(), TOOLS, on_step)
    assert told == [(1, "Searching the documents"), (2, "Checking the recall notices"), (3, "Reading a document")]


async def test_another_jobs_steps_do_not_come_along_for_their_warning(tmp_path):
    job = "## {}\n\n> **WARNING:** {}\n\n1. Open the {} cap.\n2. Fill it slowly.\n\n"
    manual = "# Set\n\n" + job.format("Coolant", "It is hot.", "coolant") + job.format("Fuel", "No flames.", "fuel")
    view = view_of(make_library({"set.md": manual}, tmp_path))
    reply = await reply_to("set", view, call("read", document="set"), call("finish", evidence=["set#2"]))
    assert ("No flames" in reply.text, "coolant" in reply.text) == (True, False)


async def test_a_planner_cannot_cite_steps_and_leave_out_their_warnings(service, tmp_path):
    made = call("read", document="PROC-BRK-01"), call("finish", evidence=["PROC-BRK-01#4"])
    reply = await reply_to("what does PROC-BRK-01 say", service, *made)
    assert [citation.section for citation in reply.citations] == ["Safety", "Steps"]

    manual = "# Draining\n\n> **WARNING:** The casing is hot.\n\n1. Close the inlet valve.\n2. Open the plug.\n"
    view = view_of(make_library({"pump.md": manual}, tmp_path))
    reply = await reply_to("valve", view, call("search", query="inlet valve"), call("finish", evidence=["pump#1"]))
    assert reply.text.index("casing is hot") < reply.text.index("Close the inlet")
