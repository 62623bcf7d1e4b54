"""The turn of a message that is about an action."""

from engine.actions.dialogue import Dialogue
from engine.actions.propose import Offer
from engine.actions.settings import Declared
from engine.answer.compose import compose
from engine.answer.reply import Reply
from engine.answer.request import Request
from engine.conversation.message import Message
from engine.conversation.state import Conversation
from engine.conversation.turn import Turn
from engine.documents.library import Library
from engine.request.utterance import PRONOUN, Utterance, reads_as_question
from engine.search.view import View
from engine.store.database import Database
from engine.store.replies import load_reply, load_resting_on


async def act(
    message: Message,
    said: Utterance,
    state: Conversation,
    previous: Reply | None,
    view: View,
    *,
    database: Database,
    declared: Declared,
    library: Library,
    failed: Reply | None = None,
) -> Turn | None:
    """None if the message is about something else. `failed` is what the documents gave for it, on a second try."""
    if failed and not _is_lost(said, failed):
        return None
    about, outdated = previous, []
    async with database.glance() as connection:
        if message.amendment:
            stored = await load_reply(connection, message.amendment.reply)
            about = Reply.model_validate(stored.reply) if stored and stored.person == message.person else None
        if message.replaces:
            outdated = await load_resting_on(connection, message.replaces)
    withdrawn = [reply["action_id"] for reply in outdated if reply.get("action_id")]
    dialogue = Dialogue(database, declared, view, library, message.person, about, state.request, withdrawn)
    if message.amendment:
        offer: Offer | None = await dialogue.amend(message.amendment)
    else:
        offer = await (dialogue.unclear() if failed else dialogue.respond(said.text))
    if offer is None:
        return None
    request = _request(said, offer, state)
    carried_on = about and about.status == "clarify" and about.draft and not message.replaces
    reply = compose(request, offer.findings, [], view.products).model_copy(
        update={
            "message": message.text,
            "action_id": offer.proposal.id if offer.proposal else None,
            "draft": offer.draft,
            "rests_on": about.id if about and carried_on else None,
        }
    )
    after = Conversation(request=request, reply_id=reply.id)
    return Turn(message, reply, after, previous, offer.proposal, moves=offer.moves)


def _is_lost(said: Utterance, reply: Reply) -> bool:
    """Whether it speaks of the thread's request, and got no answer or only some row that looks like one."""
    is_a_guess = reply.status == "answered" and (not reply.sure or (said.act, reply.route) == ("records", "search"))
    is_missed = is_a_guess or (reply.status == "not_found" and not reads_as_question(said.text))
    return is_missed and PRONOUN.search(said.text) is not None and not (said.products or said.identifiers)


def _request(said: Utterance, offer: Offer, state: Conversation) -> Request:
    """The thread's subject becomes the action's item, for "how many of those do we have?"."""
    items = offer.draft.items if offer.draft else ()
    part = (items[0].key, items[0].document) if len(items) == 1 else state.request.part
    return Request(said.text, said.products or state.request.products, part=part)
