"""The record of every recall check."""

import time

import sqlalchemy as sa

from engine.answer.reply import Reply
from engine.documents.access import Groups
from engine.store.database import Connection, put
from engine.store.tables import recall_checks
from engine.text.dates import time_of

COLUMNS = ("checked", "person", "product", "part", "serial", "result", "notices", "later_result", "reply")


async def record_checks(connection: Connection, reply: Reply, person: str, groups: Groups) -> None:
    common = {"reply": reply.id, "person": person, "groups": sorted(groups), "created": time.time()}
    rows = [
        {**common, **verdict.model_dump(), "position": position, "told_person": "", "told_supervisors": ""}
        | {"context": verdict.context | {"asked": reply.question}}
        for position, verdict in enumerate(reply.verdicts)
    ]
    await put(connection, recall_checks, *rows, replace=False)


async def check_rows(connection: Connection) -> list[tuple[str, ...]]:
    """Every check, oldest first, under COLUMNS."""
    rows = await connection.execute(sa.select(recall_checks).order_by("created", "reply", "position"))
    return [
        (
            time_of(row.created),
            row.person,
            row.context.get("product", ""),
            row.part,
            row.serial,
            row.result,
            " ".join(row.context.get("notices", [])),
            row.told_supervisors,
            row.reply,
        )
        for row in rows
    ]
