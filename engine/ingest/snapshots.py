"""A cheap record of a folder's files, which differs once any of them has changed."""

import os
from contextlib import suppress
from pathlib import Path

from engine.documents.folder import is_clutter, is_own_file

Snapshot = frozenset[tuple[str, int, int, int]]


def snapshot(folder: Path) -> Snapshot:
    entries = set()
    for directory, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        for path in (Path(directory, name) for name in files if not is_clutter(name) and not is_own_file(name)):
            with suppress(OSError):
                status = path.stat()
                entries.add((str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return frozenset(entries)
