"""A question's time and memory in `shoptalk ask --batch`, beside a sentence-transformers pipeline.

    python -m tests.benchmarks.search_speed SET --baseline-python OTHER_VENV/bin/python

SET is a folder with docs/ and cases.jsonl. OTHER_VENV has sentence-transformers. Both sides search the same pieces,
index them in a process of their own, and are measured only while they answer.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from engine.search.index import Index
from engine.search.models import EMBEDDER, RERANKER, load_encoders
from tests.support.library import read_folder

SHOPTALK = [sys.executable, "-m", "bot.cli"]


def measure(command, questions):
    """Mean milliseconds on the clock and of CPU for a question, and the most megabytes resident after any."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        process, samples = psutil.Process(child.pid), []
        for number, question in enumerate(["How do I start?", *questions]):
            start, used = time.perf_counter(), sum(process.cpu_times()[:2])
            print(json.dumps({"question": question, "thread": str(number)}), file=child.stdin, flush=True)
            json.loads(child.stdout.readline())
            samples.append(
                (time.perf_counter() - start, sum(process.cpu_times()[:2]) - used, process.memory_info().rss)
            )
    clock, cpu, memory = zip(*samples[1:], strict=True)
    return statistics.mean(clock) * 1000, statistics.mean(cpu) * 1000, max(memory) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--baseline-python", required=True)
    parser.add_argument("--every", type=int, default=4, help="ask every Nth case")
    options = parser.parse_args()
    if load_encoders() is None:
        sys.exit("The encoders are off or missing, so there is nothing to compare.")
    cases = (options.set / "cases.jsonl").read_text("utf-8").splitlines()[:: options.every]
    questions = [json.loads(case)["turns"][0]["say"] for case in cases]

    with tempfile.TemporaryDirectory() as scratch:
        db, passages = f"{scratch}/speed.db", Path(scratch) / "passages.json"
        pieces = Index.of(read_folder(options.set / "docs")[0]).pieces
        passages.write_text(json.dumps([piece.passage for piece in pieces]))
        baseline = [options.baseline_python, str(Path(__file__).with_name("search_baseline.py"))]
        subprocess.run([*baseline, "index", passages, EMBEDDER, RERANKER], check=True)
        subprocess.run([*SHOPTALK, "ingest", options.set / "docs", "--db", db], check=True, stdout=sys.stderr)
        theirs = measure([*baseline, "ask", passages, EMBEDDER, RERANKER], questions)
        ours = measure([*SHOPTALK, "ask", "--batch", "--db", db], questions)

    print(f"{len(questions)} questions, {len(pieces)} pieces   clock ms   CPU ms  memory MB")
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    for name, figures in (("sentence-transformers", theirs), ("shoptalk", ours), ("ratio", ratios)):
        print(f"{name:26}", *(f"{figure:9.1f}" for figure in figures))


if __name__ == "__main__":
    main()
