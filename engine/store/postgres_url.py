"""Connects by a PostgreSQL URL as hosts hand it out, with libpq's parameters.

asyncpg reads some of them, such as sslmode, and sends the rest to the server as settings, which refuses them.
"""

from collections.abc import Awaitable, Callable
from functools import partial

import asyncpg
import sqlalchemy as sa

from engine.errors import SetupError

_CONNECT_SECONDS = 10
# What asyncpg cannot do, and the values that do not insist on it.
_UNSUPPORTED = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "sslcompression": ("0",),
    "sslsni": ("1",),
    "sslcertmode": ("allow",),
    "load_balance_hosts": ("disable",),
    "hostaddr": (),
    "require_auth": (),
    "requirepeer": (),
    "requiressl": (),
    "sslcrldir": (),
}
# The pool tests a connection before each use, so these tune nothing that matters.
_IDLE = ("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout")


def connector(url: sa.URL) -> Callable[[], Awaitable[asyncpg.Connection]]:
    """Raises SetupError for a parameter that cannot be honoured."""
    given = {name: values[-1] for name, values in url.normalized_query.items()}
    for name, harmless in _UNSUPPORTED.items():
        if name in given and given[name] not in harmless:
            instead = " Use sslmode=verify-full to prove who the server is." if name == "channel_binding" else ""
            raise SetupError(f"The PostgreSQL driver cannot honour {name}={given[name]}. Take it out of --db.{instead}")
    timeout = _timeout(given.get("connect_timeout", str(_CONNECT_SECONDS)))
    rest = url.difference_update_query([*_UNSUPPORTED, *_IDLE, "connect_timeout"]).set(drivername="postgresql")
    return partial(asyncpg.connect, rest.render_as_string(hide_password=False), timeout=timeout)


def _timeout(seconds: str) -> int | None:
    try:
        # As in libpq, zero or less means no limit.
        return max(int(seconds), 0) or None
    except ValueError:
        raise SetupError(f"connect_timeout={seconds} in --db is no whole number of seconds.") from None
