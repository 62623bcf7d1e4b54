"""A reader's replies are the same whether or not the documents that they may not read exist."""

import os
import random
import shutil
from pathlib import Path

import pytest

from bot.cli.config import load_config
from bot.evaluation.cases import read_cases
from engine.documents.access import EVERYONE
from engine.search.index import Index
from tests.support.forbidden import CHANGES, Forbidden
from tests.support.library import DEALER, write_folder
from tests.support.talk import talking

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("LEAK_SEEDS", 3)))
READERS = [("service",), (), ("parts", "sales")]
CASES = read_cases(Path(__file__).parents[1] / "dealer-cases.jsonl")
# The sample gives every document an id and lists every product. A folder need do neither.
UNLISTED = {
    "specs/Heron/manual.md": "---\nproducts: Heron-2\n---\n# Heron manual\n\nTighten the mast clamp to 6 Nm.",
    "specs/Egret/guide.md": "---\nproducts: Egret\n---\n# Egret guide\n\nTighten the mast clamp to 8 Nm.",
    "specs/trailer-2024.md": "# Trailer\n\nThe hitch pin takes 31 Nm.",
    "specs/trailer-2025.md": "---\nsupersedes: trailer-2024\n---\n# Trailer\n\nThe hitch pin takes 35 Nm.",
}
ALWAYS = [
    ["mast clamp torque", "heron 2"],
    ["hitch pin torque"],
    ["what changed between rev 4 and rev 5 of the c3 spec"],
    ["help"],
    ["xenon crank bolt torque"],
    ["which bikes use the bp-36-2"],
    ["gimme all the parts that have a recall on them"],
    ["c3 battery 2509-0412 recalled?", "and 2509-0950?"],
    ["how many warranty claims on the k2"],
    ["how many parts are in stock"],
    ["e59 came up, what are the actual steps"],
    ["order 2 PD-21"],
    ["a customer wants to return an unused accessory"],
    ["the battery is smoking"],
]


@pytest.fixture
async def talk(tmp_path, dealer_db):
    folder = shutil.copytree(DEALER, tmp_path / "docs")
    async with talking(dealer_db, load_config(DEALER / "shoptalk.toml"), folder) as talk:
        await talk.add(UNLISTED)
        yield talk


async def replies(talk, conversations, groups):
    """All that is shown or traced, but for ids and times."""
    run, found = os.urandom(4).hex(), {}
    for number, messages in enumerate(conversations):
        for message in messages:
            reply = await talk(message, groups=groups, thread=f"{run}-{number}")
            left_out = {
                "id": True,
                "draft": {"stored"},
                "action_id": True,
                "rests_on": True,
                "steps": {"__all__": {"seconds"}},
            }
            # It is stored for the supervisors' cards, and never shown.
            left_out["verdicts"] = {"__all__": {"context": {"held_by"}}}
            found[number, message] = reply.model_dump(exclude=left_out)
    return found


async def check(talk, seed, changes=CHANGES, sampled=25, at_once=5):
    """Returns the replies that stayed the same."""
    chance, groups = random.Random(seed), READERS[seed % len(READERS)]
    conversations = [*ALWAYS, *([turn.say for turn in case.turns] for case in chance.sample(CASES, sampled))]
    questions = [message for messages in conversations for message in messages]
    before = await replies(talk, conversations, groups)
    forbidden = Forbidden(talk.folder, frozenset([EVERYONE, *groups]), "supervisors", questions, chance)
    order = chance.sample(changes, len(changes))
    for start in range(0, len(order), at_once):
        for change in order[start : start + at_once]:
            getattr(forbidden, change)()
        await talk.add({})
        for asked, reply in (await replies(talk, conversations, groups)).items():
            assert reply == before[asked], f"{asked[1]!r} differs after {order[start : start + at_once]}"
    return list(before.values())


@pytest.mark.parametrize("seed", SEEDS)
async def test_replies_stay_the_same_as_forbidden_documents_come_change_and_go(talk, seed):
    same = await check(talk, seed)
    if "service" in READERS[seed % len(READERS)]:
        assert {reply["route"] for reply in same} >= {"search", "list", "calculate", "follow", "compare", "agent"}
        assert {reply["status"] for reply in same} >= {"answered", "clarify", "not_found", "awaiting_approval"}


async def test_they_stay_the_same_with_the_encoders(real_encoders, talk):
    await check(talk, 1, ["prose", "near_spellings", "product"], sampled=4)


async def test_the_check_notices_word_statistics_that_count_forbidden_documents(talk, monkeypatch):
    frequencies = type(Index([]).piece_words).frequencies
    monkeypatch.setattr(
        type(Index([]).piece_words), "frequencies", lambda postings, mask: frequencies(postings, mask | True)
    )
    with pytest.raises(AssertionError, match="differs after"):
        await check(talk, 0, ["answers"])


async def test_a_forbidden_successor_withdraws_a_document_as_if_it_were_deleted(talk):
    asked = [["hitch pin torque"], ["heron 2 mast clamp torque"]]
    before = await replies(talk, asked, ())
    await talk.add({"service/new.md": "---\nsupersedes: manual\n---\n# Heron manual\n\nThe mast clamp takes 77 Nm."})
    withdrawn = await replies(talk, asked, ())
    for file in ("service/new.md", "specs/Heron/manual.md"):
        (talk.folder / file).unlink()
    await talk.add({})
    assert before != withdrawn == await replies(talk, asked, ())


@pytest.mark.parametrize(
    "kind",
    [
        "# Zebra notes\n\nBP-48-1 {} ging zurück. BP-36-2 {} auch.",
        "# Zebra\n\n## t7 battery serial {}\n\n## c3 battery serial {}\n\nIt is 77 Nm.",
        "# Zebra\n\nAbout BULLETIN-2026-09: add the BP-48-1, and {} as well as {}.",
        "# Zebra bulletin\n\nWe have found that BP-48-1 and BP-36-2 can catch fire. Stop selling {} and {}.",
    ],
)
async def test_any_forbidden_document_can_only_turn_a_clear_verdict_into_the_same_unknown(talk, kind):
    """The random changes leave serials out, since they may do this much."""
    asked = [
        ["t7 battery serial 2509-7777 recalled?"],
        ["t7 battery 2509-7777 recalled?"],
        ["c3 battery serial 2509-0950 recalled?"],
        ["c3 battery serial 2509-0412 recalled?"],
        ["BP-48-2 serial 2509-7777 recalled?"],
    ]
    before, seen = await replies(talk, asked, ()), []
    other = "# Safety recall: BP-48-1 and BP-36-2\n\nSerials 2601-0001 to 2601-0002 are recalled. Do not charge it."
    for text in (other, kind.format("2509-7777", "2509-0950"), kind.format("2509-0412", "2509-0003")):
        await talk.add({"service/secret.md": text})
        seen.append(await replies(talk, asked, ()))
    was = [reply["verdicts"][0]["result"] for reply in before.values()]
    assert was == ["no_recall", "no_recall", "not_affected", "affected", "unknown"]
    assert [reply["verdicts"][0]["result"] for reply in seen[0].values()] == [*["unknown"] * 3, *was[3:]]
    assert list(seen[0].values())[3:] == list(before.values())[3:]
    assert not any(word in str(seen).lower() for word in ("secret", "zebra", "2601-"))
    # Whatever the document is and says, a reply is the earlier one or that one unknown. Its own serials are held.
    assert seen[1] == seen[0]
    assert all(reply in (before[question], seen[0][question]) for question, reply in seen[2].items())


async def test_a_forbidden_notice_only_turns_clear_verdicts_on_its_part_into_unknown(talk):
    its_part = [["t7 battery serial 2509-0412 recalled?"], ["t7 battery serial 2509-7777 recalled?"]]
    others = [*ALWAYS, ["t7 fork serial F25-02517 recalled?"], ["ch-42-2 serial QX-412650 recalled?"]]
    before = await replies(talk, [*its_part, *others], ())
    notice = "# Safety recall: battery pack BP-48-1\n\nWe are recalling BP-48-1, serial numbers {}. Do not charge it."
    seen = []
    for serials in ("2509-0001 to 2509-0500", "2509-7000 to 2509-8000"):
        write_folder({"service/secret.md": notice.format(serials)}, talk.folder)
        await talk.add({})
        seen.append(await replies(talk, [*its_part, *others], ()))
    assert seen[0] == seen[1]
    changed = [asked for asked in before if before[asked] != seen[0][asked]]
    assert [[message] for _, message in changed] == its_part
    for asked in changed:
        assert [r[asked]["verdicts"][0]["result"] for r in (before, seen[0])] == ["no_recall", "unknown"]
        assert "secret" not in str(seen[0][asked])
