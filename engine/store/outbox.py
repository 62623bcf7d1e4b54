"""Messages that wait to be delivered."""

from collections.abc import Mapping
from typing import Any

from engine.store.database import Connection


async def enqueue(connection: Connection, kind: str, lane: str, payload: Mapping[str, Any], key: str) -> None:
    """Add a delivery in the caller's transaction.

    The chat platform has one deliverer for each `kind`. Deliveries of one `lane` go out in order. A second delivery
    with the same `key` is dropped.
    """
    raise NotImplementedError
