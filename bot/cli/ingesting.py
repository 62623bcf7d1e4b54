"""Ingestion with a progress bar, for the commands that read a folder."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from engine.ingest import Report, ingest
from engine.search.models import load_encoders
from engine.store.database import Database


async def ingest_with_progress(folder: Path, database: Database, release: Sequence[str] = ()) -> Report:
    """Progress goes to standard error: a bar on a terminal, else a line for each stage."""
    # Before reading, which may take minutes.
    await asyncio.to_thread(load_encoders)
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if bars.disable and total:
                    console.print(f"{stage}: {total:,}", highlight=False)
            bars.update(tasks[stage], completed=done, total=total)

        return await ingest(folder, database, show, release=release)
