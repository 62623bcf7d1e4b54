"""CPU time, with that of the reading process, to answer a photo and to draw a page; and how drawn labels are read.

python -m tests.benchmarks.pictures [MANUAL.pdf]
"""

import asyncio
import io
import random
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil
from PIL import Image

from engine.answer.picture import Picture
from engine.attachments.model import MAX_PHOTO_BYTES, Attachment
from engine.conversation.message import Message
from engine.documents.reading import read_file
from engine.ingest import ingest
from engine.pictures.drawing import draw
from engine.store.originals import save_original
from tests.support.library import DEALER
from tests.support.photos import pack, photo
from tests.support.talk import talking

TWELVE_MEGAPIXELS = (4032, 3024)


def cpu():
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (own, *own.children()))


async def timed(work):
    start = cpu()
    return await work, cpu() - start


async def answer(assistant, data):
    message = Message("is this recalled?", "p", frozenset({"everyone"}), "t", attachments=(Attachment("p.jpg", data),))
    return (await assistant.answer(message)).reply


async def photos(assistant):
    await assistant.answer(Message("is BP-36-2 2509-0001 recalled?", "p", frozenset({"everyone"}), "t"))
    for name, format in (("first JPEG", "JPEG"), ("JPEG", "JPEG"), ("HEIC", "HEIF"), ("PNG", "PNG")):
        data = photo(pack("2509-0412"), angle=100, size=TWELVE_MEGAPIXELS, format=format)
        reply, seconds = await timed(answer(assistant, data))
        print(f"{name} of 12 megapixels: {seconds:.2f} s, {reply.verdicts[0].result}")
    print(f"reading process: {psutil.Process().children()[0].memory_info().rss >> 20} MB")
    crowded = photo([f"Line {n}: 230 V\tTest {n} of 15 bar" for n in range(14)] + pack("2509-0412"), size=(3024, 4032))
    reply, seconds = await timed(answer(assistant, crowded))
    print(f"a crowded plate: {seconds:.2f} s, {[verdict.result for verdict in reply.verdicts]}")
    Image.new("1", (9000, 9000)).save(wide := io.BytesIO(), "PNG")
    for name, data in (("pixels", wide.getvalue()), ("bytes", photo(["A"]) + bytes(MAX_PHOTO_BYTES))):
        print(f"too many {name}: refused in {(await timed(answer(assistant, data)))[1]:.2f} s")


async def labels(assistant, count=40):
    chance, outcomes = random.Random(0), Counter()
    for _ in range(count):
        serial, ink = f"2509-{chance.randrange(1600):04}", chance.randrange(20, 150)
        look = {"angle": chance.randrange(360), "blur": chance.uniform(0.5, 4), "quality": chance.randrange(20, 90)}
        reply = await answer(assistant, photo(pack(serial), ink=ink, paper=chance.randrange(ink + 40, 250), **look))
        outcomes["right" if serial in reply.text else "misread" if "serial " in reply.question else "unread"] += 1
        outcomes["cleared"] += any(verdict.result in ("not_affected", "no_recall") for verdict in reply.verdicts)
    print(f"{count} blurred, faint and turned labels: {dict(outcomes)}")


async def pages(database, manual, count=40):
    data = manual.read_bytes()
    await save_original(database, "manual", data)
    blocks = [block for section in read_file("a.pdf", data).sections for block in section.blocks if block.page]
    times, marked = [], 0
    for block in (chosen := random.Random(0).sample(blocks, min(count, len(blocks)))):
        line = block.table.row_text(0) if block.table else block.text.partition("\n")[0]
        page = block.table.row_pages[0] if block.table and block.table.row_pages else block.page
        picture = Picture(source="", section=1, digest="manual", pages=(page,), quote=line, name="")
        drawn, seconds = await timed(draw(database, picture))
        times.append(seconds)
        marked += drawn != await draw(database, picture.model_copy(update={"quote": ""}))
    print(f"a page of {manual.name}: median {statistics.median(times):.2f} s, most {max(times):.2f} s")
    print(f"highlighted: {marked} of {len(chosen)} quoted lines")


async def main(folder):
    async with talking(f"{folder}/shop.db") as talk:
        await ingest(DEALER, talk.assistant.database)
        await photos(talk.assistant)
        await labels(talk.assistant)
        await pages(
            talk.assistant.database, Path(sys.argv[1]) if sys.argv[1:] else DEALER / "service/workshop-manual.pdf"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(scratch))
