"""Tokens, scopes, channels and groups."""

from bot.cli import shipped
from bot.cli.config import Config
from bot.cli.counting import counted, first_few
from bot.cli.directory import read_directory
from bot.cli.doctor.finding import Finding, Findings
from bot.slack import groups, startup
from bot.slack.api import Api, Refused, SlackError
from bot.slack.directory import Directory
from bot.slack.settings import SlackSettings, Timing
from bot.slack.tokens import Tokens
from bot.slack.transport import explain_socket
from engine.documents.library import Library
from engine.errors import SetupError
from engine.store.database import Database

# The bot answers without these.
_OPTIONAL_SCOPES = {
    "files:read": "Until then, photos and files in a message are not read, and the reply says so.",
    "files:write": "Until then, a long list comes as several messages and not as a CSV file, and no picture is sent.",
}


async def check_slack(config: Config, database: Database | None, library: Library) -> Findings:
    tokens = Tokens()
    async with Api.open(tokens) as api:
        try:
            bot_token = await _bot_token(api, tokens)
            yield bot_token
            yield await _way_in(api, tokens)
            if bot_token.level == "fault":
                yield Finding("warning", "slack", "Scopes, channels and groups were not checked. Mend the bot token.")
                return
            yield _scopes(await startup.persist(api.scopes, Timing()))
            directory, names = await read_directory(api, config, database, library)
            async for finding in _channels(directory, config.slack):
                yield finding
            async for finding in _groups(directory, config.slack, names, is_complete=bool(library.documents)):
                yield finding
        except SlackError as error:
            yield Finding("fault", "slack", f"{startup.explain(error)} The rest of Slack's checks did not run.")


async def _bot_token(api: Api, tokens: Tokens) -> Finding:
    try:
        tokens.require_bot_token()
        me = await startup.identify(api)
    except Refused as refusal:
        return Finding("fault", "bot token", str(startup.explain(refusal)))
    except SetupError as error:
        return Finding("fault", "bot token", str(error))
    return Finding("ok", "bot token", f"It is that of the bot {me.user} in the workspace {me.team}.")


async def _way_in(api: Api, tokens: Tokens) -> Finding:
    if tokens.signing_secret and not tokens.app_token:
        return Finding("ok", "events", "SLACK_SIGNING_SECRET is set, for `serve --http`. Only a request can prove it.")
    try:
        tokens.require_way_in(http=False)
        # The address stays unused: a connection would take events away from a running `serve`.
        await api.insist("apps.connections.open", app_token=tokens.app_token.get_secret_value())
    except Refused as refusal:
        return Finding("fault", "app token", str(explain_socket(refusal)))
    except SetupError as error:
        return Finding("fault", "app token", str(error))
    return Finding("ok", "app token", "Slack accepts it for Socket Mode.")


def _scopes(granted: set[str] | None) -> Finding:
    needed = shipped.manifest()["oauth_config"]["scopes"]["bot"]
    if granted is None:
        return Finding("warning", "scopes", "Slack did not list them. Compare the app's scopes with manifest.yml.")
    if missing := [scope for scope in needed if scope not in granted]:
        text = f"The app lacks {', '.join(missing)}. Update it from manifest.yml, and reinstall it."
        if all(scope in _OPTIONAL_SCOPES for scope in missing):
            return Finding("warning", "scopes", " ".join([text, *map(_OPTIONAL_SCOPES.__getitem__, missing)]))
        return Finding("fault", "scopes", text)
    return Finding("ok", "scopes", f"All {len(needed)} are granted.")


async def _channels(directory: Directory, settings: SlackSettings) -> Findings:
    wanted = [(id_, "declared channel", "[slack.channels]") for id_ in settings.channels]
    if settings.review_channel:
        wanted.insert(0, (settings.review_channel, "review channel", "review_channel"))
    else:
        yield Finding("warning", "channels", startup.NO_REVIEW_CHANNEL)
    for id_, role, setting in wanted:
        try:
            channel = await startup.check_channel(directory.workspace, id_, role, setting)
        except SetupError as error:
            yield Finding("fault", "channels", str(error))
            continue
        yield Finding("ok", "channels", f"The bot is in the {role} {id_}.")
        if setting == "review_channel" and (channel.is_public or channel.is_external):
            text = f"{id_} is public or shared, so its cards hide questions. Use a private channel of supervisors."
            yield Finding("warning", "channels", text)


async def _groups(directory: Directory, settings: SlackSettings, names: set[str], *, is_complete: bool) -> Findings:
    workspace, bindings = directory.workspace, directory.bindings
    for text in await groups.bad_sources(workspace, bindings):
        yield Finding("fault", "groups", text)
    for name in sorted(names):
        # Without supervisors, no escalation and no report of danger reaches anyone.
        empty = Finding("fault" if name == settings.supervisors else "warning", "groups", "")
        if name not in bindings:
            [text] = await groups.unbound(workspace, bindings, {name})
            yield empty._replace(text=text)
        elif members := await directory.members(name):
            sources = ", ".join([await groups.describe_source(workspace, source) for source in bindings[name]])
            yield Finding("ok", "groups", f"{name} has {counted(len(members), 'person', 'people')}, from {sources}.")
        else:
            yield empty._replace(text=f"No one is in the group {name}. Add people in Slack, or under [slack.groups].")
    if is_complete and (idle := sorted(settings.groups.keys() - names)):
        text = f"No document or setting names {first_few(idle)}. Check the spelling under [slack.groups]."
        yield Finding("warning", "groups", text)
