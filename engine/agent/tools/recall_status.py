"""The `recall_status` tool. It reads the part and every other detail from the question, and takes none on trust."""

from collections.abc import Sequence

from pydantic import Field

from engine.agent.tool import Arguments, Observation, Run, ToolError, tool
from engine.answer.findings import Fact
from engine.answer.lines import headline, plain
from engine.recalls.caveats import caveats_for
from engine.recalls.check import check
from engine.recalls.judgement import Unit
from engine.recalls.matching import Subject
from engine.recalls.question import MOST_SERIALS, Asked, read_question
from engine.recalls.serials import compact
from engine.recalls.subjects import Missing
from engine.recalls.wording import facts_for, overview
from engine.text.identifiers import identifier_key, identifier_pattern
from engine.text.normalise import normalise


class RecallStatus(Arguments):
    part: str = Field(default="", max_length=500, description="The part's number or the model, if known.")
    serials: list[str] = Field(default=[], description="The serials in the question.")


@tool("recall_status", RecallStatus, "Checking the recall notices", free_text=("part", "serials"), essential=True)
def recall_status(run: Run, arguments: RecallStatus) -> Observation:
    """Check serial numbers against the recall notices."""
    if (count := len(run.question.serials)) > MOST_SERIALS:
        refusal = headline(f"Nothing was checked: that is {count} serials, and I check up to {MOST_SERIALS} at once.")
        return Observation(facts=(Fact((refusal, plain("Send them in smaller lists."))),))
    asked = _chosen(read_question(run.question, run.view), arguments.serials)
    units = [Unit(_subject(one, arguments.part), one.serial, one.field, one.details) for one in asked]
    if not units[0].serial:
        return Observation(facts=tuple(overview(units[0].subject, run.view)))
    checks = [check(unit, run.view) for unit in units]
    caveats, consulted = caveats_for(checks, run.view)
    consulted += [d for c in checks for f in c.judgement.findings if (d := run.view.document(f.notice.document))]
    return Observation(
        facts=tuple(facts_for(checks, run.view)),
        caveats=tuple(caveats),
        verdicts=tuple(one.verdict for one in checks),
        consulted=tuple({document.id: document for document in consulted}.values()),
        data=checks,
    )


def _chosen(asked: Sequence[Asked], serials: Sequence[str]) -> list[Asked]:
    wanted, known = set(map(compact, serials)), {compact(one.serial) for one in asked if one.serial}
    if wanted - known:
        valid = ", ".join(one.serial for one in asked[:10])
        advice = f"Pass: {valid}." if valid else 'It has none: finish with clarify="serial".'
        raise ToolError(f"Only serials in the question can be checked. {advice}", guard="wrong_serial")
    return [one for one in asked if not wanted or compact(one.serial) in wanted]


def _subject(asked: Asked, part: str) -> Subject:
    subject = asked.subject
    if isinstance(subject, Missing):
        raise ToolError(
            f'The question does not settle the {subject.detail}. Finish with clarify="{subject.detail}".',
            guard="wrong_part",
        )
    if not subject.name and not asked.serial:
        raise ToolError('No document knows what this is about. Finish with clarify="serial".', guard="wrong_part")
    if not identifier_key(part) or not subject.name or identifier_pattern(subject.name).search(normalise(part)):
        return subject
    raise ToolError(f'The question is about {subject}. Pass part="{subject.name}".', guard="wrong_part")


TOOL = recall_status
