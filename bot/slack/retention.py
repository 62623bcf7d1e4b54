"""The retention period, as a job of the service."""

import logging

from bot.slack.app import App
from engine.desk.retention import forget_older_than

log = logging.getLogger(__name__)


def install(app: App, days: int | None) -> None:
    async def forget() -> None:
        if days and (rows := await forget_older_than(app.database, days)):
            log.info("Deleted %d rows that were older than %d days.", rows, days)

    app.every(3600, "retention", forget)
