"""Messages that wait to be delivered."""

from collections.abc import Mapping
from typing import Any

from engine.store.database import Connection
from engine.store.queue import Queue
from engine.store.tables import outbox

OUTBOX = Queue(outbox)


async def enqueue(connection: Connection, kind: str, lane: str, payload: Mapping[str, Any], key: str) -> None:
    """Add a delivery in the caller's transaction.

    The chat platform has one deliverer for each `kind`. Deliveries of one `lane` go out in order. A second delivery
    with the same `key` is dropped. A payload's `person`, if it has one, is whose delivery this is.
    """
    await OUTBOX.add(connection, kind, lane, payload, key, person=payload.get("person") or "", position=0)
