"""The `[model]` table of shoptalk.toml."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    tool_calls: Literal["auto", "native", "json"] = "auto"
    reasoning: Literal["low", "medium", "high", "default"] = "low"
    photos: bool = True
    # Further requests wait their turn here, where no time-out runs.
    concurrent_requests: int = Field(default=2, gt=0)
    # One request, with its retry.
    request_seconds: float = Field(default=60, gt=0)
    reply_tokens: int = Field(default=8192, gt=0)
    # All the requests for one message.
    question_seconds: float = Field(default=180, gt=0)
    question_tokens: int = Field(default=80_000, gt=0)
    # How much of each tool's result the model is shown. The first request holds nearly twice as much.
    result_characters: int = Field(default=6500, gt=0)
