"""The pieces of Block Kit that the desk's messages and forms share."""

from collections.abc import Sequence

from bot.slack.api import Json
from bot.slack.blocks import mrkdwn, plain_text
from engine.answer.lines import Line, quoted


def section(markup: str) -> Json:
    return {"type": "section", "text": mrkdwn(markup)}


def context(markup: str) -> Json:
    return {"type": "context", "elements": [mrkdwn(markup)]}


def excerpt(text: str, length: int = 500, rows: int = 6) -> list[Line]:
    kept = "\n".join(text[:length].splitlines()[:rows])
    return quoted(kept + "…" if len(kept) < len(text.rstrip()) else kept)


def option(label: str, value: str, description: str = "") -> Json:
    made = {"text": plain_text(label, 75), "value": value}
    return made | {"description": plain_text(description, 75)} if description else made


def field(name: str, label: str, element: Json, hint: str = "", *, optional: bool = False) -> Json:
    made = {"type": "input", "block_id": name, "label": plain_text(label), "optional": optional}
    return made | {"element": element | {"action_id": name}} | ({"hint": plain_text(hint, 2000)} if hint else {})


def text_box(longest: int, initial: str = "", *, multiline: bool = True) -> Json:
    made = {"type": "plain_text_input", "multiline": multiline, "max_length": longest}
    return made | {"initial_value": initial[:longest]} if initial else made


def choose_many(options: Sequence[Json], chosen: Sequence[Json]) -> Json:
    """Checkboxes are quicker on a phone, but Slack allows only ten, and a hundred in a menu."""
    shown = [*chosen, *(each for each in options if each not in chosen)][:100] if len(options) > 100 else list(options)
    made = {"type": "checkboxes" if len(shown) <= 10 else "multi_static_select", "options": shown}
    return made | {"initial_options": list(chosen)[:100]} if chosen else made
