"""Scores a set stage by stage, so that a loss can be traced to reading, retrieval or the reply."""

import statistics
from collections import Counter

from bot.evaluation.checks import faults
from engine.answer.lines import quoted
from engine.answer.reply import Reply
from engine.documents.access import EVERYONE, group_set
from tests.evals.examples import NOT_SEARCH, example, is_in_place, ranked, says_any
from tests.evals.sets import conversation

_TOPS = (1, 3, 8)
HEADER = f"{'set':14}  read top 1 top 3 top 8   passed  shown  sure, right  refused  wrong  median"


class Score:
    def __init__(self, name):
        self.name, self.counts, self.lengths, self.failures = name, Counter(), [], []

    def add(self, other):
        self.counts += other.counts
        self.lengths += other.lengths

    def __str__(self):
        counts = self.counts
        stages = (counts[stage] / max(counts["searched"], 1) for stage in ("read", *_TOPS))
        return (
            f"{self.name:14}{''.join(f'{share:6.0%}' for share in stages)}"
            f"{counts['passed']:5}/{counts['cases']:<4}{counts['passed'] / counts['cases']:4.0%}"
            f"{counts['shown'] / counts['cases']:5.0%}"
            f"{counts['sure and right']:5}/{counts['sure']:<3} of {counts['answered']:<4}"
            f"{counts['refused']:3}/{counts['unanswerable']:<3}{counts['wrong']:5}{statistics.median(self.lengths):7.0f}"
        )


async def score_set(question_set, talk):
    score = Score(question_set.name)
    for case in question_set.cases:
        view = await talk.assistant.view_cache.view(group_set([EVERYONE, *case.groups]))
        passed, shown, wrong = True, True, False
        async for turn, question, reply in conversation(talk, case):
            missed = faults(case.kind, turn, reply, (*view.documents, *view.superseded))
            answered = reply.status == "answered"
            sure = answered and reply.sure
            score.counts.update({"answered": answered, "sure": sure, "sure and right": sure and not missed})
            score.lengths.append(len(reply.text))
            stages = _stages(case, turn, question, view)
            score.counts.update(stages)
            if missed:
                passed, wrong = False, wrong or answered
                shown &= any(not faults("", turn, _as_answer(other), view.documents) for other in reply.others)
                score.failures.append((case, turn, reply, missed, stages))
        refusable = case.kind == "unanswerable"
        score.counts.update(
            cases=1, passed=passed, shown=shown, wrong=wrong, unanswerable=refusable, refused=refusable and passed
        )
    return score


def _as_answer(other):
    return Reply(id="", status="answered", lines=tuple(quoted(other.quote)), citations=(other,))


def _stages(case, turn, question, view):
    """Read: the expected file gave the expected words. Top 3: one of the best three sections would pass."""
    if case.kind in NOT_SEARCH or turn.status != ["answered"]:
        return {}
    sections = (s for d in view.documents for s in d.sections if is_in_place(turn, d, s))
    text = "\n".join(f"{section.heading}\n{section.text}" for section in sections)
    ranking = ranked(question, view)
    passing = example("", case.id, turn, ranking).closest
    best = {}
    for match in ranking.matches:
        best.setdefault(id(match.piece.section), []).append(id(match.piece) in passing)
    found = [any(own) for own in best.values()]
    is_read = bool(text) and all(says_any(text, choices) for choices in turn.says)
    return {"searched": 1, "read": is_read, **{top: any(found[:top]) for top in _TOPS}}
