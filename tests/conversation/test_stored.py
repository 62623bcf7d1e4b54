"""Conversations that 0.1.0 stored go on."""

import shutil

import pytest

from engine.conversation.message import Message
from tests.store.write_release import DATABASE, RELEASES
from tests.support.talk import talking


@pytest.mark.parametrize(
    ("thread", "person", "text", "said"),
    [
        ("C0BENCH01:1798231909.069969", "U0MATE001", "Birch", "42"),
        ("C0BENCH01:1798231906.782006", "U0TECH001", "typo, it is P24-1500", "Affected"),
    ],
)
async def test_a_stored_question_takes_its_followup(tmp_path, thread, person, text, said):
    async with talking(shutil.copy(RELEASES / "0.1.0" / DATABASE, tmp_path / "old.db")) as talk:
        turn = await talk.assistant.answer(Message(text, person, frozenset(["everyone", "service"]), thread))
    assert said in turn.reply.lines[0].text
