"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import SetupError

DEFAULT_DB = "shoptalk.db"

Db = Annotated[str, typer.Option("--db", envvar="SHOPTALK_DB", help="A SQLite file, or a database URL.")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="SHOPTALK_CONFIG", help="The settings file, shoptalk.toml.")
]
ModelName = Annotated[
    str | None, typer.Option("--model", envvar="SHOPTALK_MODEL", help="A language model, such as openai-chat:NAME.")
]


def member_id(text: str) -> str:
    if not re.fullmatch(r"[UW][A-Z0-9]{6,}", id_ := text.strip()):
        raise SetupError(f"{text!r} is not a member id, such as U0789GHI. In Slack: their profile, Copy member ID.")
    return id_
