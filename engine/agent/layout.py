"""Fits the claims and whole passages that a planner chose into one reply. What is left over comes with "next"."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.answer.checks import claim_faults
from engine.answer.compose import source_lines
from engine.answer.findings import Evidence
from engine.answer.lines import as_markdown
from engine.answer.procedure import preparation_for
from engine.answer.reply import MOST_SECTIONS, ROOM
from engine.answer.writer import quote

_MOST_LINES = 120
_MOST_WARNINGS = 3
_SHORTEST_STEP = 10


def laid_out(
    claimed: Sequence[Evidence], chosen: Sequence[Evidence]
) -> tuple[tuple[Evidence, ...], tuple[Evidence, ...]]:
    """What is shown, and the rest."""
    whole = _headed(list({(e.label, e.quote): e for e in map(_with_all_steps, chosen)}.values()))
    # A claim whose quote is shown anyway stands above that passage.
    apart = [c for c in _merged(claimed) if not any(_is_within(c, passage) for passage in whole)]
    whole = [_with_claims(passage, [c for c in claimed if _is_within(c, passage)]) for passage in whole]
    labels = {passage.label for passage in whole}
    before = [p for p in preparation_for(whole[0]) if p.label not in labels] if whole else []
    shown: list[Evidence] = []
    rest: list[Evidence] = []
    # The first claim is the direct answer.
    is_whole_first = bool(claimed) and any(_is_within(claimed[0], passage) for passage in whole)
    for passage in _with_warnings([*before, *whole, *apart] if is_whole_first else [*apart, *before, *whole]):
        lines = passage.quote.split("\n")
        count = 0 if rest else min(len(lines), _MOST_LINES)
        while count > (not shown) and not _fits([*shown, replace(passage, quote="\n".join(lines[:count]))]):
            count -= 1
        if count:
            cut = replace(passage, quote="\n".join(lines[:count]), claim="")
            shown.append(passage if count == len(lines) else cut)
        if count < len(lines):
            rest.append(replace(passage, quote="\n".join(lines[count:]), claim="", lead=""))
    return tuple(shown), tuple(rest)


def _fits(passages: Sequence[Evidence]) -> bool:
    sections = {passage.label: passage for passage in passages}.values()
    lines = [line for passage in passages for line in quote(passage).lines]
    lines += [line for passage in sections for line in source_lines([passage])]
    return len(sections) <= MOST_SECTIONS and len(as_markdown(lines)) <= ROOM


def _is_within(claimed: Evidence, passage: Evidence) -> bool:
    return claimed.label == passage.label and all(line in passage.quote for line in claimed.quote.splitlines())


def _with_claims(passage: Evidence, claimed: Sequence[Evidence]) -> Evidence:
    worded = replace(passage, claim=" ".join(filter(None, (each.claim for each in claimed))))
    return worded if worded.claim and not claim_faults(worded) else passage


def _with_all_steps(passage: Evidence) -> Evidence:
    """The planner may have seen only a part of a long section. Steps that it chose still go out from first to last."""
    blocks = [block for block in passage.section.blocks if block.kind != "navigation"]
    lines = [line for line in passage.quote.splitlines() if len(line) > _SHORTEST_STEP]
    held = [n for n, block in enumerate(blocks) if any(line in block.text for line in lines)]
    is_cut = any(blocks[n].kind in ("steps", "list") and blocks[n].text not in passage.quote for n in held)
    is_cut |= passage.quote.endswith("…") and any(blocks[n].kind == "steps" for n in held)
    if not is_cut:
        return replace(passage, quote=passage.quote.removesuffix("\n…"))
    return replace(passage, quote="\n".join(block.full_text for block in blocks[held[0] :]))


def _headed(passages: Sequence[Evidence]) -> list[Evidence]:
    """The stages of a job are told apart by their headings."""
    if len({passage.label for passage in passages}) == 1:
        return list(passages)
    return [
        p if p.quote.startswith(p.section.heading) else replace(p, quote=f"{p.section.heading}\n{p.quote}")
        for p in passages
    ]


def _merged(claimed: Iterable[Evidence]) -> list[Evidence]:
    """Claims on the same words stand together above them."""
    same: dict[tuple[str, str], list[Evidence]] = {}
    for passage in claimed:
        same.setdefault((passage.label, passage.quote), []).append(passage)
    joined = ((own, _with_claims(replace(own[0], claim=""), own)) for own in same.values())
    return [one if one.claim else own[0] for own, one in joined]


def _with_warnings(passages: Sequence[Evidence]) -> Iterator[Evidence]:
    """Steps never go without the warnings that stand above them in their section."""
    said = "\n".join(passage.quote for passage in passages)
    for passage in passages:
        blocks = passage.section.blocks
        lines = [line for line in passage.quote.splitlines() if len(line) > _SHORTEST_STEP]
        steps = [n for n, block in enumerate(blocks) if block.kind == "steps"]
        first = next((n for n in steps if any(line in blocks[n].text for line in lines)), 0)
        since = max((n for n in steps if n < first), default=0)
        above = [block for block in blocks[since:first] if block.kind == "warning" and block.text not in said]
        if warnings := "\n".join(block.text for block in above[-_MOST_WARNINGS:]):
            said += warnings
            yield replace(passage, quote=warnings, claim="", lead="")
        yield passage
