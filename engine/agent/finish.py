"""The call that ends a run."""

from typing import Literal

from pydantic import Field

from engine.agent.tool import Arguments

FINISH = "finish"
FINISH_DESCRIPTION = "End with the answer, or with one question back. With no arguments, it says not found."


class Claim(Arguments):
    source: str = Field(description="A label, such as DOC-1#2.")
    quote: str = Field(max_length=2500, description="Its exact words that bear out the text. … skips words.")
    text: str = Field(default="", max_length=600, description="One or two short sentences for the asker.")


class Finish(Arguments):
    claims: list[Claim] = Field(default=[], max_length=8, description="The direct answer first.")
    evidence: list[str] = Field(default=[], description="Labels of passages to show whole, such as steps.")
    missing: str = Field(default="", max_length=100, description="Names a part of the question left unanswered.")
    accept: bool = Field(default=False, description="Send the latest reply by code, as it is.")
    clarify: Literal["product", "serial", "part", "which"] | None = Field(default=None, description="What to ask for.")
    options: list[str] = Field(default=[], description="With clarify: the choices, as the passages name them.")
