"""Slack's people and groups as `serve` would see them, for commands that only look."""

from bot.cli.config import Config
from bot.slack.api import Api
from bot.slack.directory import Directory
from bot.slack.groups import bindings_of, names_in
from bot.slack.settings import Timing
from bot.slack.startup import identify
from bot.slack.workspace import Workspace
from engine.agent.outside.toolbox import Toolbox
from engine.documents.library import Library
from engine.store.database import Database


async def read_directory(
    api: Api, config: Config, database: Database | None, library: Library
) -> tuple[Directory, set[str]]:
    """Also gives the names of the groups in use."""
    workspace = Workspace(api, None, await identify(api), Timing())
    names = names_in(library, config.slack, config.desk, config.actions, Toolbox(config.servers))
    return Directory(workspace, config.slack, await bindings_of(database, workspace, config.slack, names)), names
