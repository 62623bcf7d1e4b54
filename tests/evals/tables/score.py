"""Asks labelled questions of the table code alone: python -m tests.evals.tables.score [--failures] [FOLDER]"""

import argparse
from collections import Counter
from pathlib import Path

import time_machine

from engine.answer.request import Request
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from tests.evals.tables.folders import HELD_OUT, folders
from tests.evals.tables.labels import answer_of, right_queries


def verdicts(folder):
    """A follow-up comes after the right query, so that one fault is counted once."""
    view, last = folder.view(), None
    with time_machine.travel(folder.today):
        for question in folder.questions:
            queries = right_queries(question, view, either_way=not question.follows)
            before, last = last, queries[0] if queries else None
            if question.follows and not before:
                continue
            query = edit_query(before, question.text, view) if question.follows else None
            query = query or ((reading := interpret(Request(question.text), view)) and reading.query)
            found = query and answer(query, view)
            yield question, _verdict(found, [answer_of(each, view) for each in queries], view), found


def _verdict(found, right, view):
    if found and found.status == "answered":
        return (
            "right"
            if answer_of(found.query, view) in right
            else "wrong in bold"
            if found.sure
            else "wrong, with a doubt"
        )
    if not right:
        return "rightly not answered"
    is_offered = found and any(answer_of(choice, view) in right for choice in found.query.choices.values())
    return "right one offered" if is_offered else "not answered"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="?", type=Path, default=HELD_OUT)
    parser.add_argument("--failures", action="store_true", help="print each wrong answer")
    arguments, counts = parser.parse_args(), Counter()
    for folder in folders(arguments.questions):
        for question, verdict, found in verdicts(folder):
            counts[verdict] += 1
            if arguments.failures and verdict.startswith("wrong"):
                print(folder.name, question.text, question.labels, found.facts[0].lines[0].text, sep="\n  ")
    for verdict, count in counts.most_common():
        print(f"{count:5} {count / counts.total():6.1%}  {verdict}")
