"""Channels and groups, on any platform."""

from bot.chat import groups, startup
from bot.chat.directory import Directory
from bot.chat.settings import ChatSettings
from bot.chat.workspace import Workspace
from bot.cli.config import Config
from bot.cli.directory import read_directory
from bot.cli.doctor.finding import Finding, Findings
from engine.documents.library import Library
from engine.errors import SetupError
from engine.store.database import Database
from engine.text.counting import counted, first_few


async def check_workspace(
    workspace: Workspace, settings: ChatSettings, config: Config, database: Database | None, library: Library
) -> Findings:
    directory, names = await read_directory(workspace, settings, config, database, library)
    async for finding in _channels(workspace, settings):
        yield finding
    async for finding in _groups(directory, settings, names, is_complete=bool(library.documents)):
        yield finding


async def _channels(workspace: Workspace, settings: ChatSettings) -> Findings:
    wanted = [(id_, "declared channel", f"[{workspace.table}.channels]") for id_ in settings.channels]
    if settings.review_channel:
        wanted.insert(0, (settings.review_channel, "review channel", "review_channel"))
    else:
        yield Finding("warning", "channels", startup.no_review_channel(workspace))
    for id_, role, setting in wanted:
        try:
            channel = await startup.check_channel(workspace, id_, role, setting)
        except SetupError as error:
            yield Finding("fault", "channels", str(error))
            continue
        yield Finding("ok", "channels", f"The bot is in the {role} {id_}.")
        if setting == "review_channel" and (channel.is_public or channel.is_external):
            text = f"{id_} is public or shared, so its cards hide questions. Use a private channel of supervisors."
            yield Finding("warning", "channels", text)


async def _groups(directory: Directory, settings: ChatSettings, names: set[str], *, is_complete: bool) -> Findings:
    workspace, bindings = directory.workspace, directory.bindings
    table = f"[{workspace.table}.groups]"
    for text in await groups.bad_sources(workspace, bindings):
        yield Finding("fault", "groups", text)
    for name in sorted(names):
        # Without supervisors, no escalation and no report of danger reaches anyone.
        empty = Finding("fault" if name == settings.supervisors else "warning", "groups", "")
        if name not in bindings:
            [text] = await groups.unbound(workspace, bindings, {name})
            yield empty._replace(text=text)
        elif members := await directory.members(name):
            sources = ", ".join([await workspace.describe(source) for source in bindings[name]])
            yield Finding("ok", "groups", f"{name} has {counted(len(members), 'person', 'people')}, from {sources}.")
        else:
            yield empty._replace(
                text=f"No one is in the group {name}. Add people in {workspace.platform}, or under {table}."
            )
    if is_complete and (idle := sorted(settings.groups.keys() - names)):
        text = f"No document or setting names {first_few(idle)}. Check the spelling under {table}."
        yield Finding("warning", "groups", text)
