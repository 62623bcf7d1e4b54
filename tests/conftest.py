import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.ingest import ingest
from engine.store.database import Database
from engine.store.problems import take_untold_problems
from tests.support.library import DEALER, read_folder


def pytest_collection_modifyitems(config, items):
    """Plain `pytest` leaves out the slow tests. Whoever names a path, a marker or a keyword gets what they name."""
    if config.args_source is pytest.Config.ArgsSource.ARGS or config.option.markexpr or config.option.keyword:
        return
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
    items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture
async def database(tmp_path):
    async with Database.open(str(tmp_path / "test.db")) as opened:
        yield opened


@pytest.fixture(scope="session")
def dealer_library():
    return read_folder(DEALER)[0]


@pytest.fixture(scope="session")
def dealer_db_template(tmp_path_factory):
    """The sample folder, ingested once. Never write to it: take `dealer_db`."""
    path = tmp_path_factory.mktemp("dealer") / "dealer.db"

    async def fill():
        async with Database.open(str(path)) as database:
            await ingest(DEALER, database)
            # Its warnings count as told, so that every test starts with an empty review channel.
            async with database.transaction() as connection:
                await take_untold_problems(connection)

    # In a thread of its own, since the test that first asks for it may already have a loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, fill()).result()
    return path


@pytest.fixture
def dealer_db(dealer_db_template, tmp_path):
    """The path, as text, of this test's own database with the sample folder in it."""
    return str(shutil.copy(dealer_db_template, tmp_path / "dealer.db"))
