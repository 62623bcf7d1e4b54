"""How a run becomes findings: only what its tools showed can be cited or offered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.agent.finish import Finish
from engine.agent.serials import check_ending, in_order_asked, unchecked
from engine.agent.tool import Observation, Run, ToolError
from engine.answer.findings import Evidence, Fact, Findings
from engine.answer.lines import headline, plain
from engine.answer.stock import NOT_FOUND, WHICH_PRODUCT, documents_behind
from engine.text.identifiers import identifier_key, identifiers
from engine.text.normalise import normalise

_MOST_SECTIONS = 5
_MOST_CHARACTERS = 2600
_SOURCE_LINE = 130


def finish(run: Run, arguments: Finish) -> tuple[Findings, list[str]]:
    """The findings, and the labels that were dropped."""
    check_ending(run, arguments)
    established = _established(run)
    if arguments.clarify:
        return _clarify(run, arguments, established), []
    if unchecked(run):
        # There are too many, and the check said so.
        return replace(established, status="clarify"), []
    shown = _shown(run)
    labels = list(dict.fromkeys(label.strip("[] ").casefold() for label in arguments.evidence))
    dropped = [label for label in arguments.evidence if label.strip("[] ").casefold() not in shown]
    stated = {e.label.casefold() for fact in (*established.facts, *established.caveats) for e in fact.evidence}
    chosen = [passage for label in labels if label not in stated for passage in shown.get(label, [])]
    chosen = _with_warnings(chosen, [p for label, passages in shown.items() if label not in stated for p in passages])
    if not chosen and not established.facts:
        return replace(established, status="not_found", facts=(NOT_FOUND,)), dropped
    return replace(established, evidence=_fitting(chosen, established)), dropped


def give_up(run: Run, reason: str) -> Findings:
    """Hands the question to a person. A warning that code established still stands; an all-clear does not."""
    handed = Fact((plain("I could not work this out, so it is one for a supervisor."),))
    established = _established(run)
    if any(verdict.result == "affected" for verdict in established.verdicts):
        return replace(established, status="gave_up", caveats=(*established.caveats, handed), stop_reason=reason)
    return Findings("gave_up", "agent", facts=(handed,), stop_reason=reason)


def _established(run: Run) -> Findings:
    # Whatever order the planner took, the gravest verdict opens the reply.
    results = sorted(run.results, key=_gravity)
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
    for exchange in run.history:
        for passage in exchange.observation.citable:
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
        kept |= {id(each): each for each in (*(w for w in own if w.section.number < passage.section.number), passage)}
    return list(kept.values())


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
        fits = len(sections | {passage.label}) <= _MOST_SECTIONS and used + size <= _MOST_CHARACTERS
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
    parts = _parts(run, arguments.options)
    behind = (*asking.consulted, *(passage.document for _, passage in parts))
    facts = (*asking.facts, _ask("Which part is this about?"))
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
