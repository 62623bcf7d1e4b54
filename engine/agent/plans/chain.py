"""The rule planner's steps for a chain: find the part in the product's documents, then look up each record."""

import re

from engine.agent.finish import FINISH
from engine.agent.tool import Call, Run
from engine.tables.chains import Chain, LookUp, Part, find_chain
from engine.text.identifiers import identifier_pattern
from engine.text.normalise import normalise


def next_call(run: Run) -> Call:
    chain = find_chain(run.question, run.view) or Chain(())
    calls = [call for part in chain.parts for call in _finding(part, run, first=part is chain.parts[0])]
    calls += (_query(look_up, run.question.text) for look_up in chain.look_ups)
    made = [(exchange.call.tool, exchange.call.args) for exchange in run.history]
    labels = [label for part in chain.parts if (label := _label(part, run))]
    done = Call(FINISH, {"evidence": labels}, "Every record in the chain has been looked up.")
    return next((call for call in calls if (call.tool, call.args) not in made), done)


def _finding(part: Part, run: Run, first: bool) -> list[Call]:
    if _label(part, run):
        return []
    reason = f"Find the part that {part.product} takes."
    search = Call("search", {"query": part.words, "product": part.product}, reason)
    read = Call("read", {"document": part.document.id, "section": part.section.number}, reason)
    return [search, read] if first else [read]


def _label(part: Part, run: Run) -> str | None:
    """The passage of this run that names the part."""
    pattern = identifier_pattern(part.name)
    passages = (passage for exchange in run.history for passage in exchange.observation.evidence)
    own = (passage for passage in passages if passage.document.id == part.document.id)
    return next((passage.label for passage in own if pattern.search(normalise(passage.quote))), None)


def _query(look_up: LookUp, asked: str) -> Call:
    # A call may hold only what was typed or shown, so AB-1234 goes as 1234 where that is all that was typed.
    digits = re.sub(r"^\D+", "", look_up.value)
    is_short = digits in re.findall(r"\d+", asked) and not identifier_pattern(look_up.value).search(asked)
    value = digits if is_short and look_up.key.numbered(digits) == [look_up.value] else look_up.value
    arguments: dict[str, object] = {
        "table": look_up.sheet.name,
        "where": [{"column": look_up.key.header, "value": value}],
    }
    if look_up.asked:
        arguments["column"] = look_up.asked.header
    return Call("query", arguments, f"Look up {look_up.value} by {look_up.key.label}.")
