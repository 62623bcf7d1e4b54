import datetime
import shutil
import time

import pytest

from engine.actions.actor import Refused
from engine.desk.kept import FLAGGED, Invalid, flag_outdated, keep, kept_for, retire
from engine.ingest import ingest
from tests.support.desk import ASKER, KIM, SAM, content, move, opened, queued
from tests.support.library import DEALER

QUESTION = "What is the spoke length for a C-3S rear wheel?"
ANSWER = "Use 254 mm spokes on both sides, laced two-cross."
BLEED = "service/procedures/brake-bleed.md"
BOSS = frozenset({"everyone", "supervisors"})


async def kept(assistant, filled, review=None, actor=SAM, version=0, groups=BOSS):
    if review is None:
        review = await opened(assistant.database, key=filled.question)
        await move(assistant.database, review, "answer", SAM, filled.answer)
    view = await assistant.view_cache.view(groups)
    async with assistant.database.transaction() as connection:
        await keep(connection, review.id, filled, actor, "Sam Example", view, version)
    return review


async def flag_of(assistant, review, days_on=0):
    await flag_outdated(assistant.database, time.time() + days_on * 86_400)
    async with assistant.database.reading() as connection:
        return (await kept_for(connection, review.id)).flag


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEALER, tmp_path / "folder")


@pytest.fixture
async def bleed_id(assistant):
    return next(document.id for document in (await assistant.view_cache.view(BOSS)).documents if document.file == BLEED)


async def test_it_answers_the_same_question_in_other_words(assistant, say):
    await kept(assistant, content(QUESTION, ANSWER, products=("C-3S",)))
    await kept(assistant, content("where do we take old tires for recycling", "To the yard behind unit 9."))
    await kept(
        assistant, content("m5 dropper post is sagging, how much air goes in the cartridge", "Pump it to 275 psi.")
    )
    rewordings = {
        "how long are the spokes on the back wheel of the c3s": "254 mm",
        "rebuilding a step-through rear wheel, which spokes do I order": "254 mm",
        "where do used tires go": "unit 9",
        "what pressure for the mountain 5 dropper seatpost": "275 psi",
    }
    for text, expected in rewordings.items():
        reply = await say(text, thread=text)
        assert expected in reply.text, text
        assert reply.citations[0].title == "Answer by Sam Example"
        assert "Sam Example" in reply.text
    for text in ("spoke length for a t7 rear wheel", "c3s rear wheel axle torque"):
        assert "254" not in (await say(text, thread=text)).text


async def test_it_reaches_only_its_groups_and_survives_ingestion(assistant, say, folder):
    await kept(assistant, content(QUESTION, ANSWER, groups=("Service",)))
    (folder / BLEED).unlink()
    await ingest(folder, assistant.database)
    assert "254" in (await say(QUESTION)).text
    assert "254" not in (await say(QUESTION, groups=["sales"], thread="other")).text


async def test_it_can_be_edited_retired_and_brought_back(assistant, say):
    review = await kept(assistant, content(QUESTION, ANSWER))
    await kept(assistant, content(QUESTION, "Use 256 mm spokes."), review, version=1)
    assert "256" in (await say(QUESTION)).text
    with pytest.raises(Refused, match="Someone else changed"):
        await kept(assistant, content(QUESTION, "stale"), review, version=1)
    view = await assistant.view_cache.view(BOSS)
    async with assistant.database.transaction() as connection:
        await retire(connection, review.id, SAM, view)
    assert "256" not in (await say(QUESTION)).text
    await kept(assistant, content(QUESTION, ANSWER), review, version=3)
    assert "254" in (await say(QUESTION)).text


async def test_it_cannot_go_to_groups_who_may_not_read_what_it_rests_on(assistant, bleed_id):
    with pytest.raises(Invalid, match="sales may not read"):
        await kept(assistant, content(QUESTION, ANSWER, groups=("service", "sales"), rests_on=(bleed_id,)))


@pytest.mark.parametrize(
    "edit",
    [{"answer": "We pay 412.65 for it."}, {"question": "Is the dealer price of a BP-36-2 still 412.65?"}],
)
async def test_a_restricted_figure_cannot_be_edited_in(assistant, edit):
    filled = content("What is the dealer price of a BP-36-2?", "Ask the parts desk.")
    review = await kept(assistant, filled)
    with pytest.raises(Invalid, match=r"Parts price list.*, which everyone may not read"):
        await kept(assistant, filled.model_copy(update=edit), review, version=1)
    await kept(assistant, filled.model_copy(update=edit | {"groups": ("parts",)}), review, version=1)
    async with assistant.database.reading() as connection:
        assert (await kept_for(connection, review.id)).basis


@pytest.mark.parametrize(
    "fields", [{"groups": ()}, {"review_date": datetime.date(2020, 1, 1)}, {"rests_on": ("NOPE",)}, {"question": " "}]
)
async def test_a_bad_field_is_named(assistant, fields):
    with pytest.raises(Invalid) as refusal:
        await kept(assistant, content(QUESTION, ANSWER).model_copy(update=fields))
    assert [refusal.value.field] == list(fields)


async def test_only_a_supervisor_who_may_read_its_documents_changes_it(assistant, bleed_id):
    review = await kept(assistant, content(QUESTION, ANSWER, groups=("service",), rests_on=(bleed_id,)))
    for who in ({"actor": ASKER}, {"groups": frozenset({"everyone"})}):
        with pytest.raises(Refused):
            await kept(assistant, content(QUESTION, "changed"), review, version=1, **who)


@pytest.mark.parametrize("change", ["edited", "deleted", "superseded"])
async def test_it_is_flagged_once_when_its_document_changes(assistant, say, folder, bleed_id, change):
    filled = content(QUESTION, ANSWER, groups=("service",), rests_on=(bleed_id,))
    review = await kept(assistant, filled)
    (folder / "specs/unrelated.md").write_text("# Unrelated\n\nWords.")
    await ingest(folder, assistant.database)
    assert await flag_of(assistant, review) is None
    if change == "edited":
        (folder / BLEED).write_text((folder / BLEED).read_text() + "\nA new step.\n")
    elif change == "deleted":
        (folder / BLEED).unlink()
    else:
        (folder / "service/new.md").write_text(f"---\nsupersedes: {bleed_id}\n---\n# New\n\nWords.")
    await ingest(folder, assistant.database)
    assert [await flag_of(assistant, review) for _ in range(2)] == ["changed", "changed"]
    assert len(await queued(assistant.database, FLAGGED)) == 1
    assert "awaits review" in (await say(QUESTION)).text


async def test_it_narrows_with_a_document_that_is_restricted_later(assistant, say, folder, bleed_id):
    review = await kept(assistant, content(QUESTION, ANSWER, groups=("service",), rests_on=(bleed_id,)))
    (folder / BLEED).write_text((folder / BLEED).read_text().replace("---\n", "---\naccess: [supervisors]\n", 1))
    await ingest(folder, assistant.database)
    assert "254" not in (await say(QUESTION)).text
    assert await flag_of(assistant, review) == "changed"
    (folder / BLEED).unlink()
    await ingest(folder, assistant.database)
    await flag_of(assistant, review)
    assert "254" not in (await say(QUESTION)).text


async def test_a_long_answer_comes_whole(assistant, say):
    asides = [f"Turn the nipples of round {number} by a half turn each, and look at the rim." for number in range(25)]
    await kept(assistant, content(QUESTION, " ".join([ANSWER, *asides, "Last, seat the tape."])))
    reply = await say(QUESTION)
    assert all(sentence in reply.text for sentence in (ANSWER, *asides, "Last, seat the tape."))


async def test_it_is_flagged_on_its_review_date_until_saved_again(assistant):
    review = await kept(assistant, content(QUESTION, ANSWER))
    assert await flag_of(assistant, review, days_on=28) is None
    assert await flag_of(assistant, review, days_on=31) == "due"
    await kept(assistant, content(QUESTION, ANSWER), review, version=2)
    assert await flag_of(assistant, review) is None


COVER = content(
    "can they ride the M-5 with a cracked motor cover?", "Yes, as long as the frame is sound.", products=("M-5",)
)
TRAILER = content("What pressure for the K-2's trailer tires?", "Pump them to 31 psi.", products=("K-2",))
ROTOR = content("torque for the front mudguard stay on a T-7", "Not 12 Nm as printed. Use 8 Nm.", products=("T-7",))


async def test_it_is_not_given_for_a_question_about_something_else(assistant, say):
    for filled in (COVER, TRAILER, ROTOR):
        await kept(assistant, filled)
    for text in (
        "can they ride the M-5 with a cracked frame?",
        "can they ride the M-5 with a cracked motor?",
        "can they ride the M-5 with no motor cover?",
        "can they ride the M-5 with a crack?",
        "M-5 fork is cracked, ok to ride?",
        "can they ride the M-5 with a cracked battery cover?",
        "can they ride the T-7 with a cracked motor cover?",
        "torque for the M-5 motor cover",
        "what size are the K-2's trailer tires",
        "torque for the rear mudguard stay on a T-7",
    ):
        reply = await say(text, thread=text)
        assert not [citation for citation in reply.citations if citation.source.startswith("ANSWER")], text
        assert not any(other.quote for other in reply.others if other.source.startswith("ANSWER")), text
    await say(COVER.question)
    assert "as long as" not in (await say("and the frame?")).text


@pytest.mark.parametrize("text", ["What pressure for the K-2's tires?", "k2 tire pressure", "K-2 tires?"])
async def test_an_answer_to_a_narrower_question_gives_way_to_the_documents(assistant, say, text):
    await kept(assistant, TRAILER)
    assert [citation.source for citation in (await say(text)).citations] == ["SPEC-K2-R2"]
    assert "31 psi" in (await say("k2 trailer tyre pressure", thread="other")).text


async def test_it_shows_its_question_has_no_headline_and_warns_of_a_difference(assistant, say):
    await kept(assistant, ROTOR)
    same, near = [await say(text, thread=text) for text in (ROTOR.question, "T-7 front mudguard stay bracket torque")]
    for reply in (same, near):
        assert f"Written for the question: {ROTOR.question}" in reply.text
        assert ROTOR.answer in reply.text
        assert "headline" not in [line.style for line in reply.lines]
    assert (same.sure, near.sure) == (True, False)
    assert "does not mention: bracket" in near.text


async def test_saving_the_same_words_leaves_the_author(assistant):
    review = await kept(assistant, COVER)
    view = await assistant.view_cache.view(BOSS)
    async with assistant.database.transaction() as connection:
        same = await keep(connection, review.id, COVER.model_copy(update={"groups": ("service",)}), KIM, "Kim", view, 1)
        other = await keep(connection, review.id, COVER.model_copy(update={"answer": "No."}), KIM, "Kim", view, 2)
    assert [(each.person, each.author) for each in (same, other)] == [("sam", "Sam Example"), ("kim", "Kim")]


async def test_a_correction_comes_first_wherever_its_passage_is_quoted(assistant, say):
    wrong = await say("How tight are the motor mount bolts on a T-7?")
    passage = (wrong.citations[0].source, wrong.citations[0].quote)
    await kept(
        assistant, content(wrong.message, "Use 31 Nm now.", ("service",), products=("T-7",), corrects=(passage,))
    )
    for text in (
        "trekker motor mount torque",
        "T-7 motor bolts, do I need new ones?",
        "compare the motor mount bolt torque of the T-7 and the K-2",
        "T-7 torque values",
    ):
        reply = await say(text, thread=text)
        assert "27" not in reply.text.partition("31 Nm")[0], text
        assert "31 Nm" in reply.text, text
        assert "**27" not in reply.text, text
    for text in ("T-7 stem bolt torque", "K-2 motor mount bolt torque"):
        assert "31 Nm" not in (await say(text, thread=text)).text, text
    assert (await say("show the whole section", thread="T-7 stem bolt torque")).text.startswith("A supervisor has corr")
    assert "31 Nm" not in (await say("trekker motor mount torque", groups=["sales"], thread="sales")).text


async def test_a_question_that_names_only_a_measure_is_matched_by_it(assistant, say):
    await kept(assistant, content("What is the weight of the T-7?", "26.9 kg with the new rack.", products=("T-7",)))
    for text, is_given in {
        "how heavy is the trekker": True,
        "T-7 battery weight": False,
        "T-7 top speed": False,
    }.items():
        assert ("26.9" in (await say(text, thread=text)).text) == is_given, text


async def test_it_never_stands_in_for_a_recall_check(assistant, say):
    question = "Is C-3 battery serial 2509-0412 affected by a recall?"
    await kept(assistant, content(question, "No, that one is fine.", groups=("service",), products=("C-3",)))
    reply = await say(question)
    assert ("fine" in reply.text, reply.verdicts[0].result) == (False, "affected")
