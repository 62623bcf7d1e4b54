"""The platform's side: who is in the groups, and through what."""

from collections.abc import AsyncIterator

from bot.chat.directory import Directory, Person
from engine.answer.lines import Line, headline, item, plain
from engine.documents.access import EVERYONE, Access, Groups
from engine.text.counting import counted

_STANDINGS = {
    "member": "a full member",
    "guest": "a guest",
    "outsider": "unknown, or from outside the workspace",
    "bot": "a bot",
    "deactivated": "deactivated",
}


async def readers(directory: Directory, access: Access) -> AsyncIterator[Line]:
    named = frozenset(group for clause in access.clauses for group in clause)
    ids = {id_ for group in named for id_ in await directory.members(group)}
    people = [person for id_ in ids if access.allows((person := await directory.person(id_)).groups)]
    if access.allows(frozenset([EVERYONE])):
        people = [person for person in people if person.standing != "member"]
        yield headline(f"Every full member may read it{', and these others' if people else ''}.")
    else:
        yield headline(f"{counted(len(people), 'person', 'people')} may read it.")
    for person in sorted(people, key=lambda person: (person.name.casefold(), person.id)):
        yield item(f"{person.name} ({person.id}): {await _memberships(directory, person, named)}")
    for group in sorted(named - directory.bindings.keys() - {EVERYONE}):
        yield plain(f"The group {group} is bound to nothing. `shoptalk doctor` gives the line to add.")


async def introduce(directory: Directory, person: Person) -> list[Line]:
    groups = await _memberships(directory, person, person.groups) or "none"
    return [headline(f"{person.name} ({person.id}) is {_STANDINGS[person.standing]}."), plain(f"Groups: {groups}.")]


def verdict(person: Person, access: Access) -> Line:
    if access.allows(person.groups):
        return headline(f"{person.name} may read it.")
    if () in access.clauses:
        return headline(f"{person.name} may not read it, and no one may.")
    lacking = [" or ".join(clause) for clause in access.clauses if person.groups.isdisjoint(clause)]
    return headline(f"{person.name} may not read it: they are not in {', nor in '.join(lacking)}.")


async def _memberships(directory: Directory, person: Person, among: Groups) -> str:
    parts = []
    for group in sorted(person.groups & among):
        sources = [
            await directory.workspace.describe(source) if source != person.id else "their own id"
            for source in directory.bindings.get(group, ())
            if person.id in await directory.workspace.roster(source)
        ]
        parts.append(f"{group}, through {' and '.join(sources)}" if sources else group)
    return "; ".join(parts)
