"""What of a review each reader may see."""

from collections.abc import Collection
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


async def sight_of(app: App, review: Review, person: Person) -> Sight:
    if not person.is_supervisor and person.id != review.person:
        return Sight()
    return Sight(True, True, await _may_see_details(app, review, [person.groups]))


async def sight_in(app: App, review: Review, channel: str) -> Sight:
    """A question asked in private goes only where all readers are supervisors. In doubt, nothing is shown."""
    try:
        readers = (await app.directory.audience(channel)).readers
        only_supervisors = all(app.settings.supervisors in groups for groups in readers)
        words = only_supervisors or await _was_public(app, review, readers)
    except SlackError:
        return Sight()
    return Sight(words, only_supervisors, words and await _may_see_details(app, review, readers))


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


async def _was_public(app: App, review: Review, readers: Collection[Groups]) -> bool:
    asked_in = await app.directory.workspace.channel.get(place_of(review).channel)
    return asked_in.is_public and all(EVERYONE in groups for groups in readers)


async def _may_see_details(app: App, review: Review, readers: Collection[Groups]) -> bool:
    if not all(map((await app.access_today(review.matter.documents)).allows, readers)):
        return False
    # A product's very name may be known only from restricted documents.
    products = set(review.matter.products)
    for groups in readers if products else ():
        if not products.issubset((await app.assistant.shelf.view(groups)).products.names):
            return False
    return True
