"""The first question on a sheet of 100,000 rows: loading it from the database, indexing it and answering.

python -m tests.benchmarks.tables

Each time is also given as a multiple of reading the same file with `csv` and summing it in a plain loop.
"""

import asyncio
import csv
import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.conversation.assistant import Assistant
from engine.conversation.message import Message
from engine.search.models import load_encoders
from engine.search.view_cache import ViewCache
from engine.store.database import Database
from tests.support.tables import as_csv

ROWS = 100_000
QUESTIONS = [
    "total cost of approved claims",
    "total cost of rejected claims in q2 2025",
    "average cost by branch",
]


def write_sheet(path):
    chance = random.Random(0)
    rows = [
        [
            f"CL-{n:06}",
            f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            f"PT-{chance.randrange(500)}",
            chance.choice(["Quay", "Moor", "Heath"]),
            chance.choice(["approved", "rejected", "pending"]),
            f"{chance.uniform(5, 900):.2f}",
        ]
        for n in range(ROWS)
    ]
    path.parent.mkdir()
    path.write_text(as_csv([["claim_id", "date", "part", "branch", "status", "cost_usd"], *rows]))


async def main(folder):
    write_sheet(sheet := folder / "docs" / "claims.csv")
    # In a process of its own, so that nothing of the sheet is in this one's caches.
    command = [sys.executable, "-m", "bot.cli", "ingest", sheet.parent, "--db", folder / "db"]
    await asyncio.to_thread(subprocess.run, command, check=True, capture_output=True)
    load_encoders()
    start = time.process_time()
    expected = math.fsum(float(row[5]) for row in csv.reader(sheet.read_text().splitlines()) if row[4] == "approved")
    plain = time.process_time() - start
    print(f"{plain * 1000:6.0f} ms CPU  a plain loop")
    async with Database.open(str(folder / "db")) as database:
        assistant = Assistant(database, ViewCache(database))
        for question in QUESTIONS:
            start = time.process_time()
            reply = (await assistant.answer(Message(question, "asker", frozenset(["everyone"]), question))).reply
            seconds = time.process_time() - start
            assert (reply.route, reply.status) == ("calculate", "answered")
            assert question != QUESTIONS[0] or math.isclose(reply.value, expected)
            print(f"{seconds * 1000:6.0f} ms CPU  {seconds / plain:4.0f} × the loop  {question}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
