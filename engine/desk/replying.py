"""Whether something that an asker types is for the supervisors who have one of their requests."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from engine.desk.review import Review
from engine.request.utterance import Utterance

# People send a reply in several messages.
RUNS_ON_SECONDS = 300
_POINTS_BACK = re.compile(r"\W*(?:yes|yeah|yep|no|nope|the|it|its|they|that|both|neither)\b", re.IGNORECASE)
_MOST_WORDS = 2


@dataclass(frozen=True)
class Heard:
    """With `is_sure`, the words go to the one review. Otherwise the asker is asked which, if any, they are for."""

    reviews: tuple[Review, ...]
    is_sure: bool
    # The bot answers them too.
    is_shared: bool = False


def in_thread(said: Utterance, reviews: Sequence[Review], *, is_for_bot: bool, mentions_bot: bool) -> Heard | None:
    """`reviews` are the asker's unfinished ones in this thread."""
    if not reviews:
        return None
    waiting = tuple(review for review in reviews if review.state == "waiting")
    if waiting and not (mentions_bot and is_for_bot):
        return Heard(waiting, is_sure=len(waiting) == 1)
    if _is_courtesy(said):
        return None
    latest = max(reviews, key=lambda review: review.changed)
    return Heard((latest,), is_sure=True, is_shared=is_for_bot or mentions_bot)


def outside_threads(said: Utterance, reviews: Sequence[Review], *, is_for_bot: bool, is_next: bool) -> Heard | None:
    """For a direct message in no thread. `is_next` if they have not talked with the bot since a review last moved."""
    waiting = tuple(review for review in reviews if review.state == "waiting")
    fresh = tuple(r for r in reviews if is_next and r.chases == 0 and time.time() - r.changed < RUNS_ON_SECONDS)
    leans_back = said.tie == "follows" and _POINTS_BACK.match(said.text) and len(said.words) <= _MOST_WORDS
    is_an_answer = bool(said.gives_detail or leans_back)
    if is_for_bot or not (waiting or fresh) or not (is_next or is_an_answer):
        return None
    if _is_courtesy(said) and not (waiting and is_an_answer):
        return None
    return Heard(waiting or fresh, is_sure=len(waiting) == 1 and is_next and is_an_answer)


def _is_courtesy(said: Utterance) -> bool:
    acts = ("greeting", "thanks", "agreement")
    return said.act in acts and not said.words_beyond("greeting", "thanks", "agreement") and not said.identifiers
