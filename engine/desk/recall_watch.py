"""Tells people when a later notice covers a serial that was cleared."""

import asyncio
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from engine.answer.findings import Verdict
from engine.answer.lines import headline, item, note, plain
from engine.desk.erasure import ERASED
from engine.documents.access import Groups
from engine.documents.notice import Notice
from engine.recalls.audit.holds import holds_on
from engine.recalls.check import unit_of
from engine.recalls.judge import judge
from engine.recalls.judgement import CLEAR, Finding, Judgement, Unit
from engine.recalls.serials import compact
from engine.recalls.wording import describe, stop_use
from engine.search.view import View
from engine.search.view_cache import ViewCache
from engine.store.database import Connection, Database
from engine.store.outbox import enqueue
from engine.store.tables import recall_checks
from engine.text.dates import day_of

_SUPERVISORS = "told_supervisors"
_PERSON = "told_person"
_WITHOUT_THE_NOTICE = (
    "A notice that is not shown here may cover serials that were cleared. `shoptalk checks` lists them."
)


@dataclass(frozen=True)
class _Change:
    row: sa.Row[Any]
    unit: Unit
    judgement: Judgement


async def notify_changed(database: Database, view_cache: ViewCache) -> None:
    """Judges the cleared serials again. Any number of processes may run it, any number of times."""
    is_open = sa.or_(recall_checks.c[_PERSON] != "affected", recall_checks.c[_SUPERVISORS] != "affected")
    # One that could not be told at first may have been cleared since.
    was_clear = sa.or_(recall_checks.c.result.in_(CLEAR), recall_checks.c[_SUPERVISORS] != "")
    query = sa.select(recall_checks).where(was_clear, is_open).order_by("created", "position")
    async with database.reading() as connection:
        rows = (await connection.execute(query)).all()
    readers: defaultdict[Groups, list[sa.Row[Any]]] = defaultdict(list)
    for row in rows:
        readers[frozenset(row.groups)].append(row)
    for_supervisors: list[_Change] = []
    every_notice: tuple[Notice, ...] = ()
    for groups, own in readers.items():
        view = await view_cache.view(groups)
        every_notice = (*view.notices, *view.hidden_notices)
        changes = await asyncio.to_thread(_changes, own, view, True)
        for_supervisors += changes
        readable = await asyncio.to_thread(_changes, [change.row for change in changes], view, False)
        await _tell(database, readable, _PERSON, view.notices)
    await _tell(database, for_supervisors, _SUPERVISORS, every_notice)


def _changes(rows: Sequence[sa.Row[Any]], view: View, with_hidden: bool) -> list[_Change]:
    changes, notices = [], (*view.notices, *(view.hidden_notices if with_hidden else ()))
    documents = {d.file: d for d in (*view.documents, *(view.hidden_documents if with_hidden else ()))}
    for row in rows:
        unit = unit_of(Verdict(part=row.part, serial=row.serial, result=row.result, context=row.context))
        judgement = judge(unit, notices)
        for hold in holds_on(unit.subject, unit.serial, view) if judgement.result in CLEAR else ():
            if hold.is_pointed and (document := documents.get(hold.file)):
                finding = Finding(Notice(document=document.id, title=document.title), "unknown", hold.reason)
                judgement = Judgement("unknown", hold.reason, (finding,))
        if judgement.result not in CLEAR and judgement.findings:
            changes.append(_Change(row, unit, judgement))
    return changes


async def _tell(database: Database, changes: Sequence[_Change], column: str, notices: Sequence[Notice]) -> None:
    """One message for each recipient and notice, in the transaction that marks its checks as told."""
    messages: defaultdict[tuple[str, str], list[_Change]] = defaultdict(list)
    for change in changes:
        if getattr(change.row, column) not in (change.judgement.result, "affected"):
            person = change.row.person if column == _PERSON else ""
            messages[person, change.judgement.findings[-1].notice.document].append(change)
    for (person, _), due in messages.items():
        async with database.transaction() as connection:
            if won := [change for change in due if await _mark(connection, change, column)]:
                await _enqueue(connection, person if column == _PERSON else None, won, notices)


async def _mark(connection: Connection, change: _Change, column: str) -> bool:
    row, columns = change.row, recall_checks.c
    untold = (columns.reply == row.reply, columns.position == row.position, columns[column] == getattr(row, column))
    result = await connection.execute(recall_checks.update().where(*untold).values({column: change.judgement.result}))
    return result.rowcount == 1


async def _enqueue(
    connection: Connection, person: str | None, changes: Sequence[_Change], known: Sequence[Notice]
) -> None:
    notices = list({f.notice.document: f.notice for change in changes for f in change.judgement.findings}.values())
    instruction = stop_use(notices, known)
    documents = {notice.document for notice in notices} | ({instruction[0].document} if instruction else set())
    lines = _lines(changes, notices, instruction[1].quote if instruction else "")
    payload: dict[str, Any] = {"lines": lines, "documents": sorted(documents)}
    if person is None:
        payload |= {"supervisors": True, "fallback": [plain(_WITHOUT_THE_NOTICE).model_dump()]}
    else:
        payload["person"] = person
    # Marking a check is what tells it once. A unit may come into doubt twice, so the key must not repeat.
    key = f"recall-watch:{uuid.uuid4().hex}"
    await enqueue(connection, "notice", f"recall-watch:{person or ''}", payload, key)


def _lines(changes: Sequence[_Change], notices: Sequence[Notice], instruction: str) -> list[dict[str, Any]]:
    """A unit's line has the ids of those who checked it as `by`, for the platform to add their names."""
    units: defaultdict[tuple[str, str], list[_Change]] = defaultdict(list)
    for change in changes:
        units[change.row.part, compact(change.row.serial)].append(change)
    count = "A serial that was cleared earlier is" if len(units) == 1 else f"{len(units)} serials cleared earlier are"
    lines = [headline(f"{count} no longer clear. {instruction}".strip()).model_dump()]
    for checks in units.values():
        last, day = checks[-1], day_of(checks[-1].row.created)
        people = list(dict.fromkeys(check.row.person for check in checks if check.row.person != ERASED))
        result = "Now affected" if last.judgement.result == "affected" else "May be affected"
        lines.append(item(f"{result}: {describe(last.unit)}, cleared on {day}").model_dump() | {"by": people})
    closing = [
        plain("Trace these units and tell their owners."),
        *(note(f"See {n.title} ({n.document}).") for n in notices),
    ]
    return [*lines, *(line.model_dump() for line in closing)]
