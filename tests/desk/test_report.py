import asyncio
import json
import time

from typer.testing import CliRunner

from bot.cli.main import app
from engine.desk.escalation import escalate, rate
from engine.desk.kept import retire
from engine.desk.report import DAY, DIGEST, make_report, send_digest_when_due, unanswered
from engine.desk.settings import DeskSettings
from engine.desk.similar_questions import group_alike
from engine.store.database import Database
from engine.store.tables import reviews
from tests.desk.test_kept import ANSWER, BOSS, QUESTION, kept
from tests.support.desk import ASKER, PLACE, SAM, content, move, opened, queued


async def run(*arguments):
    result = await asyncio.to_thread(CliRunner().invoke, app, arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_like_questions_are_grouped_and_unlike_ones_are_not():
    filters = ["how often to change the air filter", "air filter change interval?", "When are air filters changed"]
    paint = ["HX-1 paint code", "touch up paint code for the hx1"]
    others = ["HX-1 noise level", "how often to grease the hinge", "???"]
    assert group_alike([*others, *paint, *filters]) == [filters, paint, *([text] for text in others)]


async def test_times_run_from_opening_to_the_first_claim_and_answer(database):
    for hours in (1, 2, 9):
        review = await opened(database, key=str(hours))
        async with database.transaction() as connection:
            earlier = reviews.update().where(reviews.c.id == review.id).values(created=time.time() - hours * 3600)
            await connection.execute(earlier)
        await move(database, review, "answer", SAM, "words")
    await opened(database, "danger")
    async with database.reading() as connection:
        report = await make_report(connection, time.time() - DAY, time.time())
    assert (report.causes, report.outcomes) == ({"asked": 3, "danger": 1}, {"answered": 3, "open": 1})
    assert "Time to answer: median 2 h 0 min, longest 9 h 0 min" in [line.text for line in report.lines()]


async def test_the_command_reports_volume_and_unanswered_questions(assistant, say, dealer_db):
    for text in ("what does E99 mean", "whats the meaning of e99", "get me a person", "c3 battery capacity"):
        reply = await say(text, thread=text)
    async with assistant.database.transaction() as connection:
        await rate(connection, reply, "asker", helpful=False)
        await rate(connection, reply, "asker", helpful=True)
    report = json.loads(await run("report", "--db", dealer_db, "--json"))
    assert report["replies"] == {"not_found": 2, "gave_up": 1, "answered": 1}
    assert (report["helpful"], report["wrong"], report["unfinished"]) == (1, 0, 1)
    assert "2 × what does E99 mean" in await run("report", "--db", dealer_db)


async def test_a_question_is_unanswered_only_while_no_answer_to_it_is_kept(assistant, say):
    async def listed():
        return sorted(text for group in await unanswered(assistant.database, 0, time.time()) for text in group)

    reply = await say("what does E99 mean")
    await say("what does E98 mean", thread="other")
    async with assistant.database.transaction() as connection:
        review, _ = await escalate(connection, reply, ASKER.person, PLACE, "asked")
    await move(assistant.database, review, "answer", SAM, "A loose plug.")
    await kept(assistant, content("Meaning of code E99", "A loose plug."), review)
    assert await listed() == ["what does E98 mean"]
    view = await assistant.view_cache.view(BOSS)
    async with assistant.database.transaction() as connection:
        await retire(connection, review.id, SAM, view)
    assert await listed() == ["what does E98 mean", "what does E99 mean"]


async def test_kept_answers_are_listed_and_exported_as_cases_that_hold(assistant, say, dealer_db):
    await kept(assistant, content(QUESTION, ANSWER, groups=("service",)))
    assert "ANSWER-1 by Sam Example" in await run("kept", "--db", dealer_db)
    case = json.loads(await run("kept", "--db", dealer_db, "--cases"))
    [turn] = case["turns"]
    assert [{"file": (await say(turn["say"], case["groups"])).citations[0].file}] == turn["cites"]


async def test_the_digest_goes_once_a_week_across_processes_and_skips_a_quiet_week(database):
    await opened(database)
    async with Database.open(database.engine.url.database) as other:
        for day in range(22):
            now = time.time() + day * DAY
            await asyncio.gather(*(send_digest_when_due(each, DeskSettings(), now) for each in (database, other)))
    assert [digest["causes"] for digest in await queued(database, DIGEST)] == [{"asked": 1}]
