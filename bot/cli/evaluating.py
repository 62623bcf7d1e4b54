"""Runs cases, and prints the failures and the score."""

import sys
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bot.cli.asking import Request, ask
from bot.cli.config import Config
from bot.cli.ingesting import ingest_with_progress
from bot.cli.terminal import print_reply, print_trace
from bot.cli.wiring import open_assistant
from bot.evaluation.cases import Case
from bot.evaluation.checks import faults
from engine.conversation.assistant import Assistant
from engine.documents.model import Document
from engine.store.library import load_library


async def evaluate(cases: Sequence[Case], folder: Path, db: str, config: Config, model: str | None) -> float:
    """The share of cases that passed."""
    passed: Counter[str] = Counter()
    async with open_assistant(db, config, model) as assistant:
        print(*(await ingest_with_progress(folder, assistant.database)).lines(), sep="\n", file=sys.stderr)
        documents = (await load_library(assistant.database)).documents
        for case in cases:
            passed[case.kind] += await _passes(case, assistant, documents)
    for kind, count in sorted(Counter(case.kind for case in cases).items()):
        print(f"{kind:16}{passed[kind]:5} of {count}")
    print(f"Passed {passed.total()} of {len(cases)} ({passed.total() / len(cases):.1%}).")
    return passed.total() / len(cases)


async def _passes(case: Case, assistant: Assistant, documents: Sequence[Document]) -> bool:
    thread = f"eval-{uuid.uuid4()}"
    for number, turn in enumerate(case.turns, start=1):
        request = Request(question=turn.say, groups=case.groups, thread=thread, attachments=turn.attach)
        reply = await ask(assistant, request)
        if missed := faults(case.kind, turn, reply, documents):
            print(f"FAILED {case.id}, turn {number}: {turn.say}", *(f"  - {fault}" for fault in missed), sep="\n")
            print_reply(reply)
            print_trace(reply)
            print()
            return False
    return True
