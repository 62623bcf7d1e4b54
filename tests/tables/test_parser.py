"""What holds whatever the network says, and that its fit learns. Fictional tables."""

import random

import pytest

from engine.answer.request import Request
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from engine.tables.interpret import interpret
from engine.tables.parser import network, settling
from tests.evals.tables import fit
from tests.evals.tables.examples import examples_of
from tests.evals.tables.folders import HELD_OUT, QUESTIONS, Folder, folders
from tests.evals.tables.labels import NO_QUERY
from tests.evals.tables.notation import read_query
from tests.evals.tables.score import verdicts
from tests.support.tables import view_of
from tests.tables.test_roles import FILES

WORDS = (
    "how many|total|average|median|top 3|most|least|longest|oldest|best|which|list|what percent|per|by|each|month|rate"
    "|difference|not|never|no|without|or|and|minus|plus|over 60|under 2 hours|between 1 and 90|in march|31 feb|2025|0"
    "|late|overdue|open|missed|out of|low|below|visits|copiers|tech|Ada|Ben|paid|SLA|response|target|date out|region"
    "|North|capacity|rollers|stock|cost|CP-1|V-11|those|1e99|-5|99999999999999999999|$|%|ß|the tech with the most"
)


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(FILES, tmp_path_factory.mktemp("parser"))


def test_any_words_in_any_order_get_a_reply_or_are_left_to_search(view):
    chance, last, statuses = random.Random(0), None, set()
    for _ in range(120):
        text = " ".join(chance.choices(WORDS.split("|"), k=chance.choice([1, 2, 3, 4, 6, 9])))
        query = (last and edit_query(last, text, view)) or ((read := interpret(Request(text), view)) and read.query)
        if query:
            statuses.add((found := answer(query, view)).status)
            assert (found.value is None) or found.status == "answered", text
            last = found.query if chance.random() < 0.7 else None
    assert statuses == {"answered", "clarify", "not_found"}


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("how many visits on CP-9", "cp-9"),
        ("how many copiers in march", "march"),
        ("how many visits did Ada do, but not", "not"),
    ],
)
def test_a_number_date_or_negation_is_not_passed_over_however_sure_the_network_is(
    tmp_path, monkeypatch, question, word
):
    monkeypatch.setattr(settling, "_SURE", 0)
    monkeypatch.setattr(settling, "_SURE_IF_SUSPECT", 0)
    table = "copiers.csv" if "copiers" in question else "visits.csv"
    view = view_of({table: FILES[table]}, tmp_path)
    found = answer(interpret(Request(question), view).query, view)
    assert (found.status, found.query.unused) == ("not_found", (word,))


def test_a_reading_that_is_not_likely_enough_waits_for_a_yes(tmp_path, monkeypatch):
    monkeypatch.setattr(settling, "_SURE", 1.1)
    view = view_of({"visits.csv": FILES["visits.csv"]}, tmp_path)
    asked = answer(interpret(Request("how many visits for Ben"), view).query, view)
    assert (asked.status, asked.value, asked.options) == ("clarify", None, ("Yes",))
    assert "Number of rows in visits where Tech is Ben" in asked.facts[0].lines[1].text
    found = answer(edit_query(asked.query, "yes", view), view)
    assert (found.value, found.sure) == (2, True)


@pytest.mark.slow
def test_every_label_can_be_read_and_no_held_out_file_is_fitted_on():
    fitted, held_out = folders(), folders(HELD_OUT)
    for question in (question for folder in (*fitted, *held_out) for question in folder.questions):
        assert all(label in NO_QUERY or read_query(label, "table") for label in question.labels), question
    repositories = [{origin[1] for folder in each for origin in folder.origins} for each in (fitted, held_out)]
    assert repositories[1] and repositories[0].isdisjoint(repositories[1])


@pytest.mark.slow
def test_a_network_fitted_on_one_folder_answers_its_questions(tmp_path, monkeypatch):
    folder = Folder(QUESTIONS / "edge" / "edge-purchases.txt")
    monkeypatch.setattr(fit, "LEAST_FOLDERS", 1)
    monkeypatch.setattr(network, "FILE", tmp_path / "network.npz")
    signs, examples = fit.numbered_alike([examples_of(folder)])
    right = []
    try:
        for epochs in (0, 8):
            monkeypatch.setattr(fit, "EPOCHS", epochs)
            fit.save(signs, [fit.train(examples, len(signs), 0)], network.FILE)
            network.load_network.cache_clear()
            right.append(sum(verdict == "right" for _, verdict, _ in verdicts(folder)))
    finally:
        network.load_network.cache_clear()
    assert right[0] < 5 < 25 < right[1]
