"""What of a review or an action each reader may see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.slack.api import SlackError
from bot.slack.app import App
from bot.slack.desk.parts import excerpt
from bot.slack.directory import Person
from bot.slack.posts import Place
from engine.answer.lines import Line, note
from engine.desk.review import Actor, Review
from engine.documents.access import EVERYONE, Groups
from engine.text.normalise import fold

# One person, or all who can read the channel with this id.
Reader = Person | str


@dataclass(frozen=True)
class Sight:
    # What the asker typed; what anyone wrote in private; and what the bot took from documents.
    words: bool = False
    private_words: bool = False
    details: bool = False


def actor(person: Person) -> Actor:
    return Actor(person.id, person.is_supervisor)


def place_of(review: Review) -> Place:
    return Place.model_validate(review.place)


async def sight_of(app: App, review: Review, reader: Reader) -> Sight:
    matter = review.matter
    return await sight_of_request(app, reader, review.person, place_of(review), matter.documents, matter.products)


async def sight_of_request(
    app: App, reader: Reader, asker: str, asked_in: Place, documents: Sequence[str], products: Sequence[str] = ()
) -> Sight:
    """What was asked in private goes only where all readers are supervisors. In doubt, nothing is shown."""
    if isinstance(reader, Person):
        if not reader.is_supervisor and reader.id != asker:
            return Sight()
        return Sight(True, True, await _may_see(app, [reader.groups], documents, products))
    try:
        readers = (await app.directory.audience(reader)).readers
        only_supervisors = all(app.settings.supervisors in groups for groups in readers)
        words = only_supervisors or await _was_public(app, asked_in, readers)
    except SlackError:
        return Sight()
    return Sight(words, only_supervisors, words and await _may_see(app, readers, documents, products))


def matter_lines(review: Review, sight: Sight, *, whole: bool = False) -> list[Line]:
    matter = review.matter
    if not sight.words:
        return [note("The question is not for this channel. A supervisor can read it under Details.")]
    lines = excerpt(matter.typed, 8000, rows=25) if whole else excerpt(matter.typed)
    if sight.details and matter.question and fold(matter.question) not in fold(matter.typed):
        lines.append(note(f"Understood as: {matter.question[:500]}"))
    if sight.details and matter.details:
        lines.append(note(f"Known: {' · '.join(matter.details)}"[:500]))
    return lines


def question_of(review: Review, sight: Sight) -> str:
    return review.matter.question if sight.details and review.matter.question else review.matter.typed


async def _was_public(app: App, asked_in: Place, readers: Collection[Groups]) -> bool:
    channel = await app.directory.workspace.channel.get(asked_in.channel)
    return channel.is_public and all(EVERYONE in groups for groups in readers)


async def _may_see(app: App, readers: Collection[Groups], documents: Sequence[str], products: Sequence[str]) -> bool:
    if not all(map((await app.access_today(documents)).allows, readers)):
        return False
    # A product's very name may be known only from restricted documents.
    for groups in readers if products else ():
        if not set(products).issubset((await app.assistant.shelf.view(groups)).products.names):
            return False
    return True
