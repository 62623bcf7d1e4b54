"""What is checked and settled with Slack before the first message."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.slack.api import Api, RateLimited, Refused, SlackError, Unclear
from bot.slack.settings import SlackSettings, Timing
from bot.slack.tokens import Tokens
from bot.slack.workspace import Channel, Identity, Workspace
from engine.errors import SetupError

log = logging.getLogger(__name__)

Result = TypeVar("Result")

NO_REVIEW_CHANNEL = "Escalations have no channel to go to. Set review_channel under [slack] in shoptalk.toml."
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
        return SetupError(f"Cannot reach Slack ({error}). Check the network and SLACK_API_URL, then try again.")
    if error.code == "missing_scope":
        return SetupError(f"Slack refused {error}. Update the app from manifest.yml, and reinstall it.")
    return SetupError(f"Slack refused {error}. Set SLACK_BOT_TOKEN to the bot token (xoxb-…) of the installed app.")


async def identify(api: Api) -> Identity:
    found = await api.insist("auth.test")
    if not found.get("bot_id"):
        raise SetupError("SLACK_BOT_TOKEN is not a bot token. Use the one that starts with xoxb-.")
    return Identity(team=found["team_id"], user=found["user_id"], bot=found["bot_id"])


async def check_token(tokens: Tokens) -> None:
    """Fails now if Slack refuses the bot token. Other trouble may pass before the start, which looks again."""
    async with Api.open(tokens) as api:
        try:
            await identify(api)
        except Refused as refusal:
            raise explain(refusal) from None
        except SlackError:
            return


async def check_review_channel(workspace: Workspace, settings: SlackSettings) -> None:
    if (id_ := settings.review_channel) is None:
        log.warning(NO_REVIEW_CHANNEL)
    else:
        await check_channel(workspace, id_, "review channel", "review_channel")


async def check_channel(workspace: Workspace, id_: str, role: str, setting: str) -> Channel:
    try:
        channel = await workspace.channel.get(id_)
    except Refused as refusal:
        # A private channel is invisible to a bot that is not in it.
        if refusal.code not in ("channel_not_found", "not_in_channel"):
            raise
        channel = None
    if channel is None or not channel.has_bot:
        raise SetupError(f"The bot is not in the {role} {id_}. Type /invite @shoptalk there, or correct {setting}.")
    if channel.is_archived:
        raise SetupError(f"The {role} {id_} is archived. Unarchive it, or correct {setting}.")
    return channel
