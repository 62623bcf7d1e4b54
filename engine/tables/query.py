"""The typed query that a question becomes."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Test = Literal["is", "is_not", "contains", "<", "<=", ">", ">=", "blank", "not_blank"]
Operation = Literal["list", "count", "distinct", "sum", "average", "median", "min", "max", "percent", "rate"]
Period = Literal["day", "week", "month", "quarter", "year"]


class QueryError(Exception):
    """A query that cannot be run. The message says what would be valid."""


class Filter(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    column: str
    test: Test = "is"
    value: str | list[str] = Field(default="", description="Dates as 2026-03-01.")

    @property
    def values(self) -> list[str]:
        return [self.value] if isinstance(self.value, str) else self.value


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    table: str = Field(description="The id of a document that holds a table.")
    where: list[Filter] = Field(default=[], max_length=20)
    operation: Operation = "list"
    column: str | None = Field(default=None, description="The column to compute on, or to show first.")
    per: str | None = Field(default=None, description="For rate: the column to divide by.")
    share: list[Filter] = Field(default=[], max_length=20, description="For percent: the rows that count.")
    group_by: str | None = None
    period: Period | None = Field(default=None, description="With a date as group_by.")
    order: Literal["highest", "lowest"] | None = None
    limit: int | None = Field(default=None, ge=1)
