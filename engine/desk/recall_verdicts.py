"""Gives their verdict to those who were told "Cannot tell", once the documents or a decision settle it."""

import asyncio
import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from engine.answer.lines import Line, note
from engine.answer.request import Request
from engine.recalls.caveats import caveats_for
from engine.recalls.check import Check, check
from engine.recalls.judgement import Unit
from engine.recalls.matching import Subject
from engine.recalls.question import read_question
from engine.recalls.serials import compact
from engine.recalls.wording import facts_for
from engine.search.view import View
from engine.search.view_cache import ViewCache
from engine.store.database import Connection, Database
from engine.store.outbox import enqueue
from engine.store.tables import recall_checks
from engine.text.dates import day_of

_Row = sa.Row[Any]


async def give_verdicts(database: Database, view_cache: ViewCache, since: float = 0) -> None:
    """Checks again what was asked after `since`. Any number of processes may run it, any number of times."""
    columns = recall_checks.c
    is_waiting = sa.or_(
        sa.and_(columns.result == "unknown", columns.told_person == ""), columns.told_person == "unknown"
    )
    query = sa.select(recall_checks).where(is_waiting, columns.created >= since).order_by("created", "position")
    async with database.reading() as connection:
        rows = (await connection.execute(query)).all()
    replies: defaultdict[str, list[_Row]] = defaultdict(list)
    for row in (row for row in rows if row.context.get("asked")):
        replies[row.reply].append(row)
    told: set[tuple[str, str, str]] = set()
    for own in replies.values():
        view = await view_cache.view(frozenset(own[0].groups))
        if not (settled := await asyncio.to_thread(_settled, own, view)):
            continue
        async with database.transaction() as connection:
            won = [(row, one) for row, one in settled if await _mark(connection, row, one)]
            # Someone who asked twice is told once.
            news = {(row.person, one.unit.subject.name, compact(row.serial)): one for row, one in won}
            if checks := [one for key, one in news.items() if key not in told]:
                await _tell(connection, own[0], checks, view)
            told |= news.keys()


def _settled(rows: Sequence[_Row], view: View) -> list[tuple[_Row, Check]]:
    """The question is read anew: a new notice may show that the serial is another part's than it seemed."""
    units = {
        compact(one.serial): Unit(one.subject, one.serial, one.field, one.details)
        for one in read_question(Request(rows[0].context["asked"], intent="recall"), view)
        if isinstance(one.subject, Subject)
    }
    checks = ((row, check(units[compact(row.serial)], view)) for row in rows if compact(row.serial) in units)
    return [(row, one) for row, one in checks if one.judgement.result != "unknown"]


async def _mark(connection: Connection, row: _Row, settled: Check) -> bool:
    """From now on the recall watch goes by this verdict."""
    verdict = settled.verdict
    values = {"told_person": verdict.result, "part": verdict.part, "context": row.context | verdict.context}
    # The supervisors have yet to hear from the watch if a unit that was once cleared is now affected.
    if verdict.result != "affected" or (row.result == "unknown" and not row.told_supervisors):
        values["told_supervisors"] = verdict.result
    untold = recall_checks.update().filter_by(reply=row.reply, position=row.position, told_person=row.told_person)
    return (await connection.execute(untold.values(values))).rowcount == 1


async def _tell(connection: Connection, row: _Row, checks: Sequence[Check], view: View) -> None:
    caveats, consulted = caveats_for(checks, view)
    facts = [*facts_for(checks, view), *caveats]
    cited = {evidence.document.id: evidence.document for fact in facts for evidence in fact.evidence}
    day = day_of(row.created)
    lines: list[Line] = [line for fact in facts for line in fact.lines]
    lines += [Line(style="source", text=f"{d.title} ({d.id})", url=d.url) for d in cited.values()]
    lines.append(note(f"You asked about this on {day}, and it could not be told for certain until now."))
    noticed = {finding.notice.document for one in checks for finding in one.judgement.findings}
    documents = sorted({*cited, *noticed, *(document.id for document in consulted)})
    payload = {"person": row.person, "lines": [line.model_dump() for line in lines], "documents": documents}
    await enqueue(connection, "notice", f"recall-watch:{row.person}", payload, f"recall-verdict:{uuid.uuid4().hex}")
