"""A finished reply: what is shown, stored and traced."""

from typing import Any

from engine.answer.draft import Draft
from engine.answer.findings import RouteName, Status, Step, Verdict
from engine.answer.lines import Line, as_markdown
from engine.answer.picture import Picture
from engine.answer.query import TableQuery
from engine.answer.spans import Span
from engine.documents.access import Access
from engine.documents.model import Record
from engine.text.identifiers import is_identifier

# What a reply's 3,000 characters leave beside its notes, and how many sections it may cite.
ROOM = 2700
MOST_SECTIONS = 5
_LONGEST_NAME = 60
_LONGEST_GLIMPSE = 90


class Citation(Record):
    source: str
    number: int
    section: str
    page: int | None
    file: str
    quote: str
    title: str = ""
    url: str | None = None


class Offered(Citation):
    """What can be opened from a reply. It is no part of the reply's own access: who may not read it goes without."""

    span: Span
    access: Access
    # Unless its title names it: the manuals of look-alike products have the same headings.
    product: str = ""

    @property
    def place(self) -> str:
        """Its document and heading, on one short line."""
        names = dict.fromkeys(
            _cut(name, _LONGEST_NAME) for name in (self.product, self.title or self.source, self.section)
        )
        return " › ".join(filter(None, names)) + (f", page {self.page}" if self.page else "")

    @property
    def glimpse(self) -> str:
        return _cut(self.quote, _LONGEST_GLIMPSE)

    def name(self, longest: int) -> str:
        """An id such as PROC-12 is what the text calls it. Any other id was only made from a file's name."""
        is_a_number = self.source.isupper() and is_identifier(self.source)
        return _cut(self.source if is_a_number else self.title or self.source, longest)


def _cut(text: str, longest: int) -> str:
    """Between words, so that a figure is never shown in part."""
    text = " ".join(text.split())
    return text if len(text) <= longest else text[:longest].rsplit(" ", 1)[0] + " …"


class Wording(Record):
    """A model's own lines in a reply, and what a reader needs for the reply without them."""

    lines: tuple[Line, ...]
    access: Access
    documents: tuple[str, ...]
    # The reply's own documents when this was worked out. If more came to stand behind it, this no longer holds.
    out_of: tuple[str, ...]


class Reply(Record):
    id: str
    status: Status
    route: RouteName | None = None
    # As the person typed it, and as it was understood with the thread's details.
    message: str = ""
    question: str = ""
    products: tuple[str, ...] = ()
    # The id of the reply whose question this one builds on.
    rests_on: str | None = None
    lines: tuple[Line, ...] = ()
    options: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    others: tuple[Offered, ...] = ()
    sure: bool = True
    # The documents that its passages name, the whole of its sections, and what did not fit.
    named: tuple[Offered, ...] = ()
    whole: tuple[Span, ...] = ()
    rest: tuple[Span, ...] = ()
    # The pictures that go with it, and those that it offers.
    pictures: tuple[Picture, ...] = ()
    can_show: tuple[Picture, ...] = ()
    # It shows a document or a section that was asked for, and answers no question.
    opened: bool = False
    verdicts: tuple[Verdict, ...] = ()
    value: float | None = None
    query: TableQuery | None = None
    steps: tuple[Step, ...] = ()
    # What a reader needs to see all that the writer was given and every choice offered.
    access: Access = Access()
    # The ids of those documents, so that an old reply can be checked against today's access.
    documents: tuple[str, ...] = ()
    wording: Wording | None = None
    stop_reason: str = ""
    urgent: bool = False
    # It was answered as usual, but may be an emergency, so a button offers to call the supervisors.
    may_be_urgent: bool = False
    # For the trace: what the checks dropped or refused, and what a model cost outside the steps.
    remarks: tuple[str, ...] = ()
    model_calls: int = 0
    tokens: int = 0
    # The action that this reply proposes, which waits for the asker to confirm it.
    action_id: str | None = None
    draft: Draft | None = None

    @property
    def text(self) -> str:
        return as_markdown(self.lines)

    @property
    def offers_supervisor(self) -> bool:
        is_open = self.status == "not_found" or (self.status == "answered" and not self.sure)
        return is_open or any(verdict.result == "unknown" for verdict in self.verdicts)

    def as_contract(self) -> dict[str, Any]:
        """The JSON reply of `shoptalk ask`."""
        return {
            "id": self.id,
            "status": self.status,
            "route": self.route,
            "text": self.text,
            "options": list(self.options),
            "citations": [citation.model_dump() for citation in self.citations],
            "others": [other.model_dump(include=set(Citation.model_fields)) for other in self.others],
            "sure": self.sure and self.status == "answered",
            "urgent": self.urgent,
            "verdicts": [verdict.model_dump(exclude={"context"}) for verdict in self.verdicts],
            "value": self.value,
            "pictures": [picture.model_dump(include={"source", "pages", "caption"}) for picture in self.pictures],
            "steps": [step.model_dump(include={"tool", "args", "ok"}) for step in self.steps],
        }
