"""Joins the documents' side to Slack's."""

from bot.cli.access import documents, people
from bot.cli.config import Config
from bot.cli.directory import read_directory
from bot.cli.terminal import print_lines
from bot.slack.api import Api, SlackError
from bot.slack.directory import Directory
from bot.slack.startup import explain
from bot.slack.tokens import Tokens
from engine.answer.lines import Line, note, plain
from engine.documents.library import Library
from engine.documents.model import Document
from engine.errors import SetupError
from engine.store.database import Database
from engine.store.library import load_library


async def show_access(db: str, config: Config, name: str | None, person: str | None) -> None:
    tokens = Tokens()
    async with Database.open(db) as database, Api.open(tokens) as api:
        library = await load_library(database)
        if not library.documents:
            raise SetupError("The database holds no documents. Run `shoptalk ingest FOLDER` with the same --db.")
        document = None if name is None else documents.find(library, name)
        if person:
            tokens.require_bot_token()
        if document:
            print_lines(documents.explain(library, document))
        try:
            if person:
                directory, _ = await read_directory(api, config, database, library)
                print_lines(await _for_person(directory, person, library, document))
            elif document is None:
                print_lines(documents.overview(library, documents.everything_in(library)))
            elif tokens.bot_token:
                directory, _ = await read_directory(api, config, database, library)
                print_lines([line async for line in people.readers(directory, document.access)])
            else:
                print_lines([note("Set SLACK_BOT_TOKEN to see the people in these groups.")])
        except SlackError as error:
            raise explain(error) from None


async def _for_person(directory: Directory, id_: str, library: Library, document: Document | None) -> list[Line]:
    person = await directory.person(id_)
    lines = await people.introduce(directory, person)
    if document:
        return [*lines, people.verdict(person, document.access)]
    readable = [each for each in documents.everything_in(library) if each.access.allows(person.groups)]
    return [*lines, *(documents.overview(library, readable) if readable else [plain("They may read no document.")])]
