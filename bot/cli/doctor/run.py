"""Runs every check, whatever an earlier one found."""

from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, cast

from pydantic import ValidationError

from bot.cli.config import Config, load_config, settings_file
from bot.cli.doctor.answering import check_actions, check_encoders, check_model, check_servers
from bot.cli.doctor.finding import Finding, Findings
from bot.cli.doctor.slack import check_slack
from bot.cli.doctor.storage import check_database, check_library
from bot.cli.options import PlatformName
from bot.cli.platforms import choose_platform
from bot.cli.terminal import print_lines
from bot.cli.wiring import existing
from bot.slack.platform import Slack
from engine.answer.lines import plain
from engine.documents.library import Library
from engine.errors import SetupError
from engine.store.database import Database
from engine.store.library import load_library
from engine.text.counting import counted

if TYPE_CHECKING:
    from bot.teams.platform import Teams


async def report(db: str, config_file: Path | None, model: str | None, platform: PlatformName | None = None) -> bool:
    """Prints each finding as it comes. False if any is a fault."""
    levels = []
    async for level, subject, text in examine(db, config_file, model, platform):
        levels.append(level)
        print_lines([plain(f"{'FAULT' if level == 'fault' else level:<8}{subject:<11}{text}")])
    print(f"\n{counted(levels.count('fault'), 'fault')}, {counted(levels.count('warning'), 'warning')}.")
    return "fault" not in levels


async def examine(
    db: str, config_file: Path | None, model: str | None, platform: PlatformName | None = None
) -> Findings:
    try:
        config = load_config(config_file)
    except SetupError as error:
        yield Finding("fault", "settings", f"{error} The other checks rest on it, and did not run.")
        return
    file = settings_file(config_file)
    yield Finding("ok", "settings", f"{file} is valid." if file else "There is no shoptalk.toml, so the defaults hold.")
    database, library = None, Library()
    async with AsyncExitStack() as stack:
        try:
            async with AsyncExitStack() as opening:
                found = await opening.enter_async_context(Database.as_found(existing(db)))
                async for finding in check_database(found):
                    yield finding
                database, library = found, await load_library(found)
                stack.push_async_exit(opening.pop_all())
        except SetupError as error:
            yield Finding("fault", "database", str(error))
        except ValidationError:
            yield Finding("fault", "database", "Its documents are damaged. Restore a backup with `shoptalk copy`.")
        async for finding in _the_rest(config, model, platform, database, library):
            yield finding


async def _the_rest(
    config: Config, model: str | None, platform: PlatformName | None, database: Database | None, library: Library
) -> Findings:
    for finding in [*(check_library(library) if database else []), *check_actions(config, library)]:
        yield finding
    for findings in (_check_platform(platform, config, database, library), check_servers(config)):
        async for finding in findings:
            yield finding
    yield await check_encoders()
    yield await check_model(model, config.model)


async def _check_platform(
    named: PlatformName | None, config: Config, database: Database | None, library: Library
) -> Findings:
    try:
        platform = choose_platform(config, named)
    except SetupError as error:
        yield Finding("fault", "teams", str(error))
        return
    if isinstance(platform, Slack):
        findings = check_slack(platform, config, database, library)
    else:
        # It needs the teams extra.
        from bot.cli.doctor.teams import check_teams

        findings = check_teams(cast("Teams", platform), config, database, library)
    async for finding in findings:
        yield finding
