import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.store.copying import copy_database
from engine.store.database import Database
from tests.support.history import write_history
from tests.support.postgres import postgres_database


@pytest.fixture(params=["sqlite", "postgresql"])
async def location(request, tmp_path):
    """Where a database can be made, of each kind in turn."""
    if request.param == "sqlite":
        yield str(tmp_path / "test.db")
    else:
        async with postgres_database() as url:
            yield url


@pytest.fixture
async def db(location):
    async with Database.open(location) as database:
        yield database


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """A folder with history.db and workspace.json. Never write to it: take `used`."""
    home = tmp_path_factory.mktemp("history")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, write_history(home / "history.db", home / "workspace.json", home / "docs")).result()
    return home


@pytest.fixture
async def used(history, location):
    """The location of this test's own database, with rows in every table."""
    await copy_database(str(history / "history.db"), location)
    return location
