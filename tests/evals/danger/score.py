"""Grades the held-out sets, which are never fitted on: python -m tests.evals.danger.score [NAME...]"""

import sys
from collections import Counter

from engine.desk.danger.grading import alarm_in
from tests.evals.danger.examples import HERE, lines

HELD_OUT = HERE / "held_out"


def grade(text):
    alarm = alarm_in(text)
    return "nothing" if alarm is None else "call" if alarm.is_sure else "button"


def shares(name):
    grades = Counter(map(grade, lines(HELD_OUT / f"{name}.txt")))
    return {each: grades[each] / grades.total() for each in ("call", "button", "nothing")}


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(file.stem for file in HELD_OUT.glob("*.txt")):
        count = len(lines(HELD_OUT / f"{name}.txt"))
        print(f"{name} ({count}):", ", ".join(f"{each} {share:.1%}" for each, share in shares(name).items()))
