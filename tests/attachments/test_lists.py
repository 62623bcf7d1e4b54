import io

import pytest
from openpyxl import Workbook

from engine.attachments.model import Attachment
from engine.conversation.message import Message

BOTH = {"2509-0412": "affected", "2509-0950": "not_affected"}


def results(reply):
    return {verdict.serial: verdict.result for verdict in reply.verdicts}


def workbook(*rows, hidden=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


async def reply_to(dealer, text, **parts):
    return (await dealer.assistant.answer(Message(text, "p", frozenset({"everyone", "service"}), "t", **parts))).reply


@pytest.mark.parametrize(
    ("question", "name", "content"),
    [
        ("are these BP-36-2 recalled?", "l.txt", "2509-0412\r\n2509-0950\r\n"),
        ("are these BP-36-2 recalled?", "l.csv", "2509-0412\n2509-0950\n"),
        ("are these BP-36-2 recalled?", "l.csv", "2509-0412,2509-0950"),
        ("", "l.csv", "Bike;Battery serial;Job\nC-3;2509-0412;17\nC-3;2509-0950;18"),
        ("check these", "l.xlsx", workbook(["Returns"], [], ["Part", "S/N"], *(["BP-36-2", s] for s in BOTH))),
    ],
    ids=range(5),
)
async def test_every_serial_of_a_list_is_checked(send, question, name, content):
    assert results(await send(question, {name: content})) == BOTH


async def test_a_pasted_table_counts_beside_a_typed_serial(dealer):
    table = Attachment("the table", rows=(("Model", "Serial", "Owner"), ("BP-36-2", "2509-0412", "Ann")))
    reply = await reply_to(dealer, "are 2509-0950 and the ones in this table recalled?", attachments=(table,))
    assert results(reply) == BOTH and "Not used from the table: the column “Owner”" in reply.text


async def test_a_forwarded_message_is_the_question(dealer):
    reply = await reply_to(dealer, "can you answer this?", forwarded="Is my C-3 battery 2509-0412 recalled?")
    assert results(reply) == {"2509-0412": "affected"} and reply.message == "can you answer this?"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("more.zip", "x", "I could not read more.zip"),
        ("more.csv", "", "it is empty"),
        ("more.xlsx", "not a workbook", "I could not read more.xlsx"),
        ("more.csv", "x" * 2_000_000, "larger than 1 MB"),
        ("more.csv", "serial\n" + "\n".join(f"2509-{n:04}" for n in range(300)), "it has 300 serials"),
        ("more.csv", "serial,owner\n2509-0951,Ann\nunreadable,Bo\n", "1 row with no serial"),
    ],
    ids=range(6),
)
async def test_what_was_not_read_is_named_beside_a_clear_verdict(send, name, content, said):
    reply = await send("are BP-36-2 serial 2509-0950 and these recalled?", {name: content})
    assert results(reply)["2509-0950"] == "not_affected" and said in reply.text[:300]


async def test_a_hidden_row_is_checked_or_named(send):
    content = workbook(["Serial"], ["2509-0950"], ["2509-0412"], hidden=[3])
    reply = await send("are these BP-36-2 recalled?", {"l.xlsx": content})
    assert "2509-0412" in results(reply) or "hidden" in reply.text


async def test_a_row_is_never_cleared_as_the_model_of_the_row_above(send):
    rows = "model,serial\nBP-36-2,2509-0950\nZZ-1,2509-0951\n,2509-0952\nkettle,2509-0953\n"
    reply = await send("are these recalled?", {"l.csv": rows})
    assert results(reply) == {"2509-0950": "not_affected"}
    assert "Not checked: 2509-0951, 2509-0952, 2509-0953" in reply.text
