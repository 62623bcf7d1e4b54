"""The `shoptalk` command."""

import importlib
import logging
import pkgutil
import sys

import typer

from bot.cli import commands
from engine.errors import SetupError

app = typer.Typer(
    help="Answers repair technicians from the documents that they may read.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


@app.callback()
def _log_to_standard_error() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(message)s")
    for package in ("bot", "engine"):
        logging.getLogger(package).setLevel(logging.INFO)


def main() -> None:
    try:
        app()
    except SetupError as error:
        print(f"shoptalk: {error}", file=sys.stderr)
        sys.exit(1)
