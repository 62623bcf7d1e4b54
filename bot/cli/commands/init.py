from pathlib import Path
from typing import Annotated

import typer


def command(folder: Annotated[Path, typer.Argument(help="The folder of documents.")]) -> None:
    """Write a commented corpus.toml with the products that are found in the folder. It never replaces one."""
    from engine.ingest.starter import write_starter

    starter = write_starter(folder)
    print(f"Documents read: {starter.documents:,}")
    print(f"Products: {', '.join(starter.products) or 'none found'}")
    print(f"Wrote {starter.path}. Answers and access stay the same until you edit it.")
