"""aiosqlite, without a trip to its thread for calls that wait for nothing.

aiosqlite makes four such trips for one SELECT. Each costs more than a look-up by key, and queues for the interpreter
behind any search that is running.
"""

import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any

import aiosqlite

_ROWS_AT_A_TIME = 64


class Driver(aiosqlite.Connection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, *arguments, **options), _ROWS_AT_A_TIME)
        self._thread.daemon = True
        # While set, statements run on the event loop. They must touch few rows, and need no lock that is not held.
        self.is_brief = False
        # A call that was cancelled may still be running there, so its count is never taken back.
        self._on_the_thread = 0

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if self._connection and not self._on_the_thread and self._waits_for_nothing(fn):
            return fn(*args, **kwargs)
        self._on_the_thread += 1
        try:
            result = await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]
        except Exception:
            self._on_the_thread -= 1
            raise
        self._on_the_thread -= 1
        return result

    def _waits_for_nothing(self, fn: Callable[..., Any]) -> bool:
        name = getattr(fn, "__name__", "")
        if isinstance(getattr(fn, "__self__", None), sqlite3.Cursor):
            return self.is_brief or name == "close"
        return name == "cursor" or (name == "rollback" and (self.is_brief or not self.in_transaction))
