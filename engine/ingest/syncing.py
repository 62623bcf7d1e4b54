"""A sync job marks the folder while it works, since a folder that is half written must not be ingested."""

import time
from contextlib import suppress
from pathlib import Path

from engine.errors import SetupError

MARK = ".syncing"
UNFINISHED = f"A sync of the folder has not finished, so changes are not read. Run it again, or delete {MARK} there."

_OVERDUE_SECONDS = 3600


class Syncing(SetupError):
    def __init__(self, message: str = UNFINISHED) -> None:
        super().__init__(message)


def is_syncing(folder: Path) -> bool:
    return (folder / MARK).exists()


def is_overdue(folder: Path) -> bool:
    with suppress(OSError):
        return time.time() - (folder / MARK).stat().st_mtime > _OVERDUE_SECONDS
    return False
