import pytest

from engine.store.database import Database


@pytest.fixture
async def database(tmp_path):
    async with Database.open(str(tmp_path / "test.db")) as opened:
        yield opened
