"""The call that ends a run."""

from typing import Literal

from pydantic import Field

from engine.agent.tool import Arguments

FINISH = "finish"
FINISH_DESCRIPTION = (
    "End the run. Give the labels of the passages that answer, best first; or the one detail that the asker must "
    "supply; or neither, if the documents do not answer."
)


class Finish(Arguments):
    evidence: list[str] = Field(default=[], description="Labels such as DOC-1#2, from this run's results.")
    clarify: Literal["product", "serial", "part"] | None = Field(default=None, description="The missing detail.")
    options: list[str] = Field(default=[], description="With clarify: the products or parts to choose from.")
