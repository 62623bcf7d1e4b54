"""The weekly digest. It holds counts; the questions open in a modal, for supervisors alone."""

import time
from collections.abc import Sequence
from functools import partial

from bot.slack.api import Json
from bot.slack.app import App, Gesture
from bot.slack.blocks import blocks, button, modal, pages
from bot.slack.desk.gates import opening, require_supervisor
from bot.slack.desk.home import REPORT
from bot.slack.desk.reach import tell_supervisors
from bot.slack.directory import Person
from engine.desk.report import DAY, DIGEST, Report, make_report, send_digest_when_due, unanswered, unanswered_lines
from engine.store.queue import Job

_POLL_SECONDS = 600
_GROUPS_SHOWN = 25


def install(app: App) -> None:
    app.on_delivery(DIGEST, partial(_deliver, app))
    app.on_open(REPORT, opening(app, _build))
    app.every(
        _POLL_SECONDS, "weekly digest", lambda: send_digest_when_due(app.database, app.assistant.desk, time.time())
    )


async def _deliver(app: App, job: Job) -> None:
    report = Report.model_validate(job.payload)
    message = pages(report.lines(), [button("Unanswered questions", REPORT, str(int(report.until)))])
    await tell_supervisors(app, job, message[0])


async def _build(app: App, person: Person, click: Gesture) -> Json:
    require_supervisor(person)
    view = await app.assistant.view_cache.view(person.groups)

    def may_read(documents: Sequence[str]) -> bool:
        return all(map(view.document, documents))

    until = float(click.value) if click.value.isdecimal() else time.time()
    async with app.database.reading() as connection:
        report = await make_report(connection, until - 7 * DAY, until)
    groups = await unanswered(app.database, report.since, until, may_read)
    return modal("The week", blocks([*report.lines(), *unanswered_lines(groups, _GROUPS_SHOWN)]))
