"""A product that was found in the documents, rather than declared."""

from dataclasses import dataclass, field


@dataclass
class Found:
    name: str
    files: set[str] = field(default_factory=set)
    # These name it wherever they stand.
    aliases: set[str] = field(default_factory=set)
    # These name it only where the sentence shows it, and may fit others too: "10 kW", "shredder".
    short_names: set[str] = field(default_factory=set)
