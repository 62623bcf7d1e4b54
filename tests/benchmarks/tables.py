"""A filtered sum over 100,000 rows, from the question to its findings, against a plain loop over the same rows.

python -m tests.benchmarks.tables
"""

import math
import random
import tempfile
import time
from pathlib import Path

from engine.answer.findings import Question
from engine.routes.router import choose_route, run_fixed_route
from tests.support.tables import as_csv, view_of

ROWS = 100_000
QUESTIONS = [
    "total cost of approved claims",
    "total cost of rejected claims in q2 2025",
    "average cost per branch",
]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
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
    with tempfile.TemporaryDirectory() as folder:
        headers = ["claim_id", "date", "part", "branch", "status", "cost_usd"]
        view = view_of({"claims.csv": as_csv([headers, *rows])}, Path(folder))
    expected, plain = timed(lambda: math.fsum(float(row[5]) for row in rows if row[4] == "approved"))
    print(f"{plain * 1000:6.0f} ms CPU  a plain loop")
    for question in map(Question, QUESTIONS):
        found, seconds = timed(lambda q=question: run_fixed_route(choose_route(q, view), q, view))
        assert found.route == "calculate" and found.status == "answered"
        assert question.text != QUESTIONS[0] or math.isclose(found.value, expected)
        print(f"{seconds * 1000:6.0f} ms CPU  {seconds / plain:4.0f} × the loop  {question.text}")


if __name__ == "__main__":
    main()
