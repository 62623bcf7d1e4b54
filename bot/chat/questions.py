"""From a stored message to a reply in the outbox."""

import time
from dataclasses import dataclass, replace

from bot.chat import emergencies, files, offers, photos, pictures, replies
from bot.chat.app import App, Said
from bot.chat.directory import Person
from bot.chat.errors import ChatError
from bot.chat.events import Gesture, Incoming, Place
from bot.chat.messages import MESSAGE
from bot.chat.notices import say
from bot.chat.status import Status
from bot.chat.worker import Kind
from engine.actions.changes import Amendment
from engine.actions.machine import withdraw
from engine.answer.compose import without_hints
from engine.answer.picture import Picture
from engine.answer.spans import Span
from engine.attachments.model import Attachment
from engine.conversation.message import Message
from engine.conversation.turn import Turn
from engine.desk.escalation import on_failure
from engine.store import chat
from engine.store.chat import Participant, Wording
from engine.store.database import Connection
from engine.store.queue import Job
from engine.store.replies import load_conversation, load_resting_on, save_conversation

COMMAND = "command"

_RECENT_SECONDS = 30 * 60
_NOT_STORED = "That answer is no longer stored. Please ask again."
_FAILED = "Something went wrong on my side, and I could not answer this. I have passed it to a supervisor."


@dataclass(frozen=True)
class Ask:
    person: Person
    text: str
    # With no thread, the reply starts one.
    place: Place
    # The conversation that this continues.
    participant: Participant | None
    incoming: Incoming | None = None
    # The reply to this message before it was edited.
    outdates: str | None = None
    # What a click opens.
    opens: tuple[Span, ...] = ()
    shows: Picture | None = None
    is_emergency: bool = False
    amendment: Amendment | None = None
    # A report of danger does not wait for its files.
    reads_files: bool = False


class Questions:
    def __init__(self, app: App) -> None:
        self._app = app
        self._status = Status(app)
        app.inbox.kinds[MESSAGE] = Kind(self._on_message, self._give_up)
        app.inbox.kinds[COMMAND] = Kind(self._on_command, self._give_up)
        app.on_click(replies.CHOOSE, self._on_choice)
        app.on_click(offers.OPEN, self._on_open)
        app.on_click(pictures.SHOW, self._on_show)
        app.on_click(emergencies.DECLARE, self._on_emergency)
        app.amend = self._on_amendment

    async def _on_message(self, job: Job) -> None:
        incoming = Incoming.model_validate(job.payload)
        is_direct = self._app.is_direct(incoming.place)
        async with self._app.database.glance() as connection:
            earlier = await chat.find_wording(connection, incoming.channel, incoming.message)
            participant = await _participant_for(connection, incoming, is_direct=is_direct)
            any_participant = participant or await chat.find_participant(
                connection, channel=incoming.channel, thread=incoming.thread
            )
        if earlier and (earlier.digest == incoming.digest or earlier.edited > incoming.edited):
            return
        if incoming.is_deleted:
            await _forget(job, incoming, earlier, participant)
            return
        is_addressed = incoming.mentions_bot or is_direct or earlier is not None
        is_heard = is_addressed or any_participant is not None
        is_urgent = is_heard and await self._app.assistant.is_emergency(incoming.text, incoming.forwarded)
        if not (is_addressed or participant or is_urgent):
            await _overhear(job, incoming)
            return
        person = await self._asker(incoming.person, is_urgent=is_urgent)
        if person.standing == "bot":
            return
        ask = Ask(person, incoming.text, incoming.place, participant, incoming, earlier.reply if earlier else None)
        if is_urgent:
            is_advice = not is_addressed and await emergencies.is_handling_one(self._app, person, incoming.place)
            await (_overhear(job, incoming) if is_advice else self._answer(job, ask))
            return
        if earlier is None and await self._is_taken(job, person, incoming, participant):
            return
        if not is_addressed and not (participant and await self._is_for_bot(person, incoming, participant)):
            await _overhear(job, incoming)
        else:
            await self._answer(job, replace(ask, reads_files=True))

    async def _on_command(self, job: Job) -> None:
        """A command has no thread, and may come from a channel that the bot is not in."""
        text = job.payload["text"]
        person = await self._asker(job.person, is_urgent=await self._app.assistant.is_emergency(text))
        await self._answer(job, Ask(person, text, await self._app.posts.direct(person.id), None))

    async def _on_choice(self, job: Job, person: Person, click: Gesture) -> None:
        reply_id, _, index = click.value.partition(" ")
        reply, asker = await self._app.load_reply(reply_id) or (None, None)
        async with self._app.database.glance() as connection:
            participant = await chat.find_participant(connection, asking=reply_id)
        if reply and asker != person.id:
            await self._app.whisper(click, "Only the person who asked can choose. Mention me to ask your own question.")
        elif reply is None or participant is None or click.place is None:
            await self._app.whisper(click, "That question is no longer open. Please ask it again.")
        else:
            await self._answer(job, Ask(person, reply.options[int(index)], click.place, participant))

    async def _on_open(self, job: Job, person: Person, click: Gesture) -> None:
        """Anyone may read on, in a conversation of their own. What they get is read through their own view."""
        reply_id, _, target = click.value.partition(" ")
        found = await self._app.load_reply(reply_id)
        words, spans = offers.clicked(found[0], target) if found else ("", ())
        if not spans or click.place is None:
            await self._app.whisper(click, _NOT_STORED)
            return
        participant = await self._participant_at(click.place, person)
        await self._answer(job, Ask(person, words, click.place, participant, opens=spans), click)

    async def _on_show(self, job: Job, person: Person, click: Gesture) -> None:
        """As with `_on_open`, anyone may click, and gets what their own view holds today."""
        reply_id, _, index = click.value.partition(" ")
        if (found := await self._app.load_reply(reply_id)) is None or click.place is None:
            await self._app.whisper(click, _NOT_STORED)
            return
        picture, participant = found[0].can_show[int(index)], await self._participant_at(click.place, person)
        await self._answer(job, Ask(person, "Show the picture", click.place, participant, shows=picture), click)

    async def _on_emergency(self, job: Job, person: Person, click: Gesture) -> None:
        """Anyone who sees the button may press it, as anyone may type a report."""
        if (found := await self._app.load_reply(click.value)) is None or click.place is None:
            await self._app.whisper(click, "That message is no longer stored. Mention me with the word emergency.")
            return
        participant = await self._participant_at(click.place, person)
        await self._answer(job, Ask(person, found[0].message, click.place, participant, is_emergency=True))

    async def _on_amendment(self, job: Job, person: Person, place: Place, amendment: Amendment) -> None:
        participant = await self._participant_at(place, person)
        await self._answer(job, Ask(person, amendment.text, place, participant, amendment=amendment))

    async def _participant_at(self, place: Place, person: Person) -> Participant | None:
        async with self._app.database.glance() as connection:
            return await chat.find_participant(
                connection, channel=place.channel, thread=place.thread or "", person=person.id
            )

    async def _asker(self, person_id: str, *, is_urgent: bool) -> Person:
        try:
            return await self._app.directory.person(person_id)
        except ChatError:
            if not is_urgent:
                raise
            # Danger does not wait for a look-up. In no group, they are shown no document.
            return Person(person_id, person_id, "outsider", frozenset(), is_supervisor=False)

    async def _is_taken(self, job: Job, person: Person, incoming: Incoming, participant: Participant | None) -> bool:
        is_unthreaded = not incoming.is_reply
        if is_unthreaded and not self._app.is_direct(incoming.place):
            return False
        if participant and incoming.files:
            # A supervisor may have asked for this photo.
            async with self._app.database.transaction(brief=True) as connection:
                await photos.note(connection, participant.conversation, person.id, incoming.files)
        text = incoming.text or (f"({', '.join(file.name for file in incoming.files)})" if incoming.files else "")
        for listener in self._app.listeners:
            await listener(job, Said(person, text, incoming.place, incoming.mentions_bot, is_unthreaded))
            if job.is_finished:
                return True
        return False

    async def _is_for_bot(self, person: Person, incoming: Incoming, participant: Participant) -> bool:
        async with self._app.database.glance() as connection:
            posts = await chat.find_posts(
                connection, channel=participant.channel, thread=participant.thread, person=person.id
            )
        since = participant.interrupted
        follows_bot = since is None or any(
            since < self._app.connector.time_of(post.message) < incoming.sent for post in posts
        )
        follows_bot = follows_bot and not incoming.edited and not incoming.mentions_others
        unopened = (Attachment(""),) * (len(incoming.files) + len(incoming.tables))
        message = Message(incoming.text, person.id, person.groups, participant.conversation, attachments=unopened)
        return await self._app.assistant.is_for_bot(message, follows_bot=follows_bot)

    async def _answer(self, job: Job, ask: Ask, click: Gesture | None = None) -> None:
        here = f"{ask.place.channel}:{ask.place.thread or job.key}"
        thread = ask.participant.conversation if ask.participant else here
        if ask.incoming and files.quotes_unknown_words(self._app, ask.incoming):
            # "This one" is then not the unit that they last asked about.
            thread = f"{here}:{job.key}"
        forwarded = ask.incoming.forwarded if ask.incoming else ""
        message = Message(
            ask.text, ask.person.id, ask.person.groups, thread, ask.opens, forwarded, ask.is_emergency, shows=ask.shows
        )
        message = replace(message, replaces=ask.outdates, amendment=ask.amendment)
        with self._status.working(ask.place) as on_step:
            if ask.incoming and ask.reads_files:
                message = replace(message, attachments=await files.attachments_of(self._app, job, ask.incoming))
            turn = await self._app.assistant.answer(message, on_step)
            turn, delivery = await self._address(turn, ask)
        if click and not turn.reply.citations:
            # That they may not read it is nobody else's business.
            await self._app.whisper(click, turn.reply.lines[0].text)
            return
        place = delivery.place
        conversation = here if place == ask.place else f"{place.channel}:{turn.reply.id}"
        participant = Participant(
            place.channel, place.thread or replies.unposted(turn.reply.id), ask.person.id, conversation
        )
        async with job.finishing() as connection:
            # Supervisors must learn where an emergency was reported, wherever its safety step goes.
            await turn.save(
                connection, place=(ask.place if turn.reply.urgent else place).model_dump(), thread=conversation
            )
            await photos.note(connection, conversation, ask.person.id, ask.incoming.files if ask.incoming else ())
            await _record_wording(connection, job, ask, turn)
            await _record_participant(connection, ask, turn, participant)
            for action, move in turn.moves:
                if move == "cancel" and action.proposal.reply:
                    await replies.close_choices(connection, action.proposal.reply, ask.person.id, "Cancelled.")
            if place != ask.place and ask.place.thread:
                # The asker may still follow up where they asked. What they go on to say in private stays there.
                await save_conversation(connection, here, ask.person.id, turn.state.model_dump(mode="json"))
                await chat.save_participant(
                    connection, Participant(ask.place.channel, ask.place.thread, ask.person.id, here)
                )
            await replies.send(connection, job.lane, delivery)

    async def _address(self, turn: Turn, ask: Ask) -> tuple[Turn, replies.Delivery]:
        """A reply that only its hints would move goes without them, and stays in the thread."""
        if (bare := without_hints(turn.reply)) != turn.reply and not await replies.fits(
            self._app, turn.reply, ask.place
        ):
            turn = replace(turn, reply=bare)
        return turn, await replies.address(self._app, turn.reply, ask.person.id, ask.place)

    async def _give_up(self, job: Job, error: Exception) -> None:
        incoming = Incoming.model_validate(job.payload) if job.kind == MESSAGE else None
        place = incoming.place if incoming else await self._app.posts.direct(job.person)
        async with job.finishing() as connection:
            if isinstance(error, ChatError):
                await say(connection, job, place, self._app.lookup_failed)
            else:
                await on_failure(connection, job.key, job.payload["text"], job.person, place.model_dump())
                await say(connection, job, place, _FAILED)
            # The reply to the old wording must not stand as the answer to the new.
            earlier = incoming and await chat.find_wording(connection, incoming.channel, incoming.message)
            if earlier and earlier.reply:
                await chat.save_wording(connection, replace(earlier, digest="", reply=None))
                await _withdraw(connection, job, earlier.reply)


async def _participant_for(connection: Connection, incoming: Incoming, *, is_direct: bool) -> Participant | None:
    channel, person = incoming.channel, incoming.person
    participant = await chat.find_participant(connection, channel=channel, thread=incoming.thread, person=person)
    if participant or not is_direct:
        return participant
    if incoming.quotes:
        # It goes on from what it quotes, like a reply in a thread.
        posts = await chat.find_posts(connection, channel=channel, message=incoming.quotes)
        thread = (posts[0].thread if posts else None) or incoming.quotes
        return await chat.find_participant(connection, channel=channel, thread=thread, person=person)
    recent = await chat.find_participant(
        connection, channel=channel, person=person, since=time.time() - _RECENT_SECONDS
    )
    # Someone quick may answer under a message before the bot has noted that message's id.
    return recent if recent and (not incoming.is_reply or replies.is_unposted(recent.thread)) else None


async def _overhear(job: Job, incoming: Incoming) -> None:
    async with job.finishing() as connection:
        if not incoming.edited:
            await chat.interrupt(connection, incoming.channel, incoming.thread, incoming.sent)


async def _record_wording(connection: Connection, job: Job, ask: Ask, turn: Turn) -> None:
    """Notes which message this reply answers, so that editing it withdraws the reply."""
    reply = turn.reply
    if incoming := ask.incoming:
        wording = Wording(
            incoming.channel, incoming.message, incoming.person, incoming.digest, incoming.edited, reply.id
        )
        await chat.save_wording(connection, wording)
    if ask.outdates:
        await _withdraw(connection, job, ask.outdates, sparing=reply.id)
    elif turn.previous and turn.withdraws_previous:
        await replies.outdate(connection, job.lane, turn.previous.id, ask.person.id)


async def _withdraw(connection: Connection, job: Job, reply_id: str, sparing: str = "") -> None:
    """The reply, and each that rests on it."""
    resting = {reply["id"]: reply for reply in await load_resting_on(connection, reply_id)}
    for each in dict.fromkeys([reply_id, *resting]):
        if each != sparing:
            await replies.outdate(connection, job.lane, each, job.person)
            if action_id := resting.get(each, {}).get("action_id"):
                await withdraw(connection, action_id, job.key)


async def _forget(job: Job, deleted: Incoming, earlier: Wording | None, participant: Participant | None) -> None:
    """A verdict must not stand without the question that says which unit it is for. Other answers may."""
    if earlier is None or earlier.reply is None:
        return
    async with job.finishing() as connection:
        await chat.save_wording(connection, replace(earlier, digest=deleted.digest, edited=deleted.edited))
        resting = await load_resting_on(connection, earlier.reply)
        for reply in (reply for reply in resting if reply["verdicts"]):
            await replies.outdate(connection, job.lane, reply["id"], job.person)
        state = await load_conversation(connection, participant.conversation, job.person) if participant else None
        if participant and state:
            is_latest = any(reply["id"] == state["reply_id"] for reply in resting)
            left = {"reply_id": state["reply_id"]} if is_latest else state | {"earlier": []}
            await save_conversation(connection, participant.conversation, job.person, left)


async def _record_participant(connection: Connection, ask: Ask, turn: Turn, participant: Participant) -> None:
    """Notes whose turn it was, and what now waits for their click. Small talk and reading leave the choices open."""
    reply, asking = turn.reply, ask.participant.asking if ask.participant else None
    if asking:
        await chat.stop_asking(connection, asking)
    is_aside = (reply.status == "smalltalk" or reply.opened) and turn.state.reply_id == asking
    if asking and not is_aside:
        if asking != ask.outdates:
            # A click leaves no message of its own, so the choice stays where its buttons were.
            chose = f"You chose: {ask.text}" if turn.previous and ask.text in turn.previous.options else ""
            await replies.close_choices(connection, asking, ask.person.id, chose)
        asking = None
    if (incoming := ask.incoming) and incoming.is_reply:
        await chat.interrupt(connection, incoming.channel, incoming.thread, incoming.sent)
    await chat.save_participant(connection, replace(participant, asking=reply.id if reply.options else asking))
