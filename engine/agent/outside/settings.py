"""A `[servers.NAME]` table of shoptalk.toml."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, StringConstraints, model_validator

ServerName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9-]{0,19}$")]


class ToolSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    groups: tuple[str, ...] = Field(min_length=1)
    # The admin's word. Without it no planner is offered the tool; it can only be declared as an action.
    read_only: bool = False
    # Arguments that take prose, such as a search query. In the others, a planner may not make up an identifier.
    free_text: tuple[str, ...] = ()


class ServerSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    command: tuple[str, ...] = ()
    # The variables that the command gets besides the basic ones, such as PATH.
    env: tuple[str, ...] = ()
    url: HttpUrl | None = None
    # The variable that holds the URL's bearer token.
    token_env: str | None = None
    timeout_seconds: float = Field(default=20, gt=0)
    tools: dict[str, ToolSettings] = {}

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        return self
