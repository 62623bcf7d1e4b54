"""Agent Skills from the folder's `skills/`."""

from pathlib import Path

from engine.documents.access import Access
from engine.documents.model import Record


class Skill(Record):
    name: str
    description: str
    body: str
    access: Access


def read_skills(folder: Path) -> tuple[list[Skill], list[str]]:
    """The folder's skills, and warnings for the admin."""
    return [], []
