"""Of the sets of untidy sheets, no question but a known one is answered wrongly, and few are asked back."""

import json

import pytest

from engine.request.reading import read_alone
from engine.search.view import View
from engine.tables.answer import answer
from engine.tables.editing import edit_query
from tests.support.library import read_folder
from tests.support.tables import ask, told
from tests.tables.make_sets import SETS

LARGER = ("fleet", "lifts", "pools", "hvac", "phones", "biomed", "wind", "workshop")
LARGER += ("copiers", "tractors", "marina", "vending")
# The network takes "came back" for idle words, and counts two hires that are still out.
MISREAD = {"how many hires came back damaged"}
SLOW = [pytest.param(name, marks=pytest.mark.slow) for name in LARGER]


async def replies(turns, view):
    yield await ask(turns[0]["say"], view)
    query = read_alone(turns[0]["say"], view).query if turns[1:] else None
    for turn in turns[1:]:
        query = query and edit_query(query, turn["say"], view)
        yield told(answer(query, view)) if query else (None, "", None)


@pytest.mark.parametrize("name", ["hire", *SLOW])
async def test_right_or_asked_back(name):
    view = View(read_folder(SETS / name / "docs")[0], frozenset(["everyone"]))
    cases = [json.loads(line)["turns"] for line in (SETS / name / "cases.jsonl").read_text().splitlines()]
    unanswered = []
    for turns in (turns for turns in cases if turns[0]["say"] not in MISREAD):
        for turn, (route, text, value) in zip(turns, [each async for each in replies(turns, view)], strict=True):
            # A look-up shows a row, and works nothing out.
            if route not in ("calculate", "list", "agent") or (route == "agent" and "value" in turn):
                unanswered.append(turn["say"])
                break
            wanted = ([forms] if isinstance(forms, str) else forms for forms in turn.get("says", []))
            assert "value" not in turn or value == pytest.approx(turn["value"], abs=0.001), (turn["say"], text)
            assert all(any(words in text for words in forms) for forms in wanted), (turn["say"], text)
            assert not any(words in text for words in turn.get("never_says", [])), (turn["say"], text)
    assert len(unanswered) <= len(cases) / 5, unanswered
