"""Ingestion with a progress bar, for the commands that read a folder."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeRemainingColumn

from engine.ingest import Report, ingest
from engine.ingest.progress import as_lines
from engine.search.models import load_encoders
from engine.store.database import Database


async def ingest_with_progress(
    folder: Path, database: Database, release: Sequence[str] = (), *, with_ocr: bool = True
) -> Report:
    """Progress goes to standard error: a bar on a terminal, else a line for each stage and now and then."""
    # Before reading, which may take minutes.
    await asyncio.to_thread(load_encoders)
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    in_words = as_lines(partial(console.print, highlight=False))
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
                if bars.disable and total:
                    console.print(f"{stage}: {total:,}", highlight=False)
            if bars.disable:
                in_words(stage, done, total)
            bars.update(tasks[stage], completed=done, total=total)

        return await ingest(folder, database, show, release=release, isolated=True, with_ocr=with_ocr)
