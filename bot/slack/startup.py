"""What is checked and settled with Slack before the first message."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.slack.api import Api, RateLimited, Refused, SlackError, Unclear
from bot.slack.directory import Bindings
from bot.slack.settings import SlackSettings, Timing
from bot.slack.workspace import Identity, Workspace
from engine.conversation.assistant import Assistant
from engine.documents.access import EVERYONE, group_set
from engine.errors import SetupError
from engine.store.chat import load_value, save_value
from engine.store.database import Database

log = logging.getLogger(__name__)

Result = TypeVar("Result")

BOUND_GROUPS = "bound groups"
_START_RETRIES = 3


async def persist(step: Callable[[], Awaitable[Result]], timing: Timing) -> Result:
    """A start sits out a few seconds of trouble, and Slack's rate limits."""
    for attempt in range(_START_RETRIES):
        try:
            return await step()
        except RateLimited as limit:
            await asyncio.sleep(limit.seconds)
        except Unclear:
            await asyncio.sleep(timing.retry * 2**attempt)
    return await step()


def explain(error: SlackError) -> SetupError:
    if not isinstance(error, Refused):
        return SetupError(f"Cannot reach Slack ({error}). Check the network and SLACK_API_URL, then start again.")
    if error.code == "missing_scope":
        return SetupError(f"Slack refused {error}. Update the app from manifest.yml, and reinstall it.")
    return SetupError(f"Slack refused {error}. Set SLACK_BOT_TOKEN to the bot token (xoxb-…) of the installed app.")


async def identify(api: Api) -> Identity:
    found = await api.insist("auth.test")
    if not found.get("bot_id"):
        raise SetupError("SLACK_BOT_TOKEN is not a bot token. Use the one that starts with xoxb-.")
    return Identity(team=found["team_id"], user=found["user_id"], bot=found["bot_id"])


async def check_review_channel(workspace: Workspace, settings: SlackSettings) -> None:
    if (id_ := settings.review_channel) is None:
        log.warning("Escalations have no channel to go to. Set review_channel under [slack] in shoptalk.toml.")
        return
    try:
        channel = await workspace.channel.get(id_)
    except Refused as refusal:
        # A private channel is invisible to a bot that is not in it.
        if refusal.code not in ("channel_not_found", "not_in_channel"):
            raise
        channel = None
    if channel is None or not channel.has_bot:
        raise SetupError(
            f"The bot is not in the review channel {id_}. Type /invite @shoptalk there, or correct review_channel."
        )
    if channel.is_archived:
        raise SetupError(f"The review channel {id_} is archived. Unarchive it, or correct review_channel.")


async def group_names(assistant: Assistant, settings: SlackSettings) -> set[str]:
    """The groups that documents, skills and settings speak of."""
    library = await assistant.shelf.library()
    accesses = [
        *(document.access for document in library.documents),
        *(skill.access for skill in library.skills),
        *assistant.outside.access.values(),
    ]
    lists = [
        *(clause for access in accesses for clause in access.clauses),
        *(action.groups for action in assistant.actions.values()),
        *settings.channels.values(),
        (settings.supervisors, assistant.desk.backup_group or ""),
    ]
    return set(group_set(name for names in lists for name in names)) - {EVERYONE}


async def bind_groups(database: Database, workspace: Workspace, settings: SlackSettings, names: set[str]) -> Bindings:
    """Handles count once, at the first start on a database: later, anyone might have taken one."""
    unlisted = names - settings.groups.keys()
    async with database.reading() as connection:
        bound = await load_value(connection, BOUND_GROUPS)
    if bound is None:
        user_groups = await workspace.user_groups() if unlisted else {}
        found = {group.handle: [id_] for id_, group in user_groups.items() if group.handle in unlisted}
        async with database.transaction() as connection:
            await save_value(connection, BOUND_GROUPS, bound := found)
        for name, (id_,) in sorted(found.items()):
            log.info("The group %s is bound to the Slack user group @%s (%s).", name, name, id_)
    return {**bound, **settings.groups}


async def warn_of_empty_groups(workspace: Workspace, bindings: Bindings, names: set[str]) -> None:
    for name in sorted(names - bindings.keys()):
        ids = [id_ for id_, group in (await workspace.user_groups()).items() if group.handle == name]
        log.warning(
            'No one is in the group %s. To fill it, add under [slack.groups] in shoptalk.toml: %s = ["%s"]',
            name,
            name if re.fullmatch(r"[a-z0-9_-]+", name) else f'"{name}"',
            ids[0] if ids else "S…",
        )


async def warn_of_bad_sources(workspace: Workspace, bindings: Bindings) -> None:
    for name, sources in bindings.items():
        for source in sources:
            if fault := await _fault(workspace, source):
                log.warning("%s adds no one to the group %s: %s.", source, name, fault)


async def _fault(workspace: Workspace, source: str) -> str | None:
    if source[0] == "S" and source not in await workspace.user_groups():
        return "there is no such user group, or it is disabled. Correct the id under [slack.groups]"
    try:
        if source[0] in "CG" and (await workspace.channel.get(source)).is_public:
            return "anyone can join a public channel. Make it private, or use a user group"
    except Refused:
        return "the bot cannot see that channel. Type /invite @shoptalk there"
    return None
