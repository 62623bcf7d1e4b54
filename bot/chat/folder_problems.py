"""Tells the supervisors what is wrong with the folder. A file is named only to those who may know of it."""

import logging
import uuid
from collections.abc import Sequence
from functools import partial

from bot.chat.app import App
from bot.chat.cards import Card
from bot.chat.events import Place
from bot.chat.notices import passing_over
from engine.answer.lines import headline, item, note
from engine.documents.access import Access
from engine.documents.problem import Problem
from engine.store.outbox import enqueue
from engine.store.problems import has_untold_problems, load_problems, take_untold_problems
from engine.store.queue import Job
from engine.text.counting import counted

log = logging.getLogger(__name__)

_KIND = "folder problems"
_MOST_NAMED = 30


def install(app: App) -> None:
    app.on_delivery(_KIND, partial(_deliver, app))
    app.every(5, "tell folder problems", partial(_queue_untold, app))


async def _queue_untold(app: App) -> None:
    if await has_untold_problems(app.database):
        async with app.transaction() as connection:
            if keys := await take_untold_problems(connection):
                await enqueue(connection, _KIND, _KIND, {"problems": keys}, f"folder:{uuid.uuid4().hex}")


async def _deliver(app: App, job: Job) -> None:
    problems = await load_problems(app.database, job.payload["problems"])
    supervisors = Access.any_of([app.settings.supervisors])
    needs = {p: Access.all_of([p.access, supervisors]) if p.for_supervisors else p.access for p in problems}
    if problems and (channel := app.settings.review_channel):
        may_show = {access: await app.directory.may_show(channel, access) for access in set(needs.values())}
        shown = [problem for problem in problems if may_show[needs[problem]]]
        await _post(app, job, Place(channel=channel), shown, len(problems))
        problems = [problem for problem in problems if not may_show[needs[problem]]]
    people = await app.directory.members(app.settings.supervisors) if problems else []
    if problems and not people and not app.settings.review_channel:
        log.warning("The folder's problems reached no one. Set review_channel in shoptalk.toml.")
    for person_id in people:
        person = await app.directory.person(person_id)
        theirs = [problem for problem in problems if needs[problem].allows(person.groups)]
        if theirs or not app.settings.review_channel:
            total = len(theirs if app.settings.review_channel else problems)
            with passing_over(person_id):
                await _post(app, job, await app.posts.direct(person_id), theirs, total)


async def _post(app: App, job: Job, place: Place, shown: Sequence[Problem], total: int) -> None:
    # Pictures and old formats come by the hundred, and must not crowd out a closed file.
    named = sorted(shown, key=lambda problem: problem.text.startswith("Skipped"))[:_MOST_NAMED]
    lines = [headline(f"The document folder has {counted(total, 'new problem')}")]
    lines += [item(problem.text) for problem in named]
    if rest := total - len(named):
        lines.append(note(f"Not named here: {rest:,}. The admin gets the whole list from shoptalk ingest."))
    await app.posts.send(job, place, Card(lines), f"{job.key}:{place.channel}")
