"""The `read` tool."""

import re
from collections.abc import Iterator, Sequence

from pydantic import Field

from engine.agent.tool import Arguments, Observation, Run, ToolError, tool
from engine.answer.findings import Evidence
from engine.documents.model import Document, Section

_BUDGET = 6000
_MOST_LISTED = 40
_LABEL = re.compile(r"\[?(.+)#(\d{1,6})\]?")


class Read(Arguments):
    document: str = Field(min_length=1, max_length=500, description="A document's id, from an earlier result.")
    section: int | None = Field(default=None, description="One section's number; otherwise from the start.")
    after: str = Field(default="", max_length=200, description="In a long section: a few words to read on from.")


@tool("read", Read, "Reading a document", free_text=("after",))
def read(run: Run, arguments: Read) -> Observation:
    """Read a document, or one section of it."""
    document = run.view.document(arguments.document)
    wanted = arguments.section
    if document is None and (label := _LABEL.fullmatch(arguments.document)):
        document, wanted = run.view.document(label[1]), wanted or int(label[2])
    if document is None:
        raise ToolError(f"No document has the id {arguments.document!r}. Take an id from a search result.")
    sections = [section for section in document.sections if wanted in (None, section.number)]
    if not sections:
        raise ToolError(f"{document.id} has no section {wanted}. It has: {_contents(document.sections)}.")
    if arguments.after and wanted:
        return _read_on(document, sections[0], arguments.after)
    evidence = tuple(_within_budget(document, sections))
    rest = sections[len(evidence) :]
    return Observation(f"Not shown: {_contents(rest)}." if rest else "", evidence)


def _read_on(document: Document, section: Section, words: str) -> Observation:
    text = section.text
    if not (match := re.search(r"\s+".join(map(re.escape, words.strip("… ").split())), text, re.IGNORECASE)):
        raise ToolError(f"{document.id}#{section.number} does not have these words.")
    rest = text[text.rfind("\n", 0, match.start()) + 1 :]
    shown = rest if len(rest) <= _BUDGET else rest[:_BUDGET].rsplit("\n", 1)[0] + "\n…"
    return Observation(evidence=(Evidence(document, section, shown),))


def _within_budget(document: Document, sections: Sequence[Section]) -> Iterator[Evidence]:
    room = _BUDGET
    for section in sections:
        text = section.text
        if len(text) > room:
            if section is sections[0]:
                yield Evidence(document, section, text[:room].rsplit("\n", 1)[0] + "\n…")
            return
        room -= len(text)
        yield Evidence(document, section, text)


def _contents(sections: Sequence[Section]) -> str:
    return "; ".join(f"{section.number} {section.heading}" for section in sections[:_MOST_LISTED])


TOOL = read
