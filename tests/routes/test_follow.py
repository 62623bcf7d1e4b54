import pytest

from tests.support.talk import cited


async def test_a_code_leads_to_its_procedure_whole_with_the_warning(heaters):
    reply = await heaters("F12 on the panel, walk me through it")
    assert reply.route == "follow"
    places = [reply.text.index(words) for words in ("45 minutes", "isolation valves", "head screws", "bleed it")]
    assert places == sorted(places)
    assert ("faults", "Fault codes") in cited(reply)


async def test_a_question_about_the_target_is_answered_from_there(heaters):
    reply = await heaters("f12, which tools should I take")
    assert cited(reply)[0] == ("PROC-PUMP-1", "Tools")


async def test_a_named_document_leads_on_by_id(heaters):
    assert "SP-36" in (await heaters("MAN-BIRCH refers to another doc for the pump, what tools does it need")).text


async def test_a_part_number_leads_to_its_own_document(heaters):
    assert "62 W" in (await heaters("how much does the birch circulation pump draw at full speed")).text


async def test_a_hop_applies_access(heaters):
    reply = await heaters("F12 on the panel, walk me through it", groups=[])
    assert "isolation" not in reply.model_dump_json()
    assert "PROC-PUMP-1" not in reply.documents


POINTERS = {
    "notice.md": "---\nid: NB-71\n---\n# Hose notice\n\n## Action\n\nFit clamp set 55-1020, then do the pressure test"
    " in WM-30. The deadline for the invoice is in OP-4.\n",
    "manual.md": "---\nid: WM-30\n---\n# Workshop manual\n\n## Handover\n\nDo the pressure test after any work."
    "\n\n## Pressure test\n\nPump it up with nitrogen and watch the dial.\n\n## Belts\n\nCheck the tension with"
    " tester TM-90.\n\n## Paint\n\nTouch up scratches.\n",
    "office.md": "---\nid: OP-4\n---\n# Office rules\n\n## Billing\n\nEach invoice is due within 11 days.\n\n"
    "## Vans\n\nLock the van.\n",
    "codes.md": "# Codes\n\n| Code | Meaning | Action |\n|-|-|-|\n"
    "| Q-55 | Slip sensor tripped | Inspect belts per WM-30 |\n"
    "| Q-56 | Lid open | Shut it |\n",
    "calls.csv": "call,site\nCA-11,Mill\nCA-12,Dock\n",
}


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("NB-71 says do a pressure test, what do i use for that", "nitrogen"),
        ("finished an NB-71, how long have i got to hand in the invoice", "11 days"),
        ("got Q-55, what tester do i need for the inspection it calls for", "TM-90"),
    ],
)
async def test_the_rest_of_a_question_is_looked_for_where_its_start_points(heaters, question, says):
    await heaters.add(POINTERS)
    assert says in (await heaters(question)).text


@pytest.mark.parametrize(
    "question", ["Q-55 whats the part number for the slip sensor", "what clamp set does NB-71 call for"]
)
async def test_a_pointer_that_is_beside_the_question_is_not_followed(heaters, question):
    await heaters.add(POINTERS)
    assert "WM-30" not in [source for source, _ in cited(await heaters(question))]
