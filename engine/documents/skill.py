"""Agent Skills from the folder's `skills/`. They are text to follow: nothing in them is ever run."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from engine.documents.access import EVERYONE, Access, Rule, access_by
from engine.documents.corpus import Corpus
from engine.documents.folder import read_path
from engine.documents.metadata import split_front_matter
from engine.documents.model import Block, Document, Record, Section
from engine.documents.readers.decode import decode
from engine.documents.reading import Reading, read_file, size_limit

_MOST_REFERENCES = 50


class Skill(Record):
    name: str
    description: str
    access: Access
    body: Document
    # By path from the skill's folder.
    references: dict[str, Document] = {}
    version: str = ""
    owner: str = ""
    allowed_tools: tuple[str, ...] | None = None

    @property
    def documents(self) -> list[Document]:
        return [self.body, *self.references.values()]


def _as_names(value: object) -> object:
    """The format separates names by spaces. Commas allow a name of several words."""
    if not isinstance(value, str):
        return value
    return [name.strip() for name in value.split("," if "," in value else None) if name.strip()]


_Names = Annotated[tuple[str, ...] | None, BeforeValidator(_as_names)]


class _Metadata(BaseModel):
    version: str = ""
    owner: str = ""
    groups: _Names = None


class _Header(BaseModel):
    name: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=64)
    description: str = Field(min_length=1, max_length=1024)
    allowed_tools: _Names = Field(default=None, alias="allowed-tools")
    metadata: _Metadata = _Metadata()


def read_skills(folder: Path, corpus: Corpus, held: Mapping[str, tuple[Rule, ...]]) -> tuple[list[Skill], list[str]]:
    """The folder's skills, and warnings for the admin. A skill that cannot be read is left out."""
    skills, warnings = [], []
    for home in sorted(path for path in folder.glob("skills/[!.]*") if path.is_dir()):
        try:
            skills.append(_read_skill(folder, home, corpus, held))
        except ValidationError as error:
            fault = error.errors()[0]
            warnings.append(f"skills/{home.name} is left out: {'.'.join(map(str, fault['loc']))}: {fault['msg']}")
        except (ValueError, OSError) as error:
            warnings.append(f"skills/{home.name} is left out: {' '.join(str(error).split())}")
    return skills, warnings


def _read_skill(folder: Path, home: Path, corpus: Corpus, held: Mapping[str, tuple[Rule, ...]]) -> Skill:
    # A link could show a restricted document to everyone who may use the skill.
    own = [p for p in sorted(home.rglob("*")) if p.resolve() == folder.resolve() / p.relative_to(folder)]
    own = [path for path in own if not any(part.startswith(".") for part in path.relative_to(home).parts)]
    main = next((path for path in own if path.parent == home and path.name.casefold() == "skill.md"), None)
    if main is None:
        raise ValueError("it has no SKILL.md of its own")
    file, reading = _reading(folder, main)
    if fault := reading.fault or reading.front_matter.fault:
        raise ValueError(fault)
    front_matter, text = split_front_matter(decode(main.read_bytes()))
    header = _header(front_matter.own)
    if header.name != home.name:
        raise ValueError(f"its name, {header.name}, must be that of its folder")
    groups = (EVERYONE,) if header.metadata.groups is None else header.metadata.groups
    readers = Rule(place="groups under metadata in SKILL.md, or their default", groups=groups)
    # A document's own front matter is part of its text. A skill's is only settings.
    steps = read_file(file, text.encode()).sections
    if not steps:
        raise ValueError("SKILL.md has no steps")
    reading = reading.model_copy(update={"sections": steps})
    body = _document(f"skills/{header.name}", file, reading, [readers, *held.get(file, ())], corpus)
    others = [p for p in own if p != main and size_limit(p.name) and p.relative_to(home).parts[0] != "scripts"]
    references = {}
    for path in others[:_MOST_REFERENCES]:
        name, other = _reading(folder, path)
        if other.sections:
            rules = [*body.rules, *held.get(name, ())]
            references[path.relative_to(home).as_posix()] = _document(name, name, other, rules, corpus)
    about = header.metadata.model_dump(exclude={"groups"}) | header.model_dump(exclude={"metadata"})
    return Skill(**about, access=body.access, body=body, references=references)


def _reading(folder: Path, path: Path) -> tuple[str, Reading]:
    file = path.relative_to(folder).as_posix()
    return file, read_path(folder, file)


def _header(loaded: Mapping[str, Any]) -> _Header:
    if not loaded:
        raise ValueError("SKILL.md must open with front matter that gives its name and description")
    values = {key.casefold(): value for key, value in loaded.items()}
    misplaced = set(values)
    if isinstance(values.get("metadata"), dict):
        values["metadata"] = {key.casefold(): value for key, value in values["metadata"].items()}
        misplaced |= values["metadata"].keys() - {"groups"}
    # Ignored, such a key would leave the skill open to everyone.
    for key in sorted(misplaced):
        if get_close_matches(key, ["groups", "access"], cutoff=0.8):
            raise ValueError(f"`{key}` has no effect there; give its readers as groups under metadata")
    return _Header.model_validate(values)


def _document(id_: str, file: str, reading: Reading, inherited: Iterable[Rule], corpus: Corpus) -> Document:
    """One section, so that a process is always shown whole."""
    title = reading.title or id_
    blocks: list[Block] = []
    for section in reading.sections:
        heading = (
            [Block(kind="paragraph", text=f"{section.heading}:")] if section.path[-1:] not in ((), (title,)) else []
        )
        blocks += [*heading, *section.blocks]
    # An [access] table need not mention skills, but a pattern that matches one narrows it.
    rules = [*inherited, *filter(None, [corpus.rule_for(file)])]
    if reading.front_matter.metadata.access is not None:
        rules.append(Rule(place=f"the front matter of {file}", groups=reading.front_matter.metadata.access))
    if reading.front_matter.fault:
        rules = [Rule(place=f"the front matter of {file}, which cannot be read")]
    section = Section(number=1, path=(title,), blocks=tuple(blocks))
    return Document(id=id_, file=file, title=title, access=access_by(rules), rules=tuple(rules), sections=(section,))
