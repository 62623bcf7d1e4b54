"""The sentences are model-written and model-labelled, across several trades."""

from pathlib import Path

from engine.desk.handover import asks_for_person
from tests.evals.danger.examples import HERE, lines


def sentences(name):
    return (Path(__file__).with_name("sentences") / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def test_requests_for_a_person_are_recognised():
    assert [text for text in sentences("person") if not asks_for_person(text)] == []


def test_questions_about_people_are_not_requests_for_one():
    calm = lines(HERE / "training/mentions.txt")
    assert [text for text in sentences("no_person") + calm if asks_for_person(text)] == []
