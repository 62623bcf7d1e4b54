import json

import pytest

from tests.support.command import shoptalk

pytestmark = pytest.mark.slow

RECALL = "A customer's C-3 has battery serial 2509-0412. Is it affected by a recall, and what should I do?"


def test_a_reply_follows_the_contract_and_can_be_traced(dealer_db):
    reply = json.loads(shoptalk("ask", RECALL, "--db", dealer_db, "--groups", "Service", "--json").stdout)
    assert set(reply) == {
        *("id", "status", "route", "text", "options", "citations", "verdicts", "value", "pictures", "steps"),
        *("others", "sure", "urgent"),
    }
    assert reply["verdicts"] == [{"part": "BP-36-2", "serial": "2509-0412", "result": "affected"}]
    assert [step["tool"] for step in reply["steps"]] == ["search", "recall_status", "read", "finish"]
    places = {(citation["source"], citation["number"]) for citation in reply["citations"]}
    assert places == {("SPEC-C3-R5", 8), ("BULLETIN-2026-09", 1), ("BULLETIN-2026-09", 2)}
    trace = shoptalk("trace", reply["id"], "--db", dealer_db).stdout
    assert all(words in trace for words in ("2. recall_status", "Why:", "Result:", "so far"))


def test_a_batch_answers_every_line_and_its_threads_last_across_processes(dealer_db):
    lines = ["not json", '{"groups": []}', '{"question": "crank bolt torque?", "thread": "t1"}']
    replies = map(json.loads, shoptalk("ask", "--batch", "--db", dealer_db, stdin="\n".join(lines)).stdout.splitlines())
    assert [reply["status"] for reply in replies] == ["gave_up", "gave_up", "clarify"]
    assert "52" in shoptalk("ask", "t7", "--thread", "t1", "--db", dealer_db).stdout


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["ask", "hi", "--db", "{tmp}/missing.db"], "shoptalk ingest"),
        (["ask", "hi", "--db", "{tmp}/notes.txt"], "Check --db"),
        (["ask", "hi", "--db", "mysql://localhost/x"], "postgresql://"),
        (["ask", "hi", "--db", "{db}", "--config", "{tmp}/notes.txt"], "not valid TOML"),
        (["trace", "r-0", "--db", "{db}"], "No reply has the id"),
    ],
)
def test_a_mistake_gives_one_line_with_the_fix(dealer_db, tmp_path, arguments, fix):
    (tmp_path / "notes.txt").write_text("These are only some notes.\n" * 10)
    result = shoptalk(*(argument.format(tmp=tmp_path, db=dealer_db) for argument in arguments))
    [line] = result.stderr.splitlines()
    assert (result.returncode, fix in line) == (1, True)
