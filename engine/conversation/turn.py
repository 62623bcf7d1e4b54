"""A reply that is ready, and all that must be stored with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.actions.action import Action, Move, Proposal
from engine.actions.actor import Actor
from engine.actions.machine import make_move, save_proposal
from engine.answer.reply import Reply
from engine.conversation.message import Message
from engine.conversation.state import Conversation
from engine.desk.escalation import on_edit, on_reply
from engine.desk.recall_log import record_checks
from engine.store.database import Connection
from engine.store.replies import save_conversation, save_reply


@dataclass(frozen=True)
class Turn:
    message: Message
    reply: Reply
    state: Conversation
    # The person's reply before this one in the thread.
    previous: Reply | None = None
    proposal: Proposal | None = None
    # The message mends a detail of the last one.
    corrects: bool = False
    # What the reply says is done to earlier actions. If one has moved on since, saving fails, to be answered anew.
    moves: tuple[tuple[Action, Move], ...] = ()

    @property
    def withdraws_previous(self) -> bool:
        """A clear verdict on a mistyped serial must not stand beside the one on the true serial."""
        results = [verdict.result for verdict in self.previous.verdicts] if self.previous else []
        return self.corrects and results in (["not_affected"], ["no_recall"])

    async def save(
        self, connection: Connection, place: Mapping[str, Any] | None = None, thread: str | None = None
    ) -> None:
        """`place` is the platform's address for later messages. The conversation goes on in `thread`."""
        person, moved_to = self.message.person, thread or self.message.thread
        await save_reply(connection, moved_to, person, self.reply.model_dump(mode="json"))
        await save_conversation(connection, moved_to, person, self.state.model_dump(mode="json"))
        for action, move in self.moves:
            await make_move(connection, action.id, move, Actor(person), {}, quiet=True)
        if self.proposal:
            await save_proposal(connection, self.proposal.model_copy(update={"reply": self.reply.id}), person, place)
        await record_checks(connection, self.reply, person, self.message.groups)
        if self.message.replaces:
            await on_edit(connection, self.message.replaces, self.reply, person)
        await on_reply(connection, self.reply, person, place, self.previous)
