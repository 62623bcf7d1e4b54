"""The `[slack]` table of shoptalk.toml, and the service's pace."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict


def _an_id(letters: str, what: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(rf"(?:{letters})[A-Z0-9]+", text.strip()):
            raise ValueError(f"{text!r} is not the id of {what}; names can change hands, so use the id")
        return text.strip()

    return AfterValidator(check)


GroupName = Annotated[str, AfterValidator(lambda name: name.strip().casefold())]
ChannelId = Annotated[str, _an_id("[CG]", "a channel (C… or G…)")]
SourceId = Annotated[str, _an_id("[SCGUW]", "a user group (S…), a private channel (C…, G…) or a user (U…, W…)")]
WorkflowId = Annotated[str, _an_id("Wf|[AB]", "a workflow (Wf…), its app (A…) or its bot (B…)")]


class SlackSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    review_channel: ChannelId | None = None
    supervisors: GroupName = "supervisors"
    groups: dict[GroupName, tuple[SourceId, ...]] = {}
    channels: dict[ChannelId, tuple[GroupName, ...]] = {}
    # Those that may ask on behalf of the person who submitted them.
    workflows: tuple[WorkflowId, ...] = ()


@dataclass(frozen=True)
class Timing:
    """Seconds. Only tests change these."""

    # How long the work of a process that died waits for another.
    lease: float = 10
    # How often to look for work that other processes queued.
    poll: float = 0.5
    # The wait after a first failure; it doubles.
    retry: float = 0.5
    # An answer that is ready sooner goes without the "is looking this up" line, and its two calls to Slack.
    status: float = 0.7
    drain: float = 20
    # How often to look whether the documents changed, so that the index is ready before a question needs it.
    warm: float = 2
    # How long Slack's word is trusted when no event says otherwise.
    membership: float = 60
    profile: float = 300
