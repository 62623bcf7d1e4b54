"""Every table, for work on the database as a whole."""

import importlib
import pkgutil

import sqlalchemy as sa

from engine.store import tables


def all_tables() -> list[sa.Table]:
    for module in pkgutil.iter_modules(tables.__path__):
        importlib.import_module(f"{tables.__name__}.{module.name}")
    return tables.metadata.sorted_tables
