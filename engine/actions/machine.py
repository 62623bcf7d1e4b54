"""Makes moves of the transition table on stored actions. A move, its record and its messages share one transaction."""

import time
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from engine.actions.action import (
    FOR_A_SUPERVISOR,
    READY,
    STANDING,
    TRANSITIONS,
    UNDER_WAY,
    UNDOING,
    WITHOUT_EFFECT,
    Action,
    Move,
    Proposal,
    Role,
    State,
)
from engine.actions.actor import NOT_A_SUPERVISOR, Actor, Refused
from engine.actions.settings import ActionSettings, Declared
from engine.documents.access import Groups
from engine.store.database import Connection, put
from engine.store.outbox import enqueue
from engine.store.tables import action_claims, action_events, actions
from engine.text.identifiers import identifier_key

# Outbox kinds: the supervisors' card as it now is, and a word to the requester about one move.
CARD = "action_card"
TO_REQUESTER = "action_to_requester"

CODE = Actor("")
EDITED = "You edited the message that asked for it."
# Longer than any call may take, so a run that outlasts it has lost its process.
LEASE_SECONDS = 90.0
_CONFIRM_WITHIN_SECONDS = 24 * 3600


async def find_actions(connection: Connection, *conditions: sa.ColumnElement[bool]) -> list[Action]:
    query = sa.select(actions).where(*conditions).order_by(actions.c.created)
    return [Action.model_validate(row) for row in (await connection.execute(query)).mappings()]


async def awaiting_supervisor(connection: Connection, person: str | None = None) -> list[Action]:
    whose = [] if person is None else [actions.c.person == person]
    return await find_actions(connection, actions.c.state.in_(FOR_A_SUPERVISOR), *whose)


async def messages_before(connection: Connection, action_id: str, event: int) -> list[dict[str, Any]]:
    """The payloads of earlier moves' messages to the requester, the latest first."""
    query = sa.select(action_events).where(action_events.c.action == action_id, action_events.c.id < event)
    rows = await connection.execute(query.order_by(action_events.c.id.desc()))
    return [_news(row.id, row.before, row.state, row.detail) for row in rows if _is_news(row.before, row.state)]


async def get_action(connection: Connection, action_id: str, *, lock: bool = False) -> Action:
    query = sa.select(actions).where(actions.c.id == action_id)
    row = (await connection.execute(query.with_for_update() if lock else query)).mappings().first()
    if row is None:
        raise Refused("This request no longer exists.")
    return Action.model_validate(row)


async def save_proposal(
    connection: Connection, proposal: Proposal, person: str, place: Mapping[str, Any] | None
) -> None:
    now = time.time()
    row = {"id": proposal.id, "person": person, "place": place, "proposal": proposal.model_dump(mode="json")}
    timing = {"due": now + _CONFIRM_WITHIN_SECONDS, "chases": 0, "created": now, "changed": now}
    await connection.execute(actions.insert().values(**row, **timing, state="proposed", detail=""))
    await _record(connection, proposal.id, "ask", "", "proposed", Actor(person), "")


async def confirm(connection: Connection, action_id: str, actor: Actor, groups: Groups, declared: Declared) -> Action:
    """The requester's yes: the action is ready to run, waits for approval, or is refused as a repeat."""
    action = await get_action(connection, action_id, lock=True)
    proposal, settings = action.proposal, declared.get(action.proposal.name)
    check_move(action, "confirm", actor)
    if settings is None or not settings.permits(groups):
        return await make_move(connection, action_id, "refuse", CODE, declared, "It is no longer open to you.")
    if settings.once and not await _claim(connection, proposal):
        repeat = "It was already done, or is already on its way."
        return await make_move(connection, action_id, "refuse", CODE, declared, repeat)
    move: Move = "confirm" if within_limit(proposal, settings) else "send_up"
    return await make_move(connection, action_id, move, actor, declared)


async def claimant(connection: Connection, proposal: Proposal) -> Action | None:
    """The action that has done the same once-only thing, or is on its way to."""
    claim = sa.select(action_claims.c.action).filter_by(name=proposal.name, key=identifier_key(proposal.key))
    return next(iter(await find_actions(connection, actions.c.id.in_(claim))), None)


async def withdraw(connection: Connection, action_id: str, key: str) -> None:
    """The message that asked for it was edited. It is cancelled if it still can be, or else is said to stand."""
    action = await get_action(connection, action_id, lock=True)
    if action.state in TRANSITIONS["cancel"][1]:
        quiet = action.state == "proposed"
        await make_move(connection, action_id, "cancel", Actor(action.person), {}, EDITED, quiet=quiet)
    elif action.state not in WITHOUT_EFFECT and action.place is not None:
        detail = "Your edit came too late to change this request, so it stands."
        news = {"action": action.id, "person": action.person} | _news(0, "proposed", action.state, detail)
        await enqueue(connection, TO_REQUESTER, f"action:{action.id}:requester", news, f"stands:{action.id}:{key}")


def within_limit(proposal: Proposal, settings: ActionSettings) -> bool:
    return proposal.amount is not None and proposal.amount <= settings.limit


async def make_move(
    connection: Connection,
    action_id: str,
    move: Move,
    actor: Actor,
    declared: Declared,
    detail: str = "",
    *,
    quiet: bool = False,
    private: bool = False,
) -> Action:
    """Makes one move, or raises Refused. The row is locked, so of two who race the second is refused.

    With `quiet`, the caller tells the requester. A `private` detail goes to them alone, not to where they asked.
    """
    action = await get_action(connection, action_id, lock=True)
    check_move(action, move, actor)
    state, settings = TRANSITIONS[move][1][action.state], declared.get(action.proposal.name)
    changes: dict[str, Any] = {"state": state, "detail": detail, "due": _due(state, settings)}
    changes |= {"chases": 0, "changed": time.time()}
    if move == "approve":
        changes["approver"] = actor.person
    await connection.execute(actions.update().where(actions.c.id == action_id).values(changes))
    if state in WITHOUT_EFFECT:
        await connection.execute(action_claims.delete().where(action_claims.c.action == action_id))
    event = await _record(connection, action_id, move, action.state, state, actor, detail)
    # With no other system to wait for, "Done" follows at once.
    takes_time = state == "ready" and settings is not None and bool(settings.url or settings.tool)
    told = {"quiet": quiet, "private": private, "by": actor.person if actor.person != action.person else ""}
    news = _news(event, action.state, state, detail) | told if takes_time or _is_news(action.state, state) else None
    await _announce(connection, action, state, news, event)
    return action.model_copy(update=changes)


def check_move(action: Action, move: Move, actor: Actor) -> None:
    """Raises Refused if this person may not make it now."""
    roles, leads = TRANSITIONS[move]
    own = actor.person == action.person
    holds: dict[Role, bool] = {
        "requester": own,
        "approver": actor.is_supervisor and not own,
        "supervisor": actor.is_supervisor,
        "code": actor is CODE,
    }
    if not any(holds[role] for role in roles):
        if "requester" in roles:
            raise Refused("Only the person who asked can do that. Nothing was changed.")
        raise Refused(
            "Another supervisor must decide on your own request." if holds["supervisor"] else NOT_A_SUPERVISOR
        )
    if action.state not in leads:
        raise Refused(f"Nothing was changed. This request now stands as: {STANDING[action.state]}.")
    if move == "undo" and (action.due is None or action.due < time.time()):
        raise Refused("The time to undo this has passed.")
    if move in ("confirm", "approve") and action.due is not None and action.due < time.time():
        raise Refused("This request has expired. Ask again if it is still needed.")


def _due(state: State, settings: ActionSettings | None) -> float | None:
    if state in UNDER_WAY:
        return time.time() + LEASE_SECONDS
    if settings and state in ("waiting", "ready", "resend_ready"):
        return time.time() + settings.expires_hours * 3600
    if settings and state == "done" and settings.can_undo:
        return time.time() + settings.undo_minutes * 60
    return None


async def _claim(connection: Connection, proposal: Proposal) -> bool:
    row = {"name": proposal.name, "key": identifier_key(proposal.key), "action": proposal.id}
    return await put(connection, action_claims, row, replace=False)


async def _record(
    connection: Connection, action_id: str, move: str, before: str, state: State, actor: Actor, detail: str
) -> int:
    row = {"action": action_id, "move": move, "before": before, "state": state, "detail": detail}
    row |= {"person": actor.person, "name": actor.name}
    adding = action_events.insert().values(**row, created=time.time()).returning(action_events.c.id)
    return int((await connection.execute(adding)).scalar_one())


async def _announce(
    connection: Connection, before: Action, state: State, news: dict[str, Any] | None, event: int
) -> None:
    if before.place is None:
        return
    payload = {"action": before.id, "person": before.person}
    if news:
        lane = f"action:{before.id}:requester"
        await enqueue(connection, TO_REQUESTER, lane, payload | news, f"{TO_REQUESTER}:{event}")
    if state == "waiting" or (before.state != "proposed" and state not in UNDER_WAY):
        await enqueue(connection, CARD, f"action:{before.id}", payload, f"{CARD}:{event}")


def _is_news(before: State, state: State) -> bool:
    """An offer that nobody took up runs out in silence."""
    return state not in (*READY, *UNDER_WAY, "proposed") and (before, state) != ("proposed", "expired")


def _news(event: int, before: State, state: State, detail: str) -> dict[str, Any]:
    standing = "It was not undone, and still stands" if before in UNDOING and state == "done" else STANDING[state]
    return {"event": event, "state": state, "standing": standing, "detail": detail}
