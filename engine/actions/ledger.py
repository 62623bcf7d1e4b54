"""The ledger and the audit record, as rows for a spreadsheet."""

from collections.abc import Callable

import sqlalchemy as sa

from engine.actions.action import UNDOING, Proposal
from engine.store.database import Connection
from engine.store.tables import action_events, actions
from engine.text.dates import time_of

LEDGER_COLUMNS = (
    *("time", "id", "entry", "action", "key", "quantity", "amount"),
    *("requester", "approver", "requester_name", "approver_name", "note"),
)
AUDIT_COLUMNS = ("time", "id", "action", "key", "move", "state", "person", "detail", "person_name")

_EVENTS = (
    sa.select(action_events, actions.c.proposal, actions.c.approver, actions.c.person.label("requester"))
    .join(actions, actions.c.id == action_events.c.action)
    .order_by(action_events.c.id)
)


async def ledger_rows(connection: Connection) -> list[list[object]]:
    """One row for each action done, and one with the signs turned for each undone, so that the columns add up."""
    first_done = (action_events.c.state == "done") & action_events.c.before.not_in(UNDOING)
    rows: list[list[object]] = []
    name_of = await _names(connection)
    for event in await connection.execute(_EVENTS.where(first_done | (action_events.c.state == "undone"))):
        proposal, sign = Proposal.model_validate(event.proposal), 1 if event.state == "done" else -1
        amount = None if proposal.amount is None else sign * proposal.amount
        what = [proposal.name, proposal.key, sign * proposal.quantity, amount]
        who = [event.requester, event.approver]
        names = [name_of(person, event.action) for person in who]
        rows.append([time_of(event.created), event.action, event.state, *what, *who, *names, proposal.note])
    return rows


async def audit_rows(connection: Connection) -> list[list[object]]:
    name_of = await _names(connection)
    rows: list[list[object]] = []
    for event in await connection.execute(_EVENTS):
        what = [event.proposal["name"], event.proposal["key"], event.move, event.state]
        name = name_of(event.person, event.action)
        rows.append([time_of(event.created), event.action, *what, event.person, event.detail, name])
    return rows


async def _names(connection: Connection) -> Callable[[str, str], str]:
    """What a person was called during an action, or else when they were last seen."""
    query = sa.select(*action_events.c["person", "action", "name"]).where(action_events.c.name != "")
    rows = (await connection.execute(query.order_by(action_events.c.id))).all()
    then, last = {(row.person, row.action): row.name for row in rows}, {row.person: row.name for row in rows}
    return lambda person, action: then.get((person, action)) or last.get(person, "")
