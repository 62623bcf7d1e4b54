"""An `[actions.NAME]` table of shoptalk.toml."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, StringConstraints, model_validator

from engine.documents.access import Access, Groups

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class ActionSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: Text
    # The words that a request opens with, such as "refund".
    verbs: tuple[Text, ...] = Field(min_length=1)
    groups: tuple[Text, ...] = Field(min_length=1)
    # A document's id, and two of its table's columns. Without them the amount is unknown.
    table: Text | None = None
    key: Text | None = None
    amount: Text | None = None
    currency: str = ""
    limit: Decimal = Field(default=Decimal(0), ge=0)
    # Done at most once for each key. Otherwise the requester may give a quantity.
    once: bool = False
    # Column to the values which say that it was already done outside shoptalk.
    already_done: dict[Text, tuple[Text, ...]] = {}
    expires_hours: float = Field(default=96, gt=0)
    undo_minutes: float = Field(default=30, ge=0)
    url: HttpUrl | None = None
    # The environment variable that holds the webhook's signing secret.
    secret_env: Text = "SHOPTALK_WEBHOOK_SECRET"
    # An outside tool, as server.tool, and its arguments. A value such as "{key}" takes that field of the request.
    tool: Text | None = None
    undo_tool: Text | None = None
    arguments: dict[str, str] = {}

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len({self.table is None, self.key is None, self.amount is None}) > 1:
            raise ValueError("give table, key and amount together")
        if self.url and self.tool:
            raise ValueError("give url or tool, not both")
        return self

    def permits(self, groups: Groups) -> bool:
        return Access.any_of(self.groups).allows(groups)

    @property
    def can_undo(self) -> bool:
        return self.undo_minutes > 0 and (self.tool is None or self.undo_tool is not None)


Declared = Mapping[str, ActionSettings]
