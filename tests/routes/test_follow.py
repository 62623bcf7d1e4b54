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
