import io
from functools import cache

import pytest
from PIL import Image

from bot.cli.asking import Request, ask
from engine.attachments.labels import read_label
from engine.attachments.model import MAX_PHOTO_BYTES
from engine.attachments.photos import as_jpeg, read_photo
from engine.search.view import View
from tests.support.photos import pack, photo

pytestmark = pytest.mark.slow


@cache
def label(serial):
    return photo(pack(serial))


def results(reply):
    return [verdict.result for verdict in reply.verdicts]


@pytest.fixture(scope="module")
def view(dealer_library):
    return View(dealer_library, frozenset({"everyone", "service"}))


@pytest.mark.parametrize(("angle", "format"), [(0, "PNG"), (44, "JPEG"), (90, "HEIF"), (180, "JPEG"), (250, "WEBP")])
def test_a_label_is_read_at_any_angle_and_in_any_format(view, angle, format):
    read = read_photo("p", photo(pack("2509-0960"), angle=angle, format=format))
    assert list(map(str, read_label(read.printed, read.barcodes, view))) == ["model BP-36-2", "serial 2509-0960"]


def test_a_slanting_barcode_is_read():
    assert read_photo("p", photo(["Pack"], barcode="2509-0412", angle=38, size=(1400, 1050))).barcodes == ("2509-0412",)


@pytest.mark.parametrize(
    ("printed", "barcodes", "details"),
    [
        ([["MODEL NO.", "SERIAL NO."], ["QX-540", "A1234567"]], [], ["model QX-540", "serial A1234567"]),
        ([["Type: QX540 230 V 50 Hz"], ["Ser.No.: 12 345 678"]], [], ["model QX540", "serial 12 345 678"]),
        ([["P/N", "8810-22"], ["SN:AB77120  36 V"], ["LOT 2291"]], [], ["part 8810-22", "serial AB77120", "lot 2291"]),
        ([["Model BP-36-Z"], ["S/N 25O9-O412"]], [], ["model BP-36-2", "serial 2509-0412"]),
        ([["S/N 2509-0912"]], ["2509-0412"], ["serial 2509-0412"]),
        ([], ["(01)04012345678901(21)77120"], ["serial 77120", "barcode 04012345678901"]),
        ([], ["https://example.com/register?sn=AB77120"], ["serial AB77120"]),
        ([["BP-36-2"], ["2509-0412"], ["Made in Poland"]], [], ["BP-36-2", "serial 2509-0412"]),
        ([["Trekker 7"], ["Model year 2025"]], [], ["model T-7"]),
        ([["E21"], ["0.0 km/h"]], [], ["fault code E21"]),
        ([["Error code: 503"]], [], ["fault code 503"]),
        ([["Do not open or burn"], ["36 V 14 Ah"], ["Snap the cover shut"]], [], []),
    ],
)
def test_what_a_label_says(view, printed, barcodes, details):
    assert list(map(str, read_label(printed, barcodes, view))) == details


async def test_a_recalled_serial_is_affected_at_once_whatever_was_asked(send):
    for question in ("is this one recalled?", "", "which bikes use this?"):
        reply = await send(question, {"p.jpg": label("2509-0412")})
        assert results(reply) == ["affected"] and reply.text.startswith("**Affected")
        assert "I read: model BP-36-2, serial 2509-0412" in reply.text


async def test_a_serial_from_a_photo_is_cleared_only_once_it_is_confirmed(send):
    reply = await send("recall on this?", {"p.jpg": label("2509-0950")})
    assert (reply.status, reply.options, reply.steps) == ("clarify", ("Yes", "No"), ())
    for words in ("ok", "thanks", "can it be used?", "it is on a C-3", "yes?"):
        reply = await send(words)
        assert not reply.verdicts and "Not affected" not in reply.text
    await send("recall on this?", {"p.jpg": label("2509-0950")})
    assert results(await send("Yes, that's right")) == ["not_affected"]


async def test_a_reading_can_be_denied_or_mended(send):
    await send("", {"p.jpg": label("2509-0950")})
    assert "type the model and the serial" in (await send("No")).text
    assert not (await send("yes")).verdicts
    await send("", {"p.jpg": label("2509-0950")})
    assert [(v.serial, v.result) for v in (await send("no, it's 2509-0450")).verdicts] == [("2509-0450", "affected")]


async def test_a_serial_stays_unconfirmed_through_a_question_back(send):
    assert (await send("is this battery recalled?", {"p.jpg": photo(["S/N 2509-0950"])})).options[0] == "C-3"
    assert (await send("C-3")).options == ("Yes", "No")
    assert results(await send("yes")) == ["not_affected"]


async def test_of_two_photos_the_affected_one_does_not_wait(send):
    reply = await send("are these recalled?", {"a.jpg": label("2509-0950"), "b.jpg": label("2509-0412")})
    assert results(reply) == ["affected"] and "label says: model BP-36-2, serial 2509-0950?" in reply.text
    assert results(await send("yes")) == ["not_affected", "affected"]


async def test_a_photo_answers_which_product(send):
    await send("what is the rear axle torque?")
    assert "16 Nm" in (await send("", {"p.jpg": photo(["Trekker 7", "Made in Portugal"])})).text


async def test_a_typed_answer_counts_beside_an_unreadable_photo(send):
    await send("what is the rear axle torque?")
    assert "16 Nm" in (await send("the T-7", {"p.jpg": photo([" "])})).text


async def test_a_model_from_a_photo_clears_no_typed_serial_until_it_is_confirmed(send):
    await send("is battery serial 2509-0950 recalled?")
    assert "label says: model C-3?" in (await send("", {"p.jpg": photo(["Model C-3"])})).text
    assert results(await send("yes")) == ["not_affected"]


async def test_a_displayed_fault_code_is_looked_up(send):
    assert (
        "Speed signal missing" in (await send("what does this mean?", {"p.jpg": photo(["E21"], ink=240, paper=9)})).text
    )


async def test_an_unreadable_photo_gets_a_request_to_type_it(send):
    blurred = {"p.jpg": photo(pack("2509-0950"), blur=12)}
    for question in ("", "is this C-3 pack recalled?"):
        reply = await send(question, blurred)
        assert reply.status == "clarify" and "Please type" in reply.text and not reply.verdicts
    reply = await send("rear axle torque on the C-3", blurred)
    assert "38 Nm" in reply.text and "could not read" in reply.text


async def test_files_past_a_limit_or_damaged_are_named(send):
    Image.new("1", (9000, 9000)).save(huge := io.BytesIO(), "PNG")
    assert "more than 60 million pixels" in (await send("", {"p.png": huge.getvalue()})).text
    assert "larger than 20 MB" in (await send("", {"p.jpg": label("1") + bytes(MAX_PHOTO_BYTES)})).text
    assert "damaged" in (await send("", {"p.jpg": label("1")[:2000]})).text
    assert "damaged" in (await send("", {"p.jpg": "<html>Sign in</html>"})).text


def test_a_photo_for_others_is_upright_and_says_not_where_it_was_taken():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Maker"
    shown = Image.open(io.BytesIO(as_jpeg(photo(["A"], exif=exif))))
    assert shown.size == (750, 1000) and not shown.getexif()


@pytest.mark.slow
async def test_a_photo_is_read_in_a_child_process(dealer, tmp_path):
    (tmp_path / "p.heic").write_bytes(photo(pack("2509-0412"), format="HEIF"))
    assert results(await ask(dealer.assistant, Request(question="", attachments=[tmp_path / "p.heic"]))) == ["affected"]
