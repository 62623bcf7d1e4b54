"""Content that was restricted stays so, wherever it turns up, until the admin says otherwise.

A rule is held for a file that was under it at the last ingestion, and for new text that is largely that of a file
which was. A held rule is one of the document's own from then on, so it is carried forward in the same way.
"""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from engine.documents.access import EVERYONE, Access, Rule, access_by, group_set
from engine.documents.corpus import Corpus, path_key
from engine.documents.model import Document, Record, Section
from engine.documents.rules import ENTRY, FRONT_MATTER, NO_PATTERN, is_fault
from engine.documents.shingles import ShingleIndex, Shingles, among, shingles_of, union

# How much of restricted text makes a copy. Less will do if its file vanished just as the new one came.
_COPY_SHARE = 0.5
_RENAME_SHARE = 0.2
# Fewer shingles than these may be chance, or one sentence that two documents both say.
_FEW = 5
_EXCERPT = 20


class Restriction(Record):
    """Restricted content that has left the folder. `file` is "" once that path has other content."""

    file: str
    origin: str
    rules: tuple[Rule, ...]
    # As base64. No text is kept.
    hashes: str

    @property
    def shingles(self) -> Shingles:
        return np.frombuffer(base64.b64decode(self.hashes), "<u4")


@dataclass(frozen=True)
class Present:
    """A file as it is now, with the rules that the folder states for it. It has no sections if it is unreadable."""

    rules: tuple[Rule, ...]
    sections: tuple[Section, ...]


@dataclass(frozen=True)
class _Source:
    file: str
    rules: tuple[Rule, ...]
    shingles: Shingles
    just_vanished: bool


def _restricts(rule: Rule) -> bool:
    return EVERYONE not in group_set(rule.groups) and not is_fault(rule)


def _blocks(sections: Iterable[Section]) -> list[object]:
    return [section.blocks for section in sections]


class Restrictions:
    """`earlier` are the documents of the last ingestion, and `departed` what had left the folder before it."""

    def __init__(
        self, earlier: Iterable[Document], departed: Sequence[Restriction], files: Mapping[str, Present], corpus: Corpus
    ) -> None:
        self._earlier = {document.file: document for document in earlier if document.sections}
        self._restricted = {file: d for file, d in self._earlier.items() if any(map(_restricts, d.rules))}
        self._departed = departed
        self._files = files
        self._corpus = corpus
        self._shingles: dict[str, Shingles] = {}
        self._open: dict[Access, Shingles] = {}

    def held(self) -> dict[str, tuple[Rule, ...]]:
        """By file, the rules that apply besides those that the folder states."""
        if not self._restricted and not self._departed:
            return {}
        held = {file: tuple(dict.fromkeys(self._held_for(file))) for file in self._files}
        return {file: rules for file, rules in held.items() if rules}

    def departed(self) -> list[Restriction]:
        """All that must be remembered after this ingestion."""
        kept = [each.model_copy(update={"file": ""}) if self._has_text(each.file) else each for each in self._departed]
        for file, document in self._restricted.items():
            if self._has_text(file) and (not self._is_changed(file) or self._is_edited(file)):
                continue
            hashes = base64.b64encode(self._earlier_shingles(file).astype("<u4").tobytes()).decode()
            path = "" if self._has_text(file) else file
            kept.append(Restriction(file=path, origin=file, rules=document.rules, hashes=hashes))
        return kept

    def _has_text(self, file: str) -> bool:
        return file in self._files and bool(self._files[file].sections)

    def _is_changed(self, file: str) -> bool:
        return file not in self._earlier or _blocks(self._earlier[file].sections) != _blocks(self._files[file].sections)

    def _is_edited(self, file: str) -> bool:
        """Rather than replaced."""
        before = self._earlier_shingles(file)
        return bool(among(before, shingles_of(self._files[file].sections)).sum() >= _COPY_SHARE * len(before))

    def _earlier_shingles(self, file: str) -> Shingles:
        if file not in self._shingles:
            self._shingles[file] = shingles_of(self._earlier[file].sections)
        return self._shingles[file]

    def _held_for(self, file: str) -> Iterator[Rule]:
        if file in self._earlier:
            origins = [(file, self._earlier[file].rules)]
        else:
            origins = [(file, each.rules) for each in self._departed if each.file == file]
        if self._has_text(file) and self._is_changed(file):
            origins += [(source.file, source.rules) for source in self._sources_of(file) if source.file != file]
        for origin, rules in origins:
            yield from self._still_due(file, origin, rules)

    def _still_due(self, file: str, origin: str, rules: tuple[Rule, ...]) -> Iterator[Rule]:
        """Those of the origin's rules that the admin has not replaced."""
        stated = self._files[file].rules
        known = {(rule.place, rule.groups) for rule in rules}
        own_places = (FRONT_MATTER, ENTRY, self._place_by_path.get(path_key(file)))
        if any(rule.place in own_places and (rule.place, rule.groups) not in known for rule in stated):
            # Something new has been said of this very file.
            return
        for rule in filter(_restricts, rules):
            # Where its pattern is still there, that says who the readers are now.
            groups = self._pattern_groups.get(rule.place, rule.groups)
            due = Rule(place=rule.place, groups=groups, held_from=rule.held_from or origin)
            if _restricts(due) and not self._is_replaced(file, due):
                yield due

    @cached_property
    def _pattern_groups(self) -> dict[str, tuple[str, ...]]:
        return {rule.place: rule.groups for rule in self._corpus.pattern_rules.values()}

    @cached_property
    def _place_by_path(self) -> dict[str, str]:
        return {path_key(pattern).lstrip("/"): rule.place for pattern, rule in self._corpus.pattern_rules.items()}

    def _is_replaced(self, file: str, due: Rule) -> bool:
        stated = self._files[file].rules
        if any(
            rule.place == due.place or (rule.groups and group_set(rule.groups) <= group_set(due.groups))
            for rule in stated
        ):
            return True
        # The file has stayed where it was, and the admin has added a pattern that wins over the one it had.
        is_overruled = due.place == NO_PATTERN or due.place in self._pattern_groups
        return due.held_from == file and is_overruled and self._corpus.rule_for(file) is not None

    @cached_property
    def _sources(self) -> list[_Source]:
        return [
            *(
                _Source(f, d.rules, self._earlier_shingles(f), f not in self._files)
                for f, d in self._restricted.items()
            ),
            *(_Source(each.origin, each.rules, each.shingles, False) for each in self._departed),
        ]

    @cached_property
    def _index(self) -> ShingleIndex:
        return ShingleIndex([source.shingles for source in self._sources])

    def _sources_of(self, file: str) -> Iterator[_Source]:
        """The restricted contents that a new or changed file repeats."""
        shingles, access = shingles_of(self._files[file].sections), access_by(self._files[file].rules)
        is_new, name = file not in self._earlier, path_key(PurePosixPath(file).name)
        news = shingles
        if not is_new and _is_within(access, self._earlier[file]):
            news = shingles[~among(shingles, self._earlier_shingles(file))]
        shared = self._index.shared(news)
        for place, source in enumerate(self._sources):
            is_renamed = is_new and source.just_vanished
            share = _RENAME_SHARE if is_renamed else _COPY_SHARE
            is_moved = is_renamed and name == path_key(PurePosixPath(source.file).name)
            if (is_moved and not self._was_readable(shingles, access)) or (
                place in shared and self._repeats(shingles, source.shingles, share, access)
            ):
                yield source

    def _readable(self, access: Access) -> Shingles:
        if access not in self._open:
            files = (file for file, document in self._earlier.items() if _is_within(access, document))
            self._open[access] = union(map(self._earlier_shingles, files))
        return self._open[access]

    def _was_readable(self, shingles: Shingles, access: Access) -> bool:
        return bool(among(shingles, self._readable(access)).sum() >= _COPY_SHARE * len(shingles))

    def _repeats(self, shingles: Shingles, source: Shingles, share: float, access: Access) -> bool:
        """What the file's readers could already read elsewhere, such as a letterhead, is no secret."""
        common = among(source, shingles)
        if common.sum() < _FEW and common.sum() < share * len(shingles):
            return False
        secret = ~among(source, self._readable(access))
        told = int((common & secret).sum())
        is_copy = told >= max(1, share * secret.sum()) and (told >= _FEW or common.sum() >= share * len(shingles))
        return bool(is_copy or told >= max(_EXCERPT, _COPY_SHARE * len(shingles)))


def _is_within(access: Access, document: Document) -> bool:
    """Whether all whom `access` lets in could read the document, by its rules: a broken folder closes all."""
    needed = access_by(document.rules).clauses
    return all(
        EVERYONE in clause or any(own and set(own) <= set(clause) for own in access.clauses) for clause in needed
    )
