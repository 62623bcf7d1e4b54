import pytest


@pytest.mark.parametrize("text", ["hi", "Good morning!", "thanks a lot mate", "cheers Sam", "👍", "help", ""])
async def test_smalltalk(heaters, text):
    assert (await heaters(text)).status == "smalltalk"


@pytest.mark.parametrize("text", ["hi, F12", "thanks, pump?", "morning, aster flue clamp", "ok how long to cool"])
async def test_a_greeting_never_swallows_a_question(heaters, text):
    assert (await heaters(text)).status != "smalltalk"


async def test_an_overlong_message_is_refused_and_the_pending_question_stays(heaters):
    assert "under 8,000 characters" in (await heaters("inlet union torque?", "pump " * 100_000)).text
    assert "42" in (await heaters("birch")).text


@pytest.mark.parametrize("text", ["the heater is on fire", "get me a person"])
async def test_the_command_line_does_not_claim_to_have_called_anyone(heaters, text):
    assert "from here" in (await heaters(text)).lines[0].text
