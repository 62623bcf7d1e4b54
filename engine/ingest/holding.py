"""Carries restrictions from the stored library over to the folder as it is now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.documents.access import Rule
from engine.documents.corpus import Corpus, matches
from engine.documents.folder import Listing
from engine.documents.library import Library
from engine.documents.reading import Reading
from engine.documents.restrictions import Present, Restriction, Restrictions
from engine.documents.rules import stated_rules
from engine.documents.skill import read_skills
from engine.errors import SetupError


@dataclass(frozen=True)
class Holding:
    # By file: the rules that are held for it, and those together with the ones that the folder states.
    held: dict[str, tuple[Rule, ...]]
    rules: dict[str, tuple[Rule, ...]]
    departed: list[Restriction]
    released: tuple[str, ...]


def carry_over(
    stored: Library,
    departed: Sequence[Restriction],
    folder: Path,
    corpus: Corpus,
    listing: Listing,
    readings: Mapping[str, Reading],
    release: Sequence[str],
) -> Holding:
    """`release` holds patterns of the files that the admin lets go."""
    unread = dict.fromkeys([*listing.refused, *listing.pictures], Reading())
    files = {file: Present(stated_rules(file, r, corpus), r.sections) for file, r in {**unread, **readings}.items()}
    files |= {
        d.file: Present(d.rules, d.sections) for skill in read_skills(folder, corpus, {})[0] for d in skill.documents
    }
    # A document from no file, such as a kept answer, has no rules.
    earlier = [d for d in (*stored.documents, *(d for skill in stored.skills for d in skill.documents)) if d.rules]
    restrictions = Restrictions(earlier, departed, files, corpus)
    held = restrictions.held()
    released = set()
    for pattern in release:
        if not (named := [file for file in held if file == pattern or matches(pattern, file)]):
            raise SetupError(f'No file that is still restricted matches "{pattern}". Ingest without it to list them.')
        released.update(named)
    held = {file: rules for file, rules in held.items() if file not in released}
    rules = {file: (*present.rules, *held.get(file, ())) for file, present in files.items()}
    return Holding(held, rules, restrictions.departed(), tuple(sorted(released)))
