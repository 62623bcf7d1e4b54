"""A message with photos, files or forwarded words. What a photo gave clears no unit until the asker confirms it."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from engine.answer.compose import compose, without_hints
from engine.answer.findings import Fact, Findings, Verdict
from engine.answer.lines import Line, headline, note, plain
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.attachments.joining import MOST_NAMED, Joined, join
from engine.attachments.model import Content
from engine.conversation.message import Message
from engine.conversation.state import Conversation
from engine.conversation.turn import Turn
from engine.documents.access import Access
from engine.recalls.numbers import ASKS_ABOUT_RECALL, ASKS_TO_RELEASE
from engine.recalls.phrases import FIELD
from engine.recalls.serials import compact
from engine.request.intent import with_numbers
from engine.request.reading import read_alone
from engine.request.thread import asked_again
from engine.request.utterance import read_utterance, replaced
from engine.search.view import View
from engine.text.counting import first_few
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import fold, normalise

Answer = Callable[[Message, Conversation], Awaitable[Turn]]

_CHOICES = ("Yes", "No")
# Written, not fitted: "ok" and "thanks" say that a reply was seen, and not that a serial was compared.
_RIGHT = r"(?:(?:that|it|they)(?:'?s| is|'re| are) )?(?:all |both )?(?:right|correct)"
_YES = re.compile(rf"(?:(?:y|yes|yep|yeah|yup|{_RIGHT}|confirm(?:ed)?|it is|👍|✅)[\s,.!]*)+(?:please|thanks)?[.!]*")
_NO = re.compile(r"(?:(?:n|no|nope|(?:that'?s |that is |it'?s )?(?:wrong|incorrect|not right)|👎)[\s,.!]*)+")
# Words that only point at what is attached.
_POINTS = re.compile(
    r"\b(?:photo|pic(?:ture)?|image|label|plate|sticker|attach(?:ed|ment)|file|list|table|message|forwarded|fwd"
    r"|here|below|see|look|check|help|answer|fyi|one|hi|hello|hey|please|pls|thanks)s?\b",
    re.IGNORECASE,
)
_TYPE_IT = "Please type the model and the serial as they are on the label, or send another photo."
_MOST_UNCONFIRMED = 200


def answers_reading(text: str, state: Conversation) -> bool:
    """Whether it says yes or no to "Is that what the label says?"."""
    return bool(state.confirming and len(text) < 100 and (_YES.fullmatch(fold(text)) or _NO.fullmatch(fold(text))))


async def answer_whole(
    message: Message, contents: Sequence[Content], state: Conversation, view: View, answer: Answer
) -> Turn:
    """`answer` works out the reply to words alone."""
    if message.forwarded:
        contents = [Content("the forwarded message", text=message.forwarded), *contents]
    if not contents and not state.unconfirmed:
        return await answer(message, state)
    if not contents and answers_reading(message.text, state):
        turn = await _on_yes_or_no(message, state, answer)
        return _as_typed(turn, message, contents)
    joined = await asyncio.to_thread(_joined, message.text, contents, state, view)
    if contents and not joined.is_used and not await asyncio.to_thread(_has_question, message.text, view):
        reply = _saying([plain(line) for line in (*joined.read, *joined.unread)])
        return _as_typed(Turn(message, reply, state.model_copy(update={"reply_id": reply.id})), message, contents)
    unconfirmed = _unconfirmed(message.text, joined, state)
    turn = await answer(replace(message, text=joined.text) if contents else message, state)
    unchecked = _unchecked(joined, turn.reply)
    if held := [verdict for verdict in turn.reply.verdicts if _rests_on(verdict, unconfirmed, turn.state.request)]:
        turn = await _asking_to_confirm(turn, held, unconfirmed, view, answer)
    elif joined.aside:
        turn = await _with_affected(turn, joined.aside, view, answer)
    if turn.reply.status == "answered" and not held:
        # The reply has named the model, and they go on from it. A serial stays unconfirmed.
        unconfirmed = {value: kind for value, kind in unconfirmed.items() if kind in ("serial", "lot", "date code")}
    turn = replace(turn, state=turn.state.model_copy(update={"unconfirmed": unconfirmed}))
    return _as_typed(_with_account(turn, joined, unchecked), message, contents)


def _has_question(text: str, view: View) -> bool:
    said = read_utterance(_POINTS.sub("", text[:1000]), view)
    return bool(said.words or said.products or said.identifiers or said.serials)


def _joined(typed: str, contents: Sequence[Content], state: Conversation, view: View) -> Joined:
    if not contents:
        return Joined(typed)
    has_question = bool(read_utterance(_POINTS.sub("", typed[:1000]), view).words_beyond("detail", "correction"))
    is_check = any(asks.search(typed) for asks in (ASKS_ABOUT_RECALL, ASKS_TO_RELEASE, FIELD))
    typed = typed if is_check or _has_question(typed, view) else ""
    if state.awaits and not has_question:
        # It answers the bot's question. After "Which product?", only a check that lacks a serial wants one.
        is_check |= state.request.intent == "recall" and (state.awaits == "serial" or not state.request.serials)
    return join(
        typed, contents, view, is_check=is_check, has_question=has_question or bool(state.awaits and not is_check)
    )


def _unconfirmed(typed: str, joined: Joined, state: Conversation) -> dict[str, str]:
    """Typing a value confirms it. To mend the serial of a reading is to accept its model."""
    earlier = state.unconfirmed
    if state.confirming and any(map(str.isdigit, typed)):
        earlier = {value: kind for value, kind in earlier.items() if kind == "serial"}
    values = [*earlier.items(), *((detail.value, detail.kind) for detail in joined.details)][-_MOST_UNCONFIRMED:]
    return {value: kind for value, kind in values if not _stands_in(value, normalise(typed))}


def _stands_in(value: str, text: str) -> bool:
    return bool(compact(value)) and identifier_pattern(value).search(text) is not None


def _rests_on(verdict: Verdict, unconfirmed: dict[str, str], request: Request) -> list[str]:
    """The unconfirmed values behind a clear verdict. The check may have cut a serial otherwise than the label did."""
    serial = compact(verdict.serial)

    def is_behind(value: str, kind: str) -> bool:
        if kind == "serial":
            return serial in compact(value) or compact(value) in serial
        return _stands_in(value, request.text) or (kind == "model" and bool(request.products))

    is_clear = verdict.result in ("not_affected", "no_recall")
    return [value for value, kind in unconfirmed.items() if is_clear and is_behind(value, kind)]


async def _asking_to_confirm(
    turn: Turn, held: Sequence[Verdict], unconfirmed: dict[str, str], view: View, answer: Answer
) -> Turn:
    """The other serials get their verdicts at once. Nothing in the reply says what the held ones would get."""
    request = turn.state.request
    behind = {value for verdict in held for value in _rests_on(verdict, unconfirmed, request)}
    confirming = tuple(value for value in unconfirmed if value in behind)
    read = ", ".join(f"{unconfirmed[value]} {value}".strip() for value in confirming)
    asking = [
        headline(f"Is this exactly what the label says: {read}?"),
        plain("A photo can be misread, so compare every character. Answer yes, or type it as it should be."),
    ]
    reply = _saying(asking).model_copy(update={"question": turn.reply.question, "products": turn.reply.products})
    reply = _behind(reply, turn.reply)
    if len(held) < len(turn.reply.verdicts):
        rest = _without(request, [verdict.serial for verdict in held], view)
        first = (await answer(replace(turn.message, text=rest.text, request=rest), Conversation())).reply
        if first.verdicts and not any(_rests_on(verdict, unconfirmed, rest) for verdict in first.verdicts):
            reply = _behind(first, reply).model_copy(update={"lines": (*first.lines, *asking), "status": "clarify"})
    reply = reply.model_copy(update={"options": _CHOICES, "rests_on": turn.reply.rests_on})
    state = Conversation(request=request, awaits="serial", reply_id=reply.id, confirming=confirming)
    return replace(turn, reply=reply, state=state)


def _without(request: Request, serials: Sequence[str], view: View) -> Request:
    """A line that is left with no serial goes too, or its model would be taken for that of the next."""
    first, *lines = request.text.splitlines()
    kept = [s for s in request.serials if s not in serials]
    lines = [line for line in lines if any(s in line for s in kept) or not any(s in line for s in serials)]
    return with_numbers(replace(asked_again(request), text=replaced("\n".join([first, *lines]), serials, "")), view)


async def _on_yes_or_no(message: Message, state: Conversation, answer: Answer) -> Turn:
    if _NO.fullmatch(fold(message.text)):
        reply = _saying([plain(_TYPE_IT)])
        return Turn(message, reply, state.model_copy(update={"confirming": (), "reply_id": reply.id}))
    request = asked_again(state.request)
    turn = await answer(replace(message, text=request.text, request=request), state)
    left = {value: kind for value, kind in state.unconfirmed.items() if value not in state.confirming}
    return replace(turn, state=turn.state.model_copy(update={"unconfirmed": left}))


async def _with_affected(turn: Turn, units: Sequence[str], view: View, answer: Answer) -> Turn:
    """Whatever they asked about it, a recalled unit's photo gets its verdict first."""
    for unit in units:
        request = await asyncio.to_thread(read_alone, f"Is it recalled? {unit}", view)
        check = (await answer(replace(turn.message, text=request.text, request=request), Conversation())).reply
        if check.verdicts and all(verdict.result == "affected" for verdict in check.verdicts):
            # No model's words stand beside a verdict.
            reply = without_hints(turn.reply) if turn.reply.wording else turn.reply
            sources = [line for line in check.lines if line.style == "source"][:1]
            both = {
                "lines": (check.lines[0], *sources, *reply.lines),
                "status": "answered" if reply.status == "not_found" else reply.status,
                "verdicts": (*check.verdicts, *reply.verdicts),
                "citations": (*reply.citations, *check.citations[:1]),
            }
            turn = replace(turn, reply=_behind(reply, check).model_copy(update=both))
    return turn


def _behind(reply: Reply, other: Reply) -> Reply:
    """Its readers must also be allowed what is behind the other."""
    documents = tuple(dict.fromkeys([*reply.documents, *other.documents]))
    return reply.model_copy(update={"access": Access.all_of([reply.access, other.access]), "documents": documents})


def _saying(lines: Sequence[Line]) -> Reply:
    return compose(Request(""), Findings("clarify", facts=(Fact(tuple(lines)),)), [])


def _unchecked(joined: Joined, reply: Reply) -> list[str]:
    checked = " ".join(compact(verdict.serial) for verdict in reply.verdicts)
    missed = (serial for serial in joined.serials if compact(serial) not in checked)
    return list(dict.fromkeys(missed)) if reply.verdicts else []


def _with_account(turn: Turn, joined: Joined, unchecked: Sequence[str]) -> Turn:
    """What was not read stands right under the answer's first line, so that no one takes that line for all."""
    gaps = [
        *joined.unread,
        *([f"Not checked: {first_few(unchecked, MOST_NAMED)}. Ask about those apart."] if unchecked else []),
    ]
    lines = turn.reply.lines
    at = 1 if lines and lines[0].style == "headline" and turn.reply.status != "not_found" else 0
    # A request to confirm has just repeated the reading.
    read = [line for line in joined.read if not (at and lines[0].text.endswith(f": {line.partition(': ')[2][:-1]}?"))]
    said = (*lines[:at], *map(plain, gaps), *map(note, read), *lines[at:])
    return replace(turn, reply=turn.reply.model_copy(update={"lines": said}))


def _as_typed(turn: Turn, message: Message, contents: Sequence[Content]) -> Turn:
    if not contents and turn.message is message:
        return turn
    typed = message.text or f"({first_few([content.name for content in contents], MOST_NAMED)})"
    return replace(turn, message=message, reply=turn.reply.model_copy(update={"message": typed}))
