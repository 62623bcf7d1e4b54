"""A photo that OCR read only in part is shown to a model that can see. Its reading needs confirming like any other."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from engine.agent.reasoner import Reasoner
from engine.attachments.labels import Detail, read_label
from engine.attachments.model import Attachment, Content
from engine.attachments.reader import Reader
from engine.documents.limits import Unreadable
from engine.recalls.serials import compact
from engine.search.view import View

_LONGEST_LINE = 200


async def read_attachments(
    attachments: Sequence[Attachment], reader: Reader, reasoner: Reasoner, view: View
) -> list[Content]:
    contents = await reader.read(attachments)
    for index, (attachment, content) in enumerate(zip(attachments, contents, strict=True)):
        if reasoner.sees and content.is_photo and not content.fault:
            by_ocr = await asyncio.to_thread(read_label, content.printed, content.barcodes, view)
            with suppress(Unreadable):
                lines = [] if _is_whole(by_ocr) else await reasoner.read_photo(await reader.as_jpeg(attachment.data))
                printed = tuple((line[:_LONGEST_LINE],) for line in lines)
                if _adds_to(by_ocr, await asyncio.to_thread(read_label, printed, content.barcodes, view)):
                    contents[index] = replace(content, printed=printed)
    return contents


def _is_whole(details: Sequence[Detail]) -> bool:
    kinds = {detail.kind for detail in details}
    return "fault code" in kinds or ("serial" in kinds and not kinds.isdisjoint(("model", "part", "")))


def _adds_to(by_ocr: Sequence[Detail], by_model: Sequence[Detail]) -> bool:
    """A model may add to what OCR read, and never change it: that could lose a recalled serial."""
    return {compact(detail.value) for detail in by_ocr} < {compact(detail.value) for detail in by_model}
