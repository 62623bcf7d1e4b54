"""What is remembered of one person in one thread. It holds details, never evidence, which is fetched afresh."""

from itertools import takewhile
from typing import Literal

from engine.answer.findings import Findings, Question, RouteName
from engine.answer.reply import Reply
from engine.answer.spans import Span
from engine.documents.model import Record
from engine.search.subject import Subject
from engine.search.terms import terms
from engine.search.view import View
from engine.text.identifiers import identifier_key, identifiers
from engine.text.normalise import normalise

_LONGEST_LABEL = 4
_LONGEST_SUBJECT = 300


class Conversation(Record):
    version: Literal[1] = 1
    # The last question, standing alone. It is pending while `awaits` is set.
    question: str = ""
    products: tuple[str, ...] = ()
    route: RouteName | None = None
    awaits: Literal["product", "serial", "detail"] | None = None
    options: tuple[str, ...] = ()
    # The documents that gave `question` a word which the person did not type.
    borrowed_from: tuple[str, ...] = ()
    # The one identifier that the last answer gave, for "how many of those", and its document.
    answer: tuple[str, str] | None = None
    subject: Subject | None = None
    reply_id: str | None = None
    # What "show the whole section", "next" and "open 2" open.
    whole: tuple[Span, ...] = ()
    rest: tuple[Span, ...] = ()
    others: tuple[Span, ...] = ()
    # The last reply showed a section or a document, so `whole` has nothing to add to it.
    is_reading: bool = False

    def after(self, reply: Reply) -> "Conversation":
        """With the places that this reply leads on to."""
        others = tuple(offered.span for offered in (*reply.others, *reply.named))
        return self.model_copy(update={"whole": reply.whole, "rest": reply.rest, "others": others, "is_reading": False})

    def as_seen_through(self, view: View) -> "Conversation":
        """Without what came from documents that are gone, or that the person may no longer read."""
        products = tuple(product for product in self.products if product in view.products.names)
        if not all(map(view.document, self.borrowed_from)):
            return Conversation(products=products, reply_id=self.reply_id)
        answer = self.answer if self.answer and view.document(self.answer[1]) else None
        return self.model_copy(update={"products": products, "answer": answer})


def remember(
    question: Question, borrowed_from: tuple[str, ...], findings: Findings, reply: Reply, view: View
) -> Conversation:
    return Conversation(
        question=question.text,
        products=question.products,
        route=findings.route,
        awaits=findings.awaits,
        options=findings.options,
        borrowed_from=borrowed_from,
        answer=_answered_identifier(question, findings, view),
        subject=_subject(question, reply),
        reply_id=reply.id,
    ).after(reply)


def _subject(question: Question, reply: Reply) -> Subject:
    words = f"{question.subject.words[-_LONGEST_SUBJECT:]}. {question.text}" if question.subject else question.text
    cited = reply.citations[0] if reply.citations else None
    return Subject(words=words, document=cited.source, section=cited.number) if cited else Subject(words=words)


def _answered_identifier(question: Question, findings: Findings, view: View) -> tuple[str, str] | None:
    cited = [*(passage for fact in findings.facts for passage in fact.evidence), *findings.evidence]
    if not cited or findings.status != "answered":
        return None
    first = cited[0]
    given = {identifier_key(name) for name in (*identifiers(question.text), *first.document.products)}
    parts = list(dict.fromkeys(verdict.part for verdict in findings.verdicts))
    for candidates in (parts, identifiers(first.lead), identifiers(first.quote)):
        new = {name: view.document(name) for name in candidates if identifier_key(name) not in given}
        # A document's id is no answer, but a data sheet's file may be named after its part.
        things = [name for name, document in new.items() if not document]
        things = things or [name for name, document in new.items() if document and document.id in document.file]
        if len(things := _best_described(things, first.quote, question)) == 1:
            return things[0], first.document.id
    return None


def _best_described(names: list[str], quote: str, question: Question) -> list[str]:
    """Of a passage's identifiers, those that most of the question's words lead up to."""
    asked = set(terms(question.text))
    scores = {}
    for name in names:
        before = normalise(quote).partition(name)[0].split()[::-1]
        label = takewhile(lambda word: not identifiers(word), before[:_LONGEST_LABEL])
        scores[name] = len(asked.intersection(terms(" ".join(label))))
    return [name for name in names if scores[name] == max(scores.values())]
