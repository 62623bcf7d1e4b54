"""The ledger and the audit record, as rows for a spreadsheet."""

import datetime

import sqlalchemy as sa

from engine.actions.action import UNDOING, Proposal
from engine.store.database import Connection
from engine.store.tables.actions import action_events, actions

LEDGER_COLUMNS = ("time", "id", "entry", "action", "key", "quantity", "amount", "requester", "approver")
AUDIT_COLUMNS = ("time", "id", "action", "key", "move", "state", "person", "detail")

_EVENTS = (
    sa.select(action_events, actions.c.proposal, actions.c.approver, actions.c.person.label("requester"))
    .join(actions, actions.c.id == action_events.c.action)
    .order_by(action_events.c.id)
)


async def ledger_rows(connection: Connection) -> list[list[object]]:
    """One row for each action done, and one with the signs turned for each undone, so that the columns add up."""
    first_done = (action_events.c.state == "done") & action_events.c.before.not_in(UNDOING)
    rows: list[list[object]] = []
    for event in await connection.execute(_EVENTS.where(first_done | (action_events.c.state == "undone"))):
        proposal, sign = Proposal.model_validate(event.proposal), 1 if event.state == "done" else -1
        amount = None if proposal.amount is None else sign * proposal.amount
        what = [proposal.name, proposal.key, sign * proposal.quantity, amount]
        rows.append([_time(event.created), event.action, event.state, *what, event.requester, event.approver])
    return rows


async def audit_rows(connection: Connection) -> list[list[object]]:
    return [
        [_time(e.created), e.action, e.proposal["name"], e.proposal["key"], e.move, e.state, e.person, e.detail]
        for e in await connection.execute(_EVENTS)
    ]


def _time(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="seconds")
