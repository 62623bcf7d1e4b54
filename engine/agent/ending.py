"""How a run becomes findings: only what its tools showed can be cited or offered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.agent.finish import Finish
from engine.agent.layout import laid_out
from engine.agent.quotes import located
from engine.agent.serials import check_ending, in_order_asked, unchecked
from engine.agent.tool import Observation, Run, ToolError
from engine.answer.checks import claim_faults, evidence_text, may_be_worded
from engine.answer.claims import verdict_faults
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline, plain
from engine.answer.literals import unsupported
from engine.answer.reply import MOST_SECTIONS
from engine.answer.stock import NOT_FOUND, WHICH_PRODUCT, documents_behind
from engine.answer.surroundings import clipped
from engine.text.identifiers import identifier_key, identifiers
from engine.text.normalise import normalise, words

UNSUPPORTED = "unsupported_claim"

_NAMING = 70
_MOST_CHARACTERS = 2600
_SOURCE_LINE = 130


def finish(run: Run, arguments: Finish) -> tuple[Findings, list[str]]:
    """The findings, and why anything was dropped from them."""
    check_ending(run, arguments)
    established = _established(run)
    if arguments.accept and not established.facts:
        if run.offer is None:
            raise ToolError("There is no reply by code to accept.", guard="bad_arguments")
        run.is_accepted = True
        return run.offer, []
    if arguments.clarify:
        return _clarify(run, arguments, established), []
    if unchecked(run):
        # There are too many, and the check said so.
        return replace(established, status="clarify"), []
    shown = _shown(run)
    labels = list(dict.fromkeys(map(_label, arguments.evidence)))
    dropped = [f"No tool showed {label}." for label in arguments.evidence if _label(label) not in shown]
    # Whatever they ask of a recalled unit, no free words may sound as if it could be used.
    is_recalled = bool(run.question.check and run.question.check.affected)
    claimed, refusals = _claimed(run, arguments, is_worded=may_be_worded(established) and not is_recalled)
    # A planner is told once what is wrong. After that, and on the last step, what is sound goes out without it.
    if refusals and run.steps_left > 1 and not any(exchange.guard == UNSUPPORTED for exchange in run.history):
        raise ToolError(" ".join([*refusals, "Mend that, and finish again."]), guard=UNSUPPORTED)
    stated = {e.label.casefold() for fact in (*established.facts, *established.caveats) for e in fact.evidence}
    chosen = [passage for label in labels if label not in stated for passage in shown.get(label, [])]
    chosen = _with_warnings(chosen, [p for label, passages in shown.items() if label not in stated for p in passages])
    claimed = [passage for passage in claimed if passage.label.casefold() not in stated]
    if not chosen and not claimed and not established.facts:
        return replace(established, status="not_found", facts=(NOT_FOUND,)), dropped + refusals
    if established.facts or run.question.intent == "recall":
        evidence, rest = _fitting([*claimed, *chosen], established), tuple[Evidence, ...]()
    else:
        evidence, rest = laid_out(claimed, chosen)
    return replace(
        established,
        evidence=evidence,
        rest=rest,
        # With its answer refused, a quote is only the closest passage.
        sure=bool(established.facts) or not refusals or any(passage.claim for passage in claimed[:1]),
        missing=arguments.missing.strip() if may_be_worded(established) and not _gap_faults(run, arguments) else "",
        seen=tuple(d for each in (run.given, *(e.observation for e in run.history)) for d in each.documents),
    ), dropped + refusals


def quoted(run: Run, label: str, words: str) -> Evidence:
    """The sentences of a passage shown in this run that hold these words."""
    if not (shown := _shown(run).get(_label(label))):
        raise ToolError(f"No passage has the label {label}.", guard=UNSUPPORTED)
    if not (found := located(words, shown)):
        raise ToolError(f"The quote is not in {label} word for word.", guard=UNSUPPORTED)
    if found.document.quoted_whole:
        found = replace(found, quote=found.section.text)
    return replace(found, products=run.view.products.of(found.document))


def _label(label: str) -> str:
    return label.strip("[] ").casefold()


def _claimed(run: Run, arguments: Finish, *, is_worded: bool) -> tuple[list[Evidence], list[str]]:
    """The quotes that were found, each with its claim if that passed, and the refusals."""
    found, refusals = [], _gap_faults(run, arguments)
    notices = {notice.document for notice in run.view.notices}
    for number, claim in enumerate(arguments.claims, 1):
        text = " ".join(claim.text.replace("**", "").split())
        try:
            passage = replace(quoted(run, claim.source, claim.quote), claim=text)
        except ToolError as error:
            faults = [str(error)]
        else:
            # Free words on a recall notice could be taken for a verdict. A supervisor's answer is not reworded.
            is_shown = (
                bool(text) and is_worded and not (passage.document.id in notices or passage.document.quoted_whole)
            )
            faults = claim_faults(passage) if is_shown else []
            found.append(passage if is_shown and not faults else replace(passage, claim=""))
        refusals += [f"Claim {number}, “{clipped(text, _NAMING)}”, is refused. {' '.join(faults)}"] if faults else []
    return found, refusals


def _gap_faults(run: Run, arguments: Finish) -> list[str]:
    """What is missing has no quote, so it may hold no figure but the asker's own."""
    gap = normalise(arguments.missing)
    strange = unsupported(gap, normalise(f"{run.question.text}\n{run.typed}"), "")
    return ["In missing, only name the thing, with no figure."] if strange or any(verdict_faults(gap, "")) else []


def give_up(run: Run, reason: str) -> Findings:
    """Hands the question to a person. A warning that code established still stands; an all-clear does not."""
    handed = Fact((plain("I could not work this out, so it is one for a supervisor."),))
    established = _established(run)
    if any(verdict.result == "affected" for verdict in established.verdicts):
        return replace(established, status="gave_up", caveats=(*established.caveats, handed), stop_reason=reason)
    return Findings("gave_up", "agent", facts=(handed,), stop_reason=reason)


def _established(run: Run) -> Findings:
    # Whatever order the planner took, the gravest verdict opens the reply.
    results = sorted((exchange.observation for exchange in run.history if exchange.ok), key=_gravity)
    if run.question.intent == "chain":
        # The cell that was asked for comes before the records that led to it.
        results.sort(key=lambda result: all(fact.lines[0].style != "headline" for fact in result.facts))
    return Findings(
        "answered",
        "agent",
        facts=_once(fact for result in results for fact in result.facts),
        caveats=_once(fact for result in results for fact in result.caveats),
        verdicts=in_order_asked(run),
        value=next((result.value for result in reversed(run.results) if result.value is not None), None),
        consulted=tuple(document for result in results for document in result.consulted),
    )


def _gravity(result: Observation) -> tuple[bool, ...]:
    found = {verdict.result for verdict in result.verdicts}
    return "affected" not in found, "unknown" not in found, not found


def _once(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    return tuple({(fact.lines, *(passage.label for passage in fact.evidence)): fact for fact in facts}.values())


def _shown(run: Run) -> dict[str, list[Evidence]]:
    """Each label's passages, without those that a longer one holds."""
    shown: dict[str, list[Evidence]] = {}
    for result in run.results:
        for passage in result.citable:
            kept = shown.setdefault(passage.label.casefold(), [])
            if not any(passage.quote in other.quote for other in kept):
                kept[:] = [*(other for other in kept if other.quote not in passage.quote), passage]
    return shown


def _with_warnings(chosen: Sequence[Evidence], shown: Sequence[Evidence]) -> list[Evidence]:
    """Steps come after the warnings that the run saw above them in their document, whatever the planner chose."""
    warnings = [passage for passage in shown if _holds(passage, "warning")]
    kept: dict[int, Evidence] = {}
    for passage in chosen:
        own = [w for w in warnings if w.document is passage.document] if _holds(passage, "steps") else []
        kept |= {id(each): each for each in (*(w for w in own if _leads_up_to(w, passage)), passage)}
    return list(kept.values())


def _leads_up_to(warning: Evidence, steps: Evidence) -> bool:
    """In a long manual, a warning that stands before other steps, or in another chapter, is for another job."""
    between = steps.document.sections[warning.section.number - 1 : steps.section.number - 1]
    chapter = steps.section.path[:-1]
    is_near = bool(between) and warning.section.path[: len(chapter)] == chapter
    return is_near and not any(section.has("steps") for section in between)


def _holds(passage: Evidence, kind: str) -> bool:
    blocks = (block for block in passage.section.blocks if block.kind == kind)
    return any(line in passage.quote for block in blocks for line in block.text.splitlines() if line)


def _fitting(chosen: Sequence[Evidence], established: Findings) -> tuple[Evidence, ...]:
    """The passages, best first, that a reply has room for."""
    facts = (*established.facts, *established.caveats)
    sections = {passage.label for fact in facts for passage in fact.evidence}
    used = sum(len(line.text) for fact in facts for line in fact.lines) + _SOURCE_LINE * len(sections)
    kept: list[Evidence] = []
    for passage in chosen:
        size = len(passage.lead) + len(passage.quote) + _SOURCE_LINE
        fits = len(sections | {passage.label}) <= MOST_SECTIONS and used + size <= _MOST_CHARACTERS
        if fits or not (kept or facts):
            kept.append(passage)
            sections.add(passage.label)
            used += size
    return tuple(kept)


def _clarify(run: Run, arguments: Finish, established: Findings) -> Findings:
    asking = replace(established, status="clarify")
    if arguments.clarify == "serial":
        return replace(asking, facts=(*asking.facts, _ask("What is the serial number?")), awaits="serial")
    if arguments.clarify == "product":
        products = _products(run, arguments.options)
        behind = (*asking.consulted, *documents_behind(products, run.view))
        facts = (*asking.facts, WHICH_PRODUCT)
        return replace(asking, facts=facts, awaits="product", options=products, consulted=behind)
    parts = (_choices if arguments.clarify == "which" else _parts)(run, arguments.options)
    behind = (*asking.consulted, *(passage.document for _, passage in parts))
    facts = (
        *asking.facts,
        _ask("Which one do you mean?" if arguments.clarify == "which" else "Which part is this about?"),
    )
    return replace(asking, facts=facts, awaits="detail", options=tuple(name for name, _ in parts), consulted=behind)


def _ask(question: str) -> Fact:
    return Fact((headline(question),))


def _products(run: Run, options: Sequence[str]) -> tuple[str, ...]:
    known = run.view.products
    if unknown := [option for option in options if not known.named_in(normalise(option))]:
        choices = ", ".join(known.names) or "none"
        raise ToolError(f"No product is called {unknown[0]!r}. The products are: {choices}.", guard="unseen_choice")
    return tuple(dict.fromkeys(known.named_in(normalise(option))[0] for option in options)) or known.names


def _parts(run: Run, options: Sequence[str]) -> list[tuple[str, Evidence]]:
    seen = {
        identifier_key(name): (name, passage)
        for passages in _shown(run).values()
        for passage in passages
        for name in identifiers(passage.quote)
    }
    if unseen := [option for option in options if identifier_key(option) not in seen]:
        raise ToolError(f"No result of this run names the part {unseen[0]!r}.", guard="unseen_choice")
    return [seen[key] for key in dict.fromkeys(map(identifier_key, options))]


def _choices(run: Run, options: Sequence[str]) -> list[tuple[str, Evidence]]:
    shown = [(f" {' '.join(words(evidence_text(p)))} ", p) for passages in _shown(run).values() for p in passages]
    found = []
    for option in dict.fromkeys(options):
        holder = next((passage for text, passage in shown if f" {' '.join(words(option))} " in text), None)
        if holder is None or len(option) > _NAMING:
            raise ToolError(f"No passage names {option!r} in just these few words.", guard="unseen_choice")
        found.append((option, holder))
    if len(found) < 2:
        raise ToolError("Give at least two options.", guard="unseen_choice")
    return found
