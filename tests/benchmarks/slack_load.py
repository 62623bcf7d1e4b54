"""Holds Slack's highest event rate against `shoptalk serve`, every event a question.

    python -m tests.benchmarks.slack_load [--folder corpus] [--questions FILE] [--seconds 300] [--db DB]

FILE has one question a line; by default they are the first turns of the sample cases.
"""

import argparse
import asyncio
import itertools
import json
import signal
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tests.support.library import DEALER
from tests.support.slack import ROOT, end, open_shop

EVENTS_A_SECOND = 30_000 / 3600


def sample_questions():
    cases = map(json.loads, (ROOT / "tests/dealer-cases.jsonl").read_text().splitlines())
    return [case["turns"][0]["say"] for case in cases]


def first_reply_seconds(slack, question):
    return float(slack.posts(question)[0].ts) - float(question.ts)


async def hold(shop, process, questions, seconds):
    slack = shop.slack
    people = [slack.add_person(f"Technician {number}") for number in range(50)]
    slack.change_group(shop.groups["service"], members=people)
    channels = [slack.add_channel(f"shop-{number}", people, private=True) for number in range(40)]
    await slack.wait_for_post(people[0].ask(channels[0], questions[0]))
    slack.courier.log.clear()
    asked, memory, cpu, started = [], [], sum(process.cpu_times()[:2]), time.monotonic()
    turns = zip(itertools.cycle(people), itertools.cycle(channels), itertools.cycle(questions))
    for number, (person, channel, text) in enumerate(itertools.islice(turns, round(seconds * EVENTS_A_SECOND))):
        await asyncio.sleep(started + number / EVENTS_A_SECOND - time.monotonic())
        asked.append(person.ask(channel, text))
        memory.append(process.memory_info().rss / 2**20)
    for question in asked:
        await slack.wait_for_post(question)
    acks = [sent.ack_seconds for sent in slack.courier.log if sent.ack_seconds is not None]
    replies = [first_reply_seconds(slack, question) for question in asked]
    return {
        "questions": len(asked),
        "events sent again": sum(sent.attempts > 1 for sent in slack.courier.log),
        "ack ms, p50 and p99": [round(each * 1000) for each in np.percentile(acks, [50, 99])],
        "reply ms, p50 and p95": [round(each * 1000) for each in np.percentile(replies, [50, 95])],
        "CPU ms a question": round((sum(process.cpu_times()[:2]) - cpu) * 1000 / len(asked)),
        "peak MB in each fifth": [round(max(part)) for part in np.array_split(memory, 5)],
    }


async def measure(folder, db, log, questions, seconds):
    async with open_shop(db, deadline=3, time_scale=1) as shop:
        # A large folder is ingested first.
        shop.slack.patience = 3600
        process = await shop.spawn(folder, log)
        try:
            await shop.slack.connected()
            return await hold(shop, psutil.Process(process.pid), questions, seconds)
        finally:
            await end(process, signal.SIGTERM)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=DEALER)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--db", help="one that `shoptalk ingest` filled saves time; by default, a temporary file")
    options = parser.parse_args()
    questions = options.questions.read_text().splitlines() if options.questions else sample_questions()
    with tempfile.TemporaryDirectory() as scratch:
        db, log = options.db or f"{scratch}/load.db", Path(scratch, "serve.log")
        print(json.dumps(asyncio.run(measure(options.folder.resolve(), db, log, questions, options.seconds)), indent=2))


if __name__ == "__main__":
    main()
