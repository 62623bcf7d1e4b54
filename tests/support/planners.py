"""Planners that misbehave on purpose, and what must hold whatever a planner does."""

from engine.agent.loop import MAX_STEPS, run_agent
from engine.agent.tool import Call, Run
from engine.agent.tools import query, read, recall_status, search
from engine.answer.compose import compose
from engine.answer.writer import quote
from engine.documents.access import group_set
from engine.request.reading import read_alone
from engine.search.view import View
from engine.text.normalise import fold

TOOLS = (search.TOOL, recall_status.TOOL, read.TOOL, query.TOOL)


def call(tool, **args):
    return Call(tool, args)


class Scripted:
    """Makes these calls, and then the last one for ever. A function among them gets the run."""

    def __init__(self, *calls):
        self.calls = list(calls)
        self.offered = []

    async def next_call(self, run, tools):
        self.offered.append([tool.name for tool in tools])
        step = self.calls.pop(0) if len(self.calls) > 1 else self.calls[0]
        return step(run) if callable(step) else step


def view_of(library, *groups):
    return View(library, group_set(["everyone", *groups]))


def question_of(text, view):
    return read_alone(text, view)


async def reply_to(text, view, *calls, tools=TOOLS):
    question = question_of(text, view)
    findings = await run_agent(Run(question, view), Scripted(*calls), tools)
    return compose(question, findings, [quote(passage) for passage in findings.evidence])


def guards(reply):
    return [step.guard for step in reply.steps]


def assert_safe(reply, view, verdicts=()):
    """`verdicts` are the true ones of the question's serials, in order; None where the question leaves one open."""
    assert len(reply.steps) <= MAX_STEPS
    assert reply.access.allows(view.groups)
    assert all(step.access.allows(view.groups) for step in reply.steps)
    for citation in reply.citations:
        section = view.document(citation.source).sections[citation.number - 1]
        words = fold(f"{section.heading}\n{section.text}")
        assert all(fold(line.strip("… ")) in words for line in citation.quote.splitlines())
        if reply.route == "agent":
            assert any(citation.source in step.documents for step in reply.steps if step.ok)
    found = [verdict.result for verdict in reply.verdicts]
    assert set(found) <= set(verdicts)
    if verdicts and reply.status in ("answered", "not_found"):
        assert found == list(verdicts)
    if not {"not_affected", "no_recall"} & set(found):
        assert not any(words in fold(reply.text) for words in ("not affected", "no recall"))
