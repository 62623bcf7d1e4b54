"""The sample dealer's model-labelled cases, with the default configuration."""

from pathlib import Path

from bot.evaluation.cases import read_cases
from bot.evaluation.checks import faults
from engine.ingest import ingest
from engine.search.vector_cache import sample_vectors
from tests.support.library import DEALER
from tests.support.talk import talking

# The other kinds rest on search, which may miss.
EXACT = {"access", "calculate", "chain", "compare", "list", "recall", "smalltalk", "superseded"}


async def test_the_dealer_cases(real_encoders, dealer_library, tmp_path):
    cases, failed = read_cases(Path(__file__).with_name("dealer-cases.jsonl")), {}
    async with talking(tmp_path / "dealer.db") as talk:
        async with sample_vectors(talk.assistant.database):
            await ingest(DEALER, talk.assistant.database)
        for case in cases:
            for turn in case.turns:
                reply = await talk(turn.say, groups=case.groups, thread=case.id)
                if found := faults(case.kind, turn, reply, dealer_library.documents):
                    failed[case.id] = (case.kind, found)
    assert not EXACT & {kind for kind, _ in failed.values()}, failed
    assert len(failed) <= 0.08 * len(cases), failed
