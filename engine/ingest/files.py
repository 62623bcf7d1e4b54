"""Reads the files that changed, and takes the others' readings from the database."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path

from engine.documents.limits import MEGABYTE
from engine.documents.reading import Reading, read_file, reading_key, size_limit, too_large
from engine.documents.worker import OutOfTime, Worker, WorkerLost
from engine.ingest.progress import Progress
from engine.store.database import Database
from engine.store.readings import load_readings, save_readings

# What a reader may take for one file. The seconds are of CPU time.
_MEMORY_BYTES = 4096 * MEGABYTE
_SECONDS_A_MEGABYTE = 120
_MOST_SECONDS = 1200
# A reading that took this long is stored at once, so that an ingestion that is stopped need not make it again.
_COSTLY_SECONDS = 5


@dataclass
class Files:
    readings: dict[str, Reading] = field(default_factory=dict)
    # Of the readings to keep, and of those among them that are new.
    keys: dict[str, str] = field(default_factory=dict)
    fresh: dict[str, str] = field(default_factory=dict)


def reader_process() -> Worker:
    return Worker(memory_bytes=_MEMORY_BYTES)


async def read_files(
    folder: Path, names: list[str], database: Database, progress: Progress, worker: Worker | None
) -> Files:
    """Without a worker, the readers run in this process."""
    stored, files = await load_readings(database), Files()
    for done, file in enumerate(names):
        progress("Reading files", done, len(names))
        data, started = await asyncio.to_thread(load_path, folder, file), time.monotonic()
        if isinstance(data, Reading):
            files.readings[file] = data
        elif (key := await asyncio.to_thread(reading_key, file, data)) in stored:
            files.readings[file] = await asyncio.to_thread(Reading.model_validate_json, stored[key])
            files.keys[file] = key
        else:
            try:
                files.readings[file] = await _read(file, data, worker)
            except WorkerLost:
                # The cause may lie outside the file, so the next ingestion tries again.
                files.readings[file] = Reading(fault="its reader crashed, or ran out of memory; save it again")
                continue
            files.keys[file] = files.fresh[file] = key
            if time.monotonic() - started > _COSTLY_SECONDS:
                async with database.transaction() as connection:
                    body = {key: files.readings[file].model_dump_json()}
                    await save_readings(connection, body, keep={*stored, *files.keys.values()})
    progress("Reading files", len(names), len(names))
    return files


def load_path(folder: Path, file: str) -> bytes | Reading:
    """The file's content, or why it cannot be had."""
    path, limit = folder / file, size_limit(file) or 0
    try:
        if not path.is_file():
            return Reading(fault="it is not an ordinary file")
        return too_large(limit) if path.stat().st_size > limit else path.read_bytes()
    except OSError as error:
        return Reading(fault=f"it cannot be opened: {error.strerror}")


async def _read(file: str, data: bytes, worker: Worker | None) -> Reading:
    if worker is None:
        return await asyncio.to_thread(read_file, file, data)
    seconds = min(_SECONDS_A_MEGABYTE * (1 + len(data) / MEGABYTE), _MOST_SECONDS)
    try:
        return await worker.call(read_file, file, data, cpu_seconds=seconds)
    except MemoryError:
        return Reading(fault=f"reading it takes more than {_MEMORY_BYTES // MEGABYTE:,} MB of memory; split it")
    except OutOfTime:
        return Reading(fault=f"it was still being read after {seconds:,.0f} seconds; split it, or save it again")
