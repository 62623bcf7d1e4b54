"""The `[model]` table of shoptalk.toml."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    tool_calls: Literal["auto", "native", "json"] = "auto"
    # One request, with its retry.
    request_seconds: float = Field(default=45, gt=0)
    reply_tokens: int = Field(default=1024, gt=0)
    # All the requests for one message.
    question_seconds: float = Field(default=120, gt=0)
    question_tokens: int = Field(default=40_000, gt=0)
    # How much of each tool's result the model is shown.
    result_characters: int = Field(default=6000, gt=0)
