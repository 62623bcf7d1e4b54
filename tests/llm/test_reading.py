"""A model reads a photo or a doubtful notice, and only proposes."""

import json
import uuid

import pytest

from engine.attachments.model import Content
from engine.attachments.reader import Reader
from engine.desk.notice_drafts import drafted
from engine.llm.client import open_client
from engine.llm.reasoner import ModelReasoner
from engine.llm.settings import ModelSettings
from tests.recalls.awkward import AWKWARD
from tests.support.library import make_library
from tests.support.models import Fails, calls, claims
from tests.support.photos import photo
from tests.support.recalls import SPECS

READING = {"subjects": ["DP-310"], "serials": ["K10900 to K10990"], "exceptions": ["K10990"]}


@pytest.fixture
def send(tmp_path, monkeypatch):
    """Sends a photo of which OCR makes out only these lines."""
    (file := tmp_path / "plate.jpg").write_bytes(photo([], size=(80, 60)))

    async def send(ask, by_ocr, thread=None):
        async def here(self, function, *arguments):
            seen = Content("plate.jpg", is_photo=True, printed=tuple((line,) for line in by_ocr))
            return seen if function.__name__ == "read_photo" else function(*arguments)

        monkeypatch.setattr(Reader, "_apart", here)
        return await ask("is this recalled?", attachments=[file], thread=thread or uuid.uuid4().hex)

    return send


def results(reply):
    return [verdict.result for verdict in reply.verdicts]


async def test_it_reads_what_ocr_missed_and_that_clears_nothing_unconfirmed(server, asking, send):
    ask, thread = await asking(server), uuid.uuid4().hex
    server.script = [calls("fill", lines=["Model BP-36-2", f"S/N {serial}"]) for serial in ("2509-0412", "2509-0950")]
    assert results(await send(ask, ["Model BP-36-2"])) == ["affected"]
    assert "image/jpeg" in json.dumps(server.requests[0])
    held = await send(ask, [], thread)
    assert (held.status, results(held), "2509-0950" in held.text) == ("clarify", [], True)
    assert results(await ask("yes", thread=thread)) == ["not_affected"]


@pytest.mark.parametrize("said", [calls("fill", lines=["Model BP-36-2", "S/N 2509-0950"]), Fails(400), "A battery."])
async def test_what_ocr_read_stands_if_the_model_differs_or_fails(openai, asking, send, said):
    openai.script = [said]
    reply = await send(await asking(openai), ["S/N 2509-0412"])
    assert ("2509-0412" in reply.text, "2509-0950" in reply.text, len(openai.requests)) == (True, False, 1)


@pytest.mark.parametrize(("by_ocr", "photos"), [(["Model BP-36-2", "S/N 2509-0412"], True), ([], False)])
async def test_no_photo_is_sent_if_ocr_read_it_or_the_admin_says_so(openai, asking, send, by_ocr, photos):
    await send(await asking(openai, photos=photos), by_ocr)
    assert "image/jpeg" not in json.dumps(openai.requests)


@pytest.mark.parametrize(
    ("changes", "is_kept"),
    [
        ({}, True),
        ({"serials": ["K10900 to K10999"]}, False),
        ({"subjects": ["DP-999"]}, False),
        ({"serials": ["some of them"]}, False),
        ({"serials": []}, False),
        ({"stop_use": "It is fine to run."}, False),
    ],
)
async def test_a_draft_of_a_notice_holds_only_what_the_file_does(openai, tmp_path, changes, is_kept):
    library = make_library({**SPECS, **AWKWARD["german"]}, tmp_path)
    [doubt] = library.doubts
    openai.script = [json.dumps({"tool": "fill", "args": READING | changes})]
    async with open_client(openai.model, ModelSettings(tool_calls="json")) as client:
        assert (await drafted(doubt, library, ModelReasoner(client)) is not None) == is_kept
        assert await drafted(doubt.model_copy(update={"is_partial": True}), library, ModelReasoner(client)) is None
    assert len(openai.requests) == 1


async def test_no_words_of_its_own_stand_beside_the_verdict_on_a_photo(openai, asking, send):
    made = ("SPEC-C3-R5#8", "slides into the down tube", "Just slide it in and ride.")
    openai.script = [calls("read", document="SPEC-C3-R5", section=8), claims(made)]
    ask = await asking(openai)
    reply = await send(lambda _, **more: ask("where does this mount on a C-3?", **more), ["BP-36-2", "S/N 2509-0412"])
    assert (results(reply), "down tube" in reply.text, "Just slide" in reply.text) == (["affected"], True, False)
