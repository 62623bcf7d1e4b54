"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = "shoptalk.db"

Db = Annotated[str, typer.Option("--db", envvar="SHOPTALK_DB", help="A SQLite file, or a database URL.")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", envvar="SHOPTALK_CONFIG", help="The settings file, shoptalk.toml.")
]
ModelName = Annotated[
    str | None, typer.Option("--model", envvar="SHOPTALK_MODEL", help="A language model, such as openai-chat:NAME.")
]
