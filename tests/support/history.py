"""A fictional workshop's first day, lived through the real app, which leaves rows in every table."""

import json
import time
from contextlib import asynccontextmanager

import sqlalchemy as sa

from bot.chat.events import Place
from bot.chat.notices import say
from bot.cli.config import Config
from bot.sandbox import keeping
from bot.sandbox.slack.server import Sandbox
from bot.sandbox.slack.workspace import Saved
from bot.slack.settings import SlackSettings
from engine.desk.recall_doubts import decide
from engine.desk.report import DAY, send_digest_when_due
from engine.ingest import ingest
from engine.recalls.settling import dismissal
from engine.store.chat import save_address
from engine.store.database import Database
from engine.store.inbox import INBOX, receive
from engine.store.library import load_library
from engine.store.scanned_pages import save_pages
from engine.store.tables import metadata
from engine.store.vectors import load_vectors, save_vectors
from tests.support.heaters import HEATERS
from tests.support.library import write_folder
from tests.support.pdfs import Sheet
from tests.support.shop import MANIFEST, PATIENCE, SlackShop, leave_in_inbox, verdict

FILES = HEATERS | {
    "corpus.toml": '[access]\n"**" = ["everyone"]\n"prices.csv" = ["service", "supervisors"]\n',
    "draft.md": "---\nacess: [supervisors]\n---\n# Rota\n\nThe key above is misspelt.\n",
    "leaflet.pdf": Sheet(invariant=True).heading("Leaflet").line("Keep this leaflet with the appliance.").saved(),
    "old price list.doc": "An old format.",
    "prices.csv": "part,price\nCP-100,80\nCP-200,340\n",
    "skills/returns/SKILL.md": "---\nname: returns\ndescription: Taking a return.\n---\n# Returns\n\n1. Tag the box.\n",
}
# It leaves the folder, and its restriction is remembered.
WAGES = "---\naccess: [supervisors]\n---\n# Wages\n\nPay rises in May.\n"
ORDERING = {"title": "Order a part", "verbs": ["order"], "groups": ["service"], "limit": 100, "once": True}
LOOKUP = {"table": "prices", "key": "part", "amount": "price", "undo_minutes": 0, "expires_hours": 1e6}
CONFIG = Config(actions={"order_part": ORDERING | LOOKUP})

TECH, MATE, CLERK, BOSS, DEPUTY = "U0TECH001", "U0MATE001", "U0CLERK01", "U0BOSS001", "U0DEPUTY1"
NAMES = {TECH: "Tech", MATE: "Mate", CLERK: "Clerk", BOSS: "Zoë Boss", DEPUTY: "Deputy"}
BENCH, REVIEWS = "C0BENCH01", "C0REVIEW1"

# The technician's business is all settled. The mate's waits for others, and the clerk's for the service.
CHECKED = "Is pump CP-100 serial P24-2500 recalled? It is for Mrs Quillfeather"
UNKNOWN = "what colour is the touch-up paint for Mr Thistlewood"
KEPT = "Which touch-up paint is used?"
ANSWER = "Use paint RAL 9016."
FAILED = "a message about Ms Marrowby that always failed"
PENDING = "What is the torque for the inlet union?"
ESCALATED = f"which van did <@{TECH}> take"
QUEUED = "What does F30 mean?"
UNDELIVERED = "A line that waited in the outbox."


class Workshop(SlackShop):
    """Its ids are fixed, so that it can be taken up again from a saved workspace."""

    def __init__(self, slack, db):
        self.chat, self.db, self.settings = slack, db, SlackSettings(review_channel=REVIEWS)
        if is_new := TECH not in slack.workspace.users:
            for id_, name in NAMES.items():
                slack.add_person(name, id=id_)
        self.tech, self.mate, self.clerk, self.boss, self.deputy = people = [*map(slack.person, NAMES)]
        if is_new:
            slack.add_group("service", people[:3], id="S0SERVICE")
            slack.add_group("supervisors", people[3:], id="S0SUPERS1")
            slack.add_channel("bench", people[:3], private=True, id=BENCH)
            slack.add_channel("reviews", people[3:], private=True, id=REVIEWS)
        self.bench, self.reviews = slack.workspace.channels[BENCH], slack.workspace.channels[REVIEWS]

    def said(self, words):
        return next(message for message in self.chat.workspace.saved().messages if words in message.text)

    def card(self, words):
        return next(post for post in self.chat.posts(self.reviews) if words in post.shown and post.buttons)

    async def press(self, person, surface, label, form=None):
        await person.click(surface, label)
        await self.settled()
        if form:
            assert not await person.submit(form)
            await self.settled()


@asynccontextmanager
async def open_workshop(db, workspace_file=None):
    saved = workspace_file and keeping.load(workspace_file, Saved)
    async with Sandbox(MANIFEST, deadline=30, time_scale=0.002, rate_limits=False, saved=saved) as slack:
        slack.patience = PATIENCE
        yield Workshop(slack, str(db))


async def write_history(db, workspace_file, folder):
    async with Database.open(str(db)) as database:
        await ingest(write_folder(FILES | {"wages.md": WAGES}, folder), database)
        (folder / "wages.md").unlink()
        await ingest(folder, database)
        await save_pages(database, "scan.png", {"digest": '{"text": "Überholt"}'})
        library = await load_library(database)
        async with database.transaction() as connection:
            await save_address(connection, "a chat", TECH, {"name": NAMES[TECH]})
            for doubt in library.doubts:
                await decide(connection, dismissal(doubt, library), DEPUTY)
        if not await load_vectors(database):
            await save_vectors(database, {"with the encoders off": bytes(range(256))})
    async with open_workshop(db) as shop:
        async with shop.serving(CONFIG):
            await _settle_things(shop)
            await _leave_things_waiting(shop)
        async with Database.open(str(db)) as database:
            await _leave_jobs(shop, database)
        keeping.save(workspace_file, shop.chat.workspace.saved())


async def _settle_things(shop):
    tech, boss = shop.tech, shop.boss
    shop.chat.change_person(tech)
    cleared = await shop.answer(tech.ask(shop.bench, CHECKED))
    await shop.press(tech, cleared, "Helpful")
    await shop.press(shop.mate, cleared, "Helpful")
    await shop.press(tech, await shop.answer(tech.say(tech.dm, UNKNOWN)), "Ask a supervisor")
    await shop.press(boss, shop.card("Request 1"), "Answer", {"text": ANSWER})
    kept = {"question": KEPT, "groups": ["service"], "review_date": "2099-01-01"}
    await shop.press(boss, shop.card("Request 1"), "Keep this answer", kept)
    assert "RAL 9016" in (await shop.answer(shop.mate.ask(shop.bench, KEPT))).shown
    await shop.press(tech, await shop.answer(order := tech.ask(shop.bench, "order a CP-100")), "Confirm")
    await shop.chat.wait_for_post(order, "Done.")


async def _leave_things_waiting(shop):
    mate = shop.mate
    assert "Aster" in (await shop.answer(mate.ask(shop.bench, PENDING))).buttons
    await shop.press(mate, await shop.answer(mate.ask(shop.bench, ESCALATED)), "Ask a supervisor")
    await shop.press(shop.deputy, shop.card("Request 2"), "Claim")
    await shop.press(mate, await shop.answer(mate.ask(shop.bench, "order a CP-200")), "Confirm")
    await send_digest_when_due(shop.app.database, CONFIG.desk, time.time() + 7 * DAY)
    await shop.settled()


async def _leave_jobs(shop, database):
    await receive(database, "command", TECH, {"text": FAILED}, key="failed", person=TECH, sent=0)
    await receive(database, "command", CLERK, {"text": "hello"}, key="answered", person=CLERK, sent=0)
    jobs = {job.key: job for job in await INBOX.claim(database, 10, 60)}
    await jobs["failed"].finish(failed=True)
    async with jobs["answered"].finishing() as connection:
        await say(connection, jobs["answered"], Place(channel=BENCH), UNDELIVERED)
    await leave_in_inbox(database, shop.clerk.ask(shop.bench, QUEUED), QUEUED)


async def go_on_working(shop):
    """Takes up all that the day left waiting, through the old messages' own buttons, and asks anew."""
    mate, boss = shop.mate, shop.boss
    async with shop.serving(CONFIG):
        assert "Sensor open" in (await shop.answer(shop.said(QUEUED))).shown
        assert [post.shown for post in shop.chat.posts(shop.bench)].count(UNDELIVERED) == 1

        await shop.press(shop.tech, await shop.answer(shop.said(CHECKED)), "How I got this")
        assert "P24-2500" in shop.tech.modal.shown

        pending = shop.said(PENDING)
        await shop.press(mate, await shop.answer(pending), "Birch")
        assert "42" in (await shop.answer(pending)).shown
        assert "You chose: Birch" in shop.chat.posts(pending)[0].shown

        await shop.press(shop.deputy, shop.card("Request 2"), "Answer", {"text": "Blue.", "where": "In the thread"})
        assert "Blue." in (await shop.answer(shop.said(ESCALATED))).shown

        assert "RAL 9016" in (await shop.answer(mate.say(mate.dm, KEPT))).shown
        assert "RAL 9016" not in (await shop.answer(boss.say(boss.dm, KEPT))).shown

        await shop.press(boss, shop.card("CP-200"), "Approve")
        await shop.chat.wait_for_post(shop.said("order a CP-200"), "Done.")
        again = mate.ask(shop.bench, "order a CP-100")
        await shop.chat.wait_for_post(again, "already done")

        asked = mate.ask(shop.bench, "Is pump CP-100 serial P24-1500 recalled?")
        assert verdict(await shop.answer(asked)) == "Affected"
        await shop.press(mate, await shop.answer(mate.ask(shop.bench, "who has the ladder")), "Ask a supervisor")
        assert "Claim" in shop.card("ladder").buttons


async def all_rows(db):
    """Every table's rows, in the order of their keys."""
    async with Database.as_found(str(db)) as database, database.reading() as connection:
        found = {
            table: (await connection.execute(sa.select(table))).mappings().all() for table in metadata.sorted_tables
        }
    return {
        table.name: sorted(map(dict, rows), key=lambda row, table=table: [row[key.name] for key in table.primary_key])
        for table, rows in found.items()
    }


async def tables_holding(db, words):
    as_text = {name: json.dumps(rows, default=str, ensure_ascii=False) for name, rows in (await all_rows(db)).items()}
    return {name for name, text in as_text.items() if words.casefold() in text.casefold()}
