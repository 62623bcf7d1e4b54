"""Replies and traces, drawn for a terminal."""

import json
import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from engine.answer.findings import Step
from engine.answer.lines import Line, item
from engine.answer.reply import Reply

_STYLES = {"headline": "bold", "warning": "bold yellow", "source": "dim", "note": "italic"}
_PREFIXES = {"quote": "│ ", "warning": "⚠ ", "item": "• ", "code": "    ", "source": "Source: "}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_lines(lines: Iterable[Line]) -> None:
    Console().print(Text("\n").join(map(_line, lines)), soft_wrap=True)


def print_reply(reply: Reply, *, in_thread: bool = False) -> None:
    print_lines([*reply.lines, *map(item, reply.options)])
    if offered := _offers(reply):
        Console().print(Text("\n").join([Text(), *offered, Text()]), soft_wrap=True)
    ways = ['"next"'] * bool(reply.rest) + ['"show the whole section"'] * bool(reply.whole and not reply.opened)
    ways += [f'"show {picture.name}"' for picture in reply.can_show if picture.name[0] != "“"][:2]
    if ways := ways + ['"open 1"'] * bool(offered):
        opening = "To read on, ask" if in_thread else "With --thread NAME, you can go on to ask"
        Console().print(_text(f"{opening} {' or '.join(ways)}.", "dim"), soft_wrap=True)
    Console().print(_text(f"shoptalk trace {reply.id}", "dim"))


def print_trace(reply: Reply) -> None:
    tree = Tree(_text(f"{reply.id}: {reply.status}, by {reply.route or 'no route'}", "bold"))
    tree.add(_text(f"Asked: {reply.message}"))
    if reply.question not in ("", reply.message):
        tree.add(_text(f"Understood as: {reply.question}"))
    for number in range(1, len(reply.steps) + 1):
        tree.add(_step(reply.steps[:number]))
    for remark in filter(None, [*reply.remarks, reply.stop_reason]):
        tree.add(_text(remark, "yellow"))
    if reply.model_calls:
        tree.add(_text(f"In all: {reply.model_calls} model calls, {reply.tokens:,} tokens"))
    tree.add(_text("Reply", "bold")).add(Text("\n").join(map(_line, reply.lines)))
    if offered := _offers(reply):
        tree.add(Text("\n").join(offered))
    Console().print(tree)


def _offers(reply: Reply) -> list[Text]:
    """Numbered as "open 2" counts them."""
    lines = []
    if reply.others:
        lines.append(_text("Other passages" if reply.status == "answered" else "Nearest passages", "bold"))
    for number, other in enumerate(reply.others, 1):
        lines += [_text(f"{number}. {other.place}"), _text(f"   │ {other.glimpse}", "dim")]
    if reply.named:
        lines.append(_text("Documents named here", "bold"))
    numbered = enumerate(reply.named, len(reply.others) + 1)
    return [*lines, *(_text(f"{number}. {named.title} ({named.source})") for number, named in numbered)]


def _step(so_far: tuple[Step, ...]) -> Tree:
    step = so_far[-1]
    call = f"{len(so_far)}. {step.tool} {json.dumps(step.args, ensure_ascii=False)}"
    branch = Tree(_text(call, "bold" if step.ok else "bold red"))
    if step.reason:
        branch.add(_text(f"Why: {step.reason}"))
    branch.add(_text(f"{'Result' if step.ok else 'Failed'}: {step.result}"))
    if step.skill:
        branch.add(_text(f"Skill: {step.skill}"))
    if step.guard:
        branch.add(_text(f"Guard: {step.guard}", "yellow"))
    cost = f"{step.seconds * 1000:.0f} ms ({sum(s.seconds for s in so_far) * 1000:.0f} so far)"
    if tokens := sum(s.tokens for s in so_far):
        cost += f", {step.tokens:,} tokens ({tokens:,} so far)"
    branch.add(_text(cost, "dim"))
    return branch


def _line(line: Line) -> Text:
    link = f" <{line.url}>" if line.url else ""
    return _text(f"{_PREFIXES.get(line.style, '')}{line.text}{link}", _STYLES.get(line.style, ""))


def _text(text: str, style: str = "") -> Text:
    """Documents and questions may hold markup or escape codes; neither may act."""
    return Text(_CONTROL.sub("", text), style=style)
