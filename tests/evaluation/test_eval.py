import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.evaluation.checks import says
from tests.support.library import write_folder


def run(tmp_path, *expectations):
    folder = write_folder({"pump.md": "# Pump\n\n## Seal torque\n\nThe seal torque is 15 Nm."}, tmp_path / "docs")
    cases = [{"id": f"c{n}", "turns": [{"say": "What is the seal torque?", **e}]} for n, e in enumerate(expectations)]
    write_folder({"cases.jsonl": "\n".join(map(json.dumps, cases))}, tmp_path)
    return CliRunner().invoke(
        app, ["eval", str(tmp_path / "cases.jsonl"), str(folder)], env={"SHOPTALK_ENCODERS": "off"}
    )


def test_each_missed_expectation_fails_its_case(tmp_path):
    wrong = {"says": ["5 Nm"], "never_says": ["15"], "status": ["clarify"], "cites": [{"file": "x.md"}], "value": 1}
    wrong |= {"cites_first": [{"file": "pump.md", "section": "Oil"}], "never_cites": ["pump.md"], "options": ["A"]}
    wrong |= {"verdicts": ["affected"], "route": "list", "tools": ["read"]}
    right = {"says": [["9", "15 nm"]], "cites_first": [{"file": "pump.md", "section": "seal torque"}]}
    result = run(tmp_path, right, *({key: value} for key, value in wrong.items()))
    assert (result.exit_code, "Passed 1 of 12" in result.stdout, "FAILED c0" in result.stdout) == (1, True, False)


def test_a_misspelt_expectation_is_refused(tmp_path):
    assert "line 1: turns.0.sayz" in str(run(tmp_path, {"sayz": ["x"]}).exception)


@pytest.mark.parametrize(("text", "phrase"), [("15", "5"), ("5.5", "5"), ("section 5", "5"), ("A-1S", "A-1")])
def test_a_phrase_inside_another_does_not_count(text, phrase):
    assert not says(text, phrase) and says(f"{text}, **{phrase}**.", phrase)
