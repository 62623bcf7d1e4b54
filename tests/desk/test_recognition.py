"""The sentences are model-written and model-labelled, across several trades."""

from pathlib import Path

import pytest

from engine.desk.danger import reported_hazard
from engine.desk.handover import asks_for_person


def sentences(name):
    return (Path(__file__).with_name("sentences") / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def test_reports_of_danger_are_recognised():
    assert [text for text in sentences("danger") if not reported_hazard(text)] == []


def test_a_mere_mention_of_a_hazard_calls_no_one():
    assert [text for text in sentences("calm") if reported_hazard(text)] == []


def test_requests_for_a_person_are_recognised():
    assert [text for text in sentences("person") if not asks_for_person(text)] == []


def test_questions_about_people_are_not_requests_for_one():
    assert [text for text in sentences("no_person") + sentences("calm") if asks_for_person(text)] == []


@pytest.mark.parametrize(
    ("text", "hazard"),
    [("CODE-RED in bay 2", "other"), ("we have a code red", "other"), ("barcode red light", None), ("code", None)],
)
def test_the_admins_phrases_match_as_whole_words(text, hazard):
    assert reported_hazard(text, ["Code Red"]) == hazard
