"""No question of the sets of untidy sheets is answered wrongly, and few are asked back."""

import json

import pytest

from engine.search.view import View
from tests.support.library import read_folder
from tests.support.tables import ask
from tests.tables.make_sets import SETS


@pytest.mark.parametrize("name", ["hire", "fleet", "lifts", "pools"])
async def test_right_or_asked_back(name):
    view = View(read_folder(SETS / name / "docs")[0], frozenset(["everyone"]))
    turns = [json.loads(line)["turns"][0] for line in (SETS / name / "cases.jsonl").read_text().splitlines()]
    unanswered = []
    for turn in turns:
        route, text, value = await ask(turn["say"], view)
        if route not in ("calculate", "list", "agent"):
            unanswered.append(turn["say"])
            continue
        assert "value" not in turn or value == pytest.approx(turn["value"], abs=0.001), (turn["say"], text)
        assert all(words in text for words in turn.get("says", [])), (turn["say"], text)
        assert not any(words in text for words in turn.get("never_says", [])), (turn["say"], text)
    assert len(unanswered) <= len(turns) / 7, unanswered
