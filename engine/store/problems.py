"""The folder's problems. Each is told once; one that is mended is forgotten, and is told again if it comes back."""

from collections.abc import Iterable

import sqlalchemy as sa

from engine.documents.problem import Problem
from engine.store.database import Connection, Database
from engine.store.tables import folder_problems, library

_KEY = folder_problems.c.key


async def save_problems(connection: Connection, problems: Iterable[Problem], *, are_all: bool = True) -> None:
    """With `are_all`, any other problem has been mended."""
    await connection.execute(sa.select(library.c.id).with_for_update())
    bodies = {problem.key: problem.model_dump_json() for problem in problems}
    stored = {row.key: row.body for row in await connection.execute(sa.select(folder_problems))}
    if stale := [{"stale": key} for key in stored if are_all and key not in bodies]:
        await connection.execute(folder_problems.delete().where(sa.bindparam("stale") == _KEY), stale)
    if changed := [{"known": key, "body": body} for key, body in bodies.items() if stored.get(key, body) != body]:
        await connection.execute(folder_problems.update().where(sa.bindparam("known") == _KEY), changed)
    if rows := [{"key": key, "body": body, "told": False} for key, body in bodies.items() if key not in stored]:
        await connection.execute(folder_problems.insert(), rows)


async def has_untold_problems(database: Database) -> bool:
    async with database.reading() as connection:
        return await connection.scalar(sa.select(_KEY).where(~folder_problems.c.told).limit(1)) is not None


async def take_untold_problems(connection: Connection) -> list[str]:
    """Their keys. The caller queues the message in the same transaction."""
    marking = folder_problems.update().where(~folder_problems.c.told).values(told=True)
    return sorted(await connection.scalars(marking.returning(_KEY)))


async def load_problems(database: Database, keys: Iterable[str]) -> list[Problem]:
    """Those that have not been mended since."""
    wanted = set(keys)
    async with database.reading() as connection:
        rows = await connection.execute(sa.select(folder_problems))
        problems = [Problem.model_validate_json(row.body) for row in rows if row.key in wanted]
    return sorted(problems, key=lambda problem: problem.text)
