"""Keeps a workspace in a file, so that its conversations outlive a restart."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot.sandbox.workspace import Saved, Workspace
from engine.errors import SetupError

_FORMAT = TypeAdapter(Saved)


def load(path: Path) -> Saved:
    try:
        return _FORMAT.validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise SetupError(f"Cannot read the demo's workspace in {path}. Give --db a new file name.") from None


def save(path: Path, saved: Saved) -> None:
    _write(path, _FORMAT.dump_json(saved))


def _write(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}. Give --db a file in a folder of yours.") from None


@asynccontextmanager
async def kept(workspace: Workspace, path: Path) -> AsyncIterator[None]:
    """Writes after every change, so that a process that is killed loses next to nothing."""
    written, ending = -1, False

    def is_behind() -> bool:
        return written != workspace.version

    async def keep_writing() -> None:
        nonlocal written
        while not ending or is_behind():
            await workspace.until(is_behind)
            written = workspace.version
            await asyncio.to_thread(_write, path, _FORMAT.dump_json(workspace.saved()))

    writer = asyncio.create_task(keep_writing())
    try:
        yield
    finally:
        ending = True
        workspace.changed()
        await writer
