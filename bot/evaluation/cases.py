"""A case file: one JSON object a line."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from engine.answer.findings import RouteName, Status
from engine.documents.readers.decode import decode
from engine.errors import SetupError


class _Strict(BaseModel):
    # A misspelt expectation would be a check that cannot fail.
    model_config = ConfigDict(extra="forbid")


class Place(_Strict):
    file: str
    section: str | None = None

    def __str__(self) -> str:
        return f"{self.file} ({self.section})" if self.section else self.file


class Turn(_Strict):
    say: str
    # In the file they are relative to its own folder.
    attach: list[Path] = []
    status: list[Status] | None = None
    says: list[list[str]] = []
    never_says: list[str] = []
    cites: list[Place] = []
    cites_first: list[Place] | None = None
    never_cites: list[str] = []
    options: list[str] = []
    verdicts: list[list[str]] | None = None
    value: float | None = None
    urgent: bool | None = None
    route: RouteName | None = None
    tools: list[str] | None = None

    @field_validator("says", "verdicts", mode="before")
    @classmethod
    def _as_choices(cls, wanted: object) -> object:
        return [[one] if isinstance(one, str) else one for one in wanted] if isinstance(wanted, list) else wanted

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.say or self.attach):
            raise ValueError("a turn needs `say` or `attach`")
        return self


class Case(BaseModel):
    id: str
    kind: str = "other"
    groups: list[str] = []
    turns: list[Turn] = Field(min_length=1)


def read_cases(path: Path) -> list[Case]:
    try:
        lines = decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    cases = []
    for number, line in enumerate(lines, start=1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "each line must be one JSON object"
            raise SetupError(f"{path}, line {number}: {place}: {fault['msg']}.") from error
    for turn in (turn for case in cases for turn in case.turns):
        turn.attach = [path.parent / file for file in turn.attach]
    return cases
