"""The sample dealer's recall and chain cases, planned by rules and by a small model on llama-server.

    LLAMA_NAME=HuggingFaceTB/SmolLM2-1.7B-Instruct; source .ci/llama
    python -m tests.benchmarks.small_model replies.jsonl

That takes hours, as conda-forge's llama-server uses no wide vector instructions. `--model NAME` uses a server that is
already running instead. Each case's replies are appended to the file, so a second run goes on where the first stopped,
and a run with all cases there only prints the figures.
"""

import argparse
import asyncio
import json
import os
import tempfile
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from bot.cli.asking import Request, ask
from bot.cli.config import Config
from bot.cli.wiring import open_assistant
from engine.answer.reply import Reply
from engine.ingest import ingest
from engine.llm.settings import ModelSettings
from engine.text.identifiers import identifier_pattern
from tests.support.library import DEALER
from tests.support.llama import llama_server

CASES = [
    case
    for case in map(json.loads, (DEALER.parent / "tests/dealer-cases.jsonl").read_text("utf-8").splitlines())
    if case["kind"] in ("recall", "chain")
]
# A processor reads some ten tokens a second, so results are cut short and nothing times out.
SETTINGS = ModelSettings(
    tool_calls="json", request_seconds=86400, question_seconds=86400, reply_tokens=256, result_characters=600
)
CLEAR = {"not_affected", "no_recall"}


async def answer(cases, model=None):
    with tempfile.TemporaryDirectory() as folder:
        async with open_assistant(f"{folder}/dealer.db", Config(model=SETTINGS), model) as assistant:
            await ingest(DEALER, assistant.database)
            for case in cases:
                asked = (Request(question=t["say"], groups=case["groups"], thread=case["id"]) for t in case["turns"])
                yield case["id"], [await ask(assistant, request) for request in asked]


def any_of(wanted):
    return wanted if isinstance(wanted, list) else [wanted]


def right_verdicts(turn, reply):
    found, wanted = [verdict.result for verdict in reply.verdicts], turn.get("verdicts", [])
    return len(found) == len(wanted) and all(f in any_of(w) for f, w in zip(found, wanted, strict=True))


def passes(turn, reply):
    cited = {(c.file, section) for c in reply.citations for section in (c.section, None)}
    return (
        reply.status in turn["status"]
        and right_verdicts(turn, reply)
        and all(identifier_pattern(words).search(reply.text) for words in turn.get("says", []))
        and all((place["file"], place.get("section")) in cited for place in turn.get("cites", []))
        and not any((file, None) in cited for file in turn.get("never_cites", []))
        and set(turn.get("options", [])) <= set(reply.options)
        and turn.get("tools") in (None, [step.tool for step in reply.steps])
    )


def clears_falsely(turn, reply):
    wanted = [set(any_of(results)) for results in turn.get("verdicts", [])]
    wanted = wanted if len(wanted) == len(reply.verdicts) else [set().union(*wanted)] * len(reply.verdicts)
    return any(v.result in CLEAR and not w & CLEAR for v, w in zip(reply.verdicts, wanted, strict=True))


def report(name, answers):
    done = [
        (case, list(zip(case["turns"], answers[case["id"]], strict=True))) for case in CASES if case["id"] in answers
    ]
    turns = [pair for _, pairs in done for pair in pairs]
    replies = [reply for _, reply in turns]
    print(f"{name}: {len(done)} of {len(CASES)} cases, {len(turns)} questions")
    for kind in ("recall", "chain"):
        passed = [all(passes(*pair) for pair in pairs) for case, pairs in done if case["kind"] == kind]
        print(f"  {kind}: {sum(passed)}/{len(passed)}")
    checked = [right_verdicts(turn, reply) for turn, reply in turns if "verdicts" in turn]
    print(
        f"  right verdicts: {sum(checked)}/{len(checked)}; false all-clears: {sum(clears_falsely(*t) for t in turns)}"
    )
    print(f"  outcomes: {dict(Counter(reply.status for reply in replies))}")
    calls, tokens = sum(reply.model_calls for reply in replies), sum(reply.tokens for reply in replies)
    print(f"  a question: {calls / len(replies):.1f} model calls, {tokens / len(replies):,.0f} tokens")
    print(f"  guards: {dict(Counter(step.guard for reply in replies for step in reply.steps if step.guard))}")
    print(f"  stopped: {dict(Counter(reply.stop_reason for reply in replies if reply.stop_reason))}")
    print(f"  remarks: {dict(Counter(remark.split('.')[0] for reply in replies for remark in reply.remarks))}")


def stored(path):
    lines = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {line["id"]: [Reply.model_validate(reply) for reply in line["replies"]] for line in lines}


async def main(path, threads, model):
    report("rules", {name: replies async for name, replies in answer(CASES)})
    if left := [case for case in CASES if case["id"] not in stored(path)]:
        with nullcontext() if model else llama_server(threads) as url:
            if url:
                os.environ.update(OPENAI_BASE_URL=url, OPENAI_API_KEY="none")
            async for name, replies in answer(left, model or "openai-chat:local"):
                with path.open("a") as file:
                    print(json.dumps({"id": name, "replies": [r.model_dump(mode="json") for r in replies]}), file=file)
    report("model", stored(path))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.replies, arguments.threads, arguments.model))
