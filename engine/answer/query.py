"""The typed query that a question about a table becomes. Findings and replies carry it; `engine.tables` runs it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Test = Literal["is", "is_not", "contains", "<", "<=", ">", ">=", "between", "not_between", "blank", "not_blank"]
Operation = Literal["list", "count", "distinct", "sum", "average", "median", "min", "max", "percent", "rate"]
Period = Literal["day", "week", "month", "quarter", "year"]
FIGURE_NAMES = {
    "count": "Number of", "distinct": "Number of different values of", "sum": "Total", "average": "Average",
    "median": "Median", "min": "Lowest", "max": "Highest",
}  # fmt: skip


class QueryError(Exception):
    """A query that cannot be run. The message says what would be valid."""


class Filter(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    column: str
    test: Test = "is"
    value: str | list[str] = Field(default="", description="Dates as 2026-03-01. For between: [first, last].")

    @property
    def values(self) -> list[str]:
        return [self.value] if isinstance(self.value, str) else self.value


class Having(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    test: Literal["<", "<=", ">", ">="]
    value: float


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    table: str = Field(description="The id of a document that holds a table.")
    join: list[str] = Field(default=[], max_length=3, description="Tables that its rows point to by a key.")
    where: list[Filter] = Field(default=[], max_length=20)
    either: list[Filter] = Field(default=[], max_length=20, description="A row must also pass one of these.")
    operation: Operation = "list"
    column: str | None = Field(default=None, description="To compute on, or to show first. Also A + B, A - B, A * B.")
    per: str | None = Field(default=None, description="For rate: the column to divide by.")
    share: list[Filter] = Field(default=[], max_length=20, description="For percent: the rows that count.")
    group_by: str | None = None
    period: Period | None = Field(default=None, description="With a date as group_by.")
    having: Having | None = Field(default=None, description="Keeps the groups whose figure passes.")
    order: Literal["highest", "lowest"] | None = None
    limit: int | None = Field(default=None, ge=1)
    difference: bool = Field(default=False, description="Of the figures of two groups.")


class TableQuery(Query):
    """A query as it was read from someone's words. It is run only if it has no `unused`, `problem` or `choices`."""

    # The words that have no part in it.
    unused: tuple[str, ...] = ()
    # Words that it is run without: those of an aside, or those that the asker chose to leave out.
    left_out: tuple[str, ...] = ()
    # For each column whose filter the words do not prove, what they were taken for.
    assumed: dict[str, str] = {}
    problem: str = ""
    # The readings to choose from, by the words on their buttons.
    choices: dict[str, "TableQuery"] = {}
    remarks: tuple[str, ...] = ()
    # Of the rows behind the answer, to tell whether the table has changed since. Empty if it was not run.
    digest: str = ""

    def doubting(self, left_out: tuple[str, ...], assumed: dict[str, str]) -> "TableQuery":
        """With the doubts of a query that it rests on, in each of its choices too."""
        choices = {label: choice.doubting(left_out, assumed) for label, choice in self.choices.items()}
        doubts = {"left_out": tuple(dict.fromkeys([*left_out, *self.left_out])), "assumed": {**assumed, **self.assumed}}
        return self.model_copy(update=doubts | {"choices": choices})
