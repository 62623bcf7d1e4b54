"""Finds the question sets, and opens one for asking."""

import hashlib
import uuid
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.evaluation.cases import read_cases
from engine.agent.reasoner import Reasoner
from engine.answer.request import Request
from engine.ingest import ingest
from engine.store.readings import save_readings
from tests.evals.memo import FOLDER
from tests.support.talk import talking

ROOT = Path(__file__).parents[2]
OWN = Path(__file__).with_name("sets")
FETCHED = FOLDER / "documents"


@dataclass(frozen=True)
class QuestionSet:
    name: str
    cases_file: Path
    documents: Path

    @property
    def cases(self):
        return read_cases(self.cases_file)

    @property
    def is_fetched(self):
        return self.documents.parent == FETCHED


def find_sets(outside=()):
    """Our own, and those in the outside folders: each is a set, with cases.jsonl and docs/, or holds sets."""
    found = {"dealer": QuestionSet("dealer", ROOT / "tests" / "dealer-cases.jsonl", ROOT / "corpus")}
    for parent in (OWN, *map(Path, outside)):
        for cases in sorted([*parent.glob("cases.jsonl"), *parent.glob("*/cases.jsonl")]):
            name, beside = cases.parent.name, cases.with_name("docs")
            if not (name in found and found[name].documents.is_dir()):
                found[name] = QuestionSet(name, cases, beside if beside.is_dir() else FETCHED / name)
    return found


@cache
def _readers_digest():
    """A reader that is being worked on changes what it yields with no new version."""
    sources = sorted((ROOT / "engine" / "documents").rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


@asynccontextmanager
async def opened(question_set):
    db, read_by = FOLDER / f"{question_set.name}.db", FOLDER / f"{question_set.name}.readers"
    FOLDER.mkdir(parents=True, exist_ok=True)
    async with talking(db) as talk:
        if not read_by.is_file() or read_by.read_text() != _readers_digest():
            async with talk.assistant.database.transaction() as connection:
                await save_readings(connection, {}, keep=set())
            read_by.write_text(_readers_digest())
        await ingest(question_set.documents, talk.assistant.database)
        yield talk


async def conversation(talk, case):
    """Each turn of the case, with the question that it was first taken for, and the reply."""
    thread, routed = uuid.uuid4().hex, []

    class Watched(Reasoner):
        async def route(self, question, view):
            routed.append(question)
            return await super().route(question, view)

    talk.assistant.new_reasoner = Watched
    for turn in case.turns:
        routed.clear()
        reply = await talk(turn.say, groups=case.groups, thread=thread)
        yield turn, routed[0] if routed else Request(turn.say), reply
