"""The `[desk]` table of shoptalk.toml."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"[^\W_]")]


class DeskSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # Words that call the supervisors wherever they stand in a message.
    danger_phrases: tuple[Phrase, ...] = ()
    unclaimed_minutes: float = Field(default=30, gt=0)
    danger_minutes: float = Field(default=3, gt=0)
    stale_minutes: float = Field(default=240, gt=0)
    backup_group: Phrase | None = None
    digest_day: Weekday | Literal["never"] = "monday"
    digest_hour_utc: int = Field(default=8, ge=0, le=23)
    kept_review_days: int = Field(default=180, gt=0, le=3650)
