"""corpus.toml: access, products, a glossary and details for files that have no front matter."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from pathspec import GitIgnoreSpec
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from engine.documents.access import Rule
from engine.documents.metadata import GroupNames, Metadata, Names, Text
from engine.documents.model import Product
from engine.documents.toml import read_toml
from engine.errors import SetupError

CORPUS_FILE = "corpus.toml"


def path_key(path: str) -> str:
    """A path as it is compared, so that a rule holds however a file system or a person spells it."""
    return unicodedata.normalize("NFC", path).casefold().strip().replace("\\", "/").removeprefix("./")


@lru_cache(maxsize=4096)
def _compile(pattern: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines([path_key(pattern)])


def matches(pattern: str, file: str) -> bool:
    return _compile(pattern).match_file(path_key(file))


def _check_patterns(patterns: Sequence[str]) -> None:
    for pattern in patterns:
        if not path_key(pattern) or path_key(pattern)[0] in "!#":
            raise ValueError(f'the pattern "{pattern}" cannot be used; for an exception, add a later pattern')
        _compile(pattern)


class ProductEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    aliases: Names = ()
    short_names: Names = ()
    paths: Names = ()
    # A document outside `paths` that mentions it still applies to all products.
    paths_only: bool = False

    @field_validator("paths")
    @classmethod
    def _usable(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        _check_patterns(paths)
        return paths

    @model_validator(mode="after")
    def _has_paths(self) -> Self:
        if self.paths_only and not self.paths:
            raise ValueError("`paths_only` needs `paths`")
        return self

    def covers(self, file: str) -> bool:
        return any(matches(pattern, file) for pattern in self.paths)


class Links(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # Where the folder is published.
    base: Text
    # What a site generator puts in place of ".md", such as ".html", "/" or nothing.
    page_ending: str | None = None

    @field_validator("base")
    @classmethod
    def _is_an_address(cls, base: str) -> str:
        if not re.fullmatch(r"(?i)https?://[^/#?]+[^#]*", base):
            raise ValueError('it must be a web address, such as "https://docs.example.com/manuals"')
        return base


class Corpus(BaseModel):
    model_config = ConfigDict(extra="forbid")

    access: dict[str, GroupNames] | None = None
    products: dict[str, ProductEntry] = {}
    glossary: dict[str, Text] = {}
    documents: dict[str, Metadata] = {}
    links: Links | None = None

    @field_validator("glossary")
    @classmethod
    def _has_words(cls, glossary: dict[str, str]) -> dict[str, str]:
        for short, long in glossary.items():
            if not (any(map(str.isalnum, short)) and any(map(str.isalnum, long))):
                raise ValueError(f'"{short}" needs a word on each side, as in psu = "power supply"')
        return glossary

    @field_validator("access")
    @classmethod
    def _usable(cls, access: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        _check_patterns(list(access))
        return access

    @field_validator("documents")
    @classmethod
    def _each_once(cls, documents: dict[str, Metadata]) -> dict[str, Metadata]:
        if len({path_key(file).lstrip("/") for file in documents}) < len(documents):
            raise ValueError("one file is listed twice, in different spellings")
        return documents

    @cached_property
    def _by_file(self) -> dict[str, Metadata]:
        return {path_key(file).lstrip("/"): metadata for file, metadata in self.documents.items()}

    def metadata_of(self, file: str) -> Metadata:
        return self._by_file.get(path_key(file), Metadata())

    def rule_for(self, file: str) -> Rule | None:
        """The last pattern of [access] that matches."""
        return next((rule for pattern, rule in reversed(self.pattern_rules.items()) if matches(pattern, file)), None)

    @cached_property
    def pattern_rules(self) -> dict[str, Rule]:
        return {
            pattern: Rule(place=f'the pattern "{pattern}" in {CORPUS_FILE}', groups=groups)
            for pattern, groups in (self.access or {}).items()
        }

    def products_of(self, file: str) -> list[str]:
        return [name for name, entry in self.products.items() if not entry.paths_only and entry.covers(file)]

    def catalogue(self, files: Sequence[str]) -> tuple[Product, ...]:
        return tuple(
            Product(
                name=name,
                aliases=entry.aliases,
                short_names=entry.short_names,
                files=tuple(filter(entry.covers, files)) if entry.paths_only else None,
            )
            for name, entry in self.products.items()
        )

    def idle_rules(self, files: Sequence[str]) -> list[str]:
        """Warnings for rules that match no file: a misspelt restriction protects nothing."""
        patterns = [("access", pattern) for pattern in self.access or ()]
        patterns += [(f"products.{name}", path) for name, entry in self.products.items() for path in entry.paths]
        present = set(map(path_key, files))
        return [
            f'{CORPUS_FILE}: "{pattern}" in [{table}] matches no file'
            for table, pattern in patterns
            if not any(matches(pattern, file) for file in files)
        ] + [f'{CORPUS_FILE}: [documents."{file}"] names no file' for file in self._by_file if file not in present]


def read_corpus(folder: Path) -> Corpus:
    try:
        # Also Corpus.toml and corpus.toml.txt: to overlook the file would open every document to everyone.
        found = sorted(path for path in folder.iterdir() if is_corpus_file(path.name))
        if len(found) > 1:
            raise SetupError(f"{folder} holds both {found[0].name} and {found[1].name}. Keep one.")
        return Corpus.model_validate(read_toml(found[0])) if found else Corpus()
    except OSError as error:
        raise SetupError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except ValidationError as error:
        raise SetupError(f"{folder / CORPUS_FILE}: {_describe(error)}") from error


def is_corpus_file(file: str) -> bool:
    return file.casefold() in (CORPUS_FILE, f"{CORPUS_FILE}.txt")


def _describe(error: ValidationError) -> str:
    fault = error.errors()[0]
    *tables, key = (str(part) for part in fault["loc"] if not isinstance(part, int))
    place = f"`{key}` in [{'.'.join(tables)}]" if tables else f"`{key}`"
    if fault["type"] == "extra_forbidden":
        models: dict[str, type[BaseModel]] = {"products": ProductEntry, "documents": Metadata, "links": Links}
        known = list((models[tables[0]] if tables else Corpus).model_fields)
        if meant := get_close_matches(key.casefold(), known, n=1):
            return f"{place} is unknown. Did you mean `{meant[0]}`?"
        return f"{place} is unknown. Use one of: {', '.join(known)}."
    if fault["type"] == "missing":
        return f"{place} is missing."
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}."
    forms = {"tuple_type": 'a list, such as ["a", "b"]', "string_type": "text in quotes"}
    forms |= dict.fromkeys(("bool_type", "bool_parsing"), "true or false")
    form = "a date, as YYYY-MM-DD" if key == "date" else forms.get(fault["type"], "a table")
    return f"{place} must be {form}."
