"""The documents' side: which groups each needs, and where that is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from engine.answer.lines import Line, headline, item, plain
from engine.documents.access import EVERYONE, Access
from engine.documents.corpus import path_key
from engine.documents.library import Library
from engine.documents.model import Document
from engine.errors import SetupError
from engine.text.counting import counted, first_few


def everything_in(library: Library) -> list[Document]:
    return [
        *library.documents,
        *(part for skill in library.skills for part in (skill.body, *skill.references.values())),
    ]


def find(library: Library, name: str) -> Document:
    wanted, documents = path_key(name), everything_in(library)
    spellings = [(d, (d.id, d.file, d.title, Path(d.file).name, Path(d.file).stem)) for d in documents]
    for way in range(5):
        found = [document for document, names in spellings if path_key(names[way]) == wanted]
        if len(found) == 1:
            return found[0]
        if found:
            raise SetupError(
                f"Several documents are called {name!r}. Give one of: {first_few([d.file for d in found], 8)}"
            )
    known = {path_key(each): each for _, names in spellings for each in names}
    near = [known[key] for key in get_close_matches(wanted, known, n=3)]
    hint = f"Did you mean {' or '.join(near)}?" if near else "`shoptalk access` lists them."
    raise SetupError(f"No document has the id, file or title {name!r}. {hint}")


def needs(access: Access) -> str:
    # A clause adds nothing beside a narrower one.
    clauses = [clause for clause in access.clauses if not any(set(other) < set(clause) for other in access.clauses)]
    if len(clauses) == 1:
        return " or ".join(clauses[0]) or "no one"
    return " and ".join(f"({' or '.join(clause)})" if len(clause) > 1 else clause[0] for clause in clauses)


def overview(library: Library, documents: Iterable[Document]) -> Iterator[Line]:
    by_readers = defaultdict(list)
    for document in sorted(documents, key=lambda document: -document.access.reach):
        by_readers[needs(document.access)].append(document)
    for readers, theirs in by_readers.items():
        yield headline(f"For {readers}: {counted(len(theirs), 'document')}")
        for document in theirs:
            withdrawn = ", superseded" if document.id.casefold() in library.superseded else ""
            yield item(f"{document.file} ({document.id}{withdrawn})")


def explain(library: Library, document: Document) -> Iterator[Line]:
    yield headline(f"{document.title} ({document.id}, {document.file})")
    yield plain(f"It is for {needs(document.access)}.")
    for clause in document.access.clauses:
        for place in _places(library, document, clause):
            yield item(f"{' or '.join(clause) or 'no one'}: from {place}")
    if any(EVERYONE in clause for clause in document.access.clauses):
        yield plain("The group everyone is all full members of the workspace, and no guest or outsider.")
    if newer := [d.id for d in library.documents if document.id.casefold() in map(str.casefold, d.supersedes)]:
        yield plain(f"It is superseded by {', '.join(newer)}, so its readers see it only in comparisons.")


def _places(library: Library, document: Document, clause: tuple[str, ...]) -> list[str]:
    places = [rule.source for rule in document.rules if Access.any_of(rule.groups).clauses == (clause,)]
    basis = {name.casefold() for name in document.rests_on}
    places += [
        f"{other.id}, which it rests on"
        for other in library.documents
        if other.id.casefold() in basis and clause in other.access.clauses
    ]
    if places:
        return places
    if document.rules:
        return ["a fault in the folder, which closed it. `shoptalk ingest FOLDER` names the fault"]
    return ["what was chosen or held when the answer was kept"]
