"""Scores every question set by stage, or refits every weight. docs/quality.md says how to use it."""

import argparse
import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack

from engine.search import fitted
from tests.evals.asked_words import fit as fit_words
from tests.evals.danger.fit import fit as fit_emergencies
from tests.evals.examples import examples_of
from tests.evals.fetch import fetch
from tests.evals.fit import fit_search, using
from tests.evals.memo import remembered_encoders
from tests.evals.products.fit import fit as fit_products
from tests.evals.products.folders import fetch_folders, labelled_folders
from tests.evals.requests.fit import fit as fit_requests
from tests.evals.score import HEADER, Score, score_set
from tests.evals.sets import find_sets, opened
from tests.evals.tables.fit import fit as fit_tables
from tests.evals.tables.folders import HELD_OUT, folders
from tests.evals.warnings.fit import fit as fit_warnings

PARTS = ["emergencies", "requests", "products", "warnings", "words", "tables", "search"]
# It needs torch, and takes long.
ON_REQUEST = ["reranker"]


async def score(sets, arguments):
    total = Score("all")
    print(HEADER)
    for question_set in sets:
        async with opened(question_set) as talk:
            _report(await score_set(question_set, talk), total, arguments)
    print(total)


async def fit_with_encoders(sets, arguments):
    async with AsyncExitStack() as stack:
        talks = {one: await stack.enter_async_context(opened(one)) for one in sets}
        examples = [example for one in sets for example in await examples_of(one, talks[one])]
        _save("encoders", fit_search(examples))
        if arguments.quick:
            return
        total = Score("all")
        print("Each set, scored with weights that were fitted on the others:", HEADER, sep="\n")
        for one in sets:
            with using(fit_search([example for example in examples if example.set_name != one.name])):
                _report(await score_set(one, talks[one]), total, arguments)
        print(total)


async def fit_with_keywords(sets):
    examples = []
    for question_set in sets:
        async with opened(question_set) as talk:
            examples += await examples_of(question_set, talk)
    _save("keywords", fit_search(examples))


def fit(sets, arguments):
    """Search comes last, as it is fitted on what the others make of its questions."""
    parts = arguments.part or PARTS
    if "reranker" in parts:
        if len(parts) > 1:
            sys.exit("Fit the reranker alone: the other parts would still use the old one.")
        from tests.evals.reranker.fit import fit as fit_reranker

        with remembered_encoders():
            fit_reranker({one.name: one for one in sets})
        return
    if "tables" in parts:
        fit_tables()
    with remembered_encoders():
        if "emergencies" in parts:
            fit_emergencies()
        if "requests" in parts:
            fit_requests()
        if "products" in parts:
            fit_products({one.name: one for one in sets})
        if "warnings" in parts:
            fit_warnings({one.name: one for one in sets})
        if "words" in parts:
            fit_words(labelled_folders({one.name: one for one in sets}))
        if "search" in parts:
            asyncio.run(fit_with_encoders(sets, arguments))
    if "search" in parts:
        os.environ["SHOPTALK_ENCODERS"] = "off"
        asyncio.run(fit_with_keywords(sets))


def _save(mode, weights):
    fitted.FILE.write_text(json.dumps(fitted.shipped() | {mode: weights}, indent=1) + "\n", "utf-8")
    fitted.shipped.cache_clear()


def _report(found, total, arguments):
    for case, turn, reply, missed, _ in found.failures if arguments.failures else ():
        print(f"FAILED {case.id}: {turn.say}", *(f"  - {fault}" for fault in missed), reply.text, "", sep="\n")
    print(found, flush=True)
    total.add(found)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.evals", description=__doc__)
    parser.add_argument("command", choices=["fetch", "score", "fit"])
    parser.add_argument("outside", nargs="*", help="folders with more sets, each with cases.jsonl and docs/")
    parser.add_argument("--only", action="append", help="just this set; may be repeated")
    parser.add_argument("--part", action="append", choices=PARTS + ON_REQUEST, help="fit just this; may be repeated")
    parser.add_argument("--failures", action="store_true", help="print each reply that fails")
    parser.add_argument("--quick", action="store_true", help="fit, but leave out no set")
    arguments = parser.parse_args()
    known = find_sets(arguments.outside)
    if unknown := set(arguments.only or ()) - known.keys():
        sys.exit(f"There is no set {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    sets = [known[name] for name in arguments.only or known]
    absent = [one for one in sets if not one.documents.is_dir()]
    if arguments.command == "fetch":
        for question_set in (one for one in sets if one.is_fetched):
            fetch(question_set)
        fetch_folders()
        for folder in (*folders(), *folders(HELD_OUT)):
            folder.fetch()
    elif absent and arguments.part != ["tables"]:
        sys.exit(f"The documents of {', '.join(one.name for one in absent)} are missing. Run: {parser.prog} fetch")
    elif arguments.command == "score":
        with remembered_encoders():
            asyncio.run(score(sets, arguments))
    else:
        fit(sets, arguments)


main()
