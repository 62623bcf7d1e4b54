"""Brings a database up to this release's tables, and refuses one from a later release."""

from functools import cache
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from engine.errors import SetupError

_SCRIPTS = Path(__file__).with_name("migrations")
_POSTGRESQL_LOCK = 0x73686F70


@cache
def _revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory(_SCRIPTS).walk_revisions()]


def is_current(connection: sa.Connection) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise SetupError(
            f"The database was written by a newer shoptalk (schema {revision}) and was left untouched. "
            "Upgrade shoptalk, or restore a backup made by this release."
        )
    return revision == _revisions()[0]


def upgrade(connection: sa.Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Several machines may start at once.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRESQL_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
