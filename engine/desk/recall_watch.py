"""Records every recall check, and tells people when a later notice covers a serial that was cleared."""

from engine.answer.reply import Reply
from engine.documents.access import Groups
from engine.search.shelf import Shelf
from engine.store.database import Connection, Database


async def record_checks(connection: Connection, reply: Reply, person: str, groups: Groups) -> None:
    pass


async def notify_changed(database: Database, shelf: Shelf) -> None:
    pass
