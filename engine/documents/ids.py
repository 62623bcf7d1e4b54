"""Gives each file an id of its own, and finds the files that a `supersedes` means."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from engine.documents.corpus import path_key
from engine.documents.metadata import Metadata


def unique_ids(stated: Mapping[str, Metadata], reach: Mapping[str, float]) -> tuple[dict[str, str], list[str]]:
    """The ids, and warnings. Files of wider `reach` choose first, so that no id tells of a more restricted file."""

    def rank(file: str) -> tuple[bool, float]:
        # A revision takes over the id that it supersedes.
        return stated[file].id in stated[file].supersedes, reach[file]

    ids: dict[str, str] = {}
    owners: dict[str, str] = {}
    uses: Counter[str] = Counter()
    warnings = []
    for _, peers in groupby(sorted(stated, key=lambda f: (rank(f), str(stated[f].date or "")), reverse=True), rank):
        files = list(peers)
        for file in (file for file in files if stated[file].id):
            wanted = stated[file].id
            owner = owners.setdefault(wanted.casefold(), file)
            ids[file] = wanted if owner == file else f"{wanted} ({file})"
            if owner != file:
                warnings.append(f"{file}: its id {wanted} is also that of {owner}; give each its own")
        candidates = {file: _default_ids(file) for file in files if file not in ids}
        uses.update(name.casefold() for names in candidates.values() for name in names)
        for file, names in candidates.items():
            free = (name for name in names if uses[name.casefold()] == 1 and name.casefold() not in owners)
            ids[file] = next(free, f"{file} ({len(ids)})")
            owners[ids[file].casefold()] = file
    return ids, warnings


def _default_ids(file: str) -> list[str]:
    """Shortest first: the name, then with more and more of its folder, then with its ending."""
    parts = PurePosixPath(file).with_suffix("").parts
    return [*("/".join(parts[start:]) for start in reversed(range(len(parts)))), file, f"./{file}"]


def superseded_ids(
    stated: Mapping[str, Metadata], ids: Mapping[str, str]
) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """What each file withdraws, and warnings. A name that no file has stays as it is."""
    names = _Names(stated, ids)
    resolved, warnings = {}, []
    for file, metadata in stated.items():
        old = []
        for name in dict.fromkeys(metadata.supersedes):
            meant = names.meant(path_key(name), file)
            old += [ids[other] for other in meant] or [name]
            if not meant and path_key(name) != path_key(metadata.id):
                warnings.append(f"{file}: it supersedes {name}, but no document has that id")
            elif len(meant) > 1:
                warnings.append(f"{file}: it supersedes {name}, which withdraws all of {', '.join(meant)}")
        resolved[file] = tuple(dict.fromkeys(name for name in old if name != ids[file]))
    return resolved, [*warnings, *_circles(resolved, ids)]


class _Names:
    def __init__(self, stated: Mapping[str, Metadata], ids: Mapping[str, str]) -> None:
        self._ids = ids
        self._stating: defaultdict[str, list[str]] = defaultdict(list)
        self._called: defaultdict[str, list[str]] = defaultdict(list)
        for file, metadata in stated.items():
            self._stating[path_key(metadata.id)].append(file)
            forms = _default_ids(file)[-3:] if metadata.id else _default_ids(file)
            for name in dict.fromkeys(map(path_key, [ids[file], *forms])):
                self._called[name].append(file)

    def meant(self, name: str, by: str) -> list[str]:
        """Every other file that states this id. Of those that merely have this name, the nearest."""
        stating = [file for file in self._stating[name] if file != by]
        called = [file for file in self._called[name] if file != by and file not in stating]
        if self._stating[name]:
            return [*stating, *(file for file in called if path_key(self._ids[file]) == name)]
        return _nearest(called, by)


def _nearest(files: Sequence[str], to: str) -> list[str]:
    home = PurePosixPath(to).parent.parts

    def nearness(file: str) -> tuple[int, bool]:
        folder = PurePosixPath(file).parent.parts
        return sum(folder[: depth + 1] == home[: depth + 1] for depth in range(len(folder))), folder == home

    best = max(map(nearness, files), default=None)
    return [file for file in files if nearness(file) == best]


def _circles(resolved: Mapping[str, tuple[str, ...]], ids: Mapping[str, str]) -> Iterator[str]:
    withdrawn_by = {ids[file]: old for file, old in resolved.items()}
    for file, old in resolved.items():
        for name in old:
            if ids[file] in withdrawn_by.get(name, ()):
                yield f"{file}: it and {name} supersede each other, so neither supplies answers"
