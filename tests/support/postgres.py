"""Empty databases on the PostgreSQL server that SHOPTALK_TEST_POSTGRES names."""

import os
import uuid
from contextlib import asynccontextmanager

import asyncpg
import pytest
import sqlalchemy as sa


@asynccontextmanager
async def postgres_database():
    """The URL of a new database, which is dropped afterwards."""
    if not (server := os.environ.get("SHOPTALK_TEST_POSTGRES")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("set SHOPTALK_TEST_POSTGRES to a server's URL, such as postgresql://postgres@127.0.0.1:5432/postgres")
    name = f"shoptalk_{uuid.uuid4().hex}"
    connection = await asyncpg.connect(server)
    try:
        await connection.execute(f"CREATE DATABASE {name}")
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        await connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        await connection.close()
