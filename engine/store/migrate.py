"""Brings a database up to this release's tables, and refuses a later release's or another program's.

The revision also stands for the form of all stored JSON. A release that renames, drops or changes the meaning of a
stored field, or adds one that an older release must not overlook, adds a migration that rewrites the rows.
"""

from functools import cache
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from engine.errors import SetupError

Age = Literal["empty", "older", "current"]

_SCRIPTS = Path(__file__).with_name("migrations")
_POSTGRESQL_LOCK = 0x73686F70
# Other programs use Alembic too.
_IN_EVERY_RELEASE = {"alembic_version", "library", "documents"}


@cache
def _revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(_SCRIPTS).walk_revisions()]


def age_of(connection: sa.Connection, name: str) -> Age:
    """Only reads. Raises SetupError for a database that this release must not touch."""
    if not (tables := set(sa.inspect(connection).get_table_names())):
        return "empty"
    revisions = MigrationContext.configure(connection).get_current_heads() if tables >= _IN_EVERY_RELEASE else ()
    if len(revisions) != 1:
        raise SetupError(f"{name} is not a shoptalk database, and was left untouched. Check --db.")
    if revisions[0] not in _revisions():
        raise SetupError(
            f"{name} was written by a newer shoptalk (schema {revisions[0]}), and was left untouched. "
            "Upgrade shoptalk, or restore a backup made by this release."
        )
    return "current" if revisions[0] == _revisions()[0] else "older"


def migrate(connection: sa.Connection, name: str, revision: str = "head") -> None:
    """In the caller's transaction, so that a failure leaves the database as it was."""
    if connection.dialect.name == "postgresql":
        # Several machines may start at once.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_LOCK)))
    if age_of(connection, name) != "current":
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
        command.upgrade(config, revision)
