"""Keyword search with access applied, beside stock rank-bm25 and bm25s.

    python -m tests.benchmarks.keyword_search [--passages 100000]

Words follow Zipf's law, as they do once stop words are gone. The reader may read four passages in five.
"""

import argparse
import statistics
import time

import bm25s
import numpy as np
from rank_bm25 import BM25Okapi

from engine.search.keywords import Keywords, Postings

VOCABULARY, STOP_WORDS, PASSAGE_WORDS, QUERY_WORDS, BEST = 30_000, 50, 30, 6, 10


def draw(random, count, length):
    odds = 1 / np.arange(STOP_WORDS, VOCABULARY + STOP_WORDS)
    words = np.array([f"w{rank}" for rank in range(VOCABULARY)], object)
    return words[random.choice(VOCABULARY, (count, length), p=odds / odds.sum())].tolist()


def median_cpu_ms(score, queries):
    """Scoring, and picking the best ten."""
    spent = []
    for query in queries:
        start = time.process_time()
        scores = score(query)
        found = np.flatnonzero(scores > 0)
        found[np.argpartition(-scores[found], min(BEST, len(found) - 1))[:BEST]]
        spent.append(time.process_time() - start)
    return statistics.median(spent) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passages", type=int, default=100_000)
    count = parser.parse_args().passages
    random = np.random.default_rng(0)
    passages, queries = draw(random, count, PASSAGE_WORDS), draw(random, 300, QUERY_WORDS)
    readable = random.random(count) < 0.8
    mask = readable.astype(np.float32)

    stock = BM25Okapi(passages)
    sparse = bm25s.BM25()
    sparse.index(passages, show_progress=False)
    ours = median_cpu_ms(Keywords(Postings(passages), readable).get_scores, queries)
    slow = median_cpu_ms(lambda query: stock.get_scores(query) * mask, queries[:20])
    fast = median_cpu_ms(lambda query: sparse.get_scores(query, weight_mask=mask), queries)

    print(f"{count:,} passages, median CPU time of a query")
    print(f"stock rank-bm25, masked  {slow:8.2f} ms")
    print(f"bm25s, masked            {fast:8.2f} ms  (its idf still counts the hidden passages)")
    print(f"shoptalk                 {ours:8.2f} ms")
    print(f"That is {slow / ours:.0f} times stock's speed, {fast / ours:.1f} times bm25s's")


if __name__ == "__main__":
    main()
