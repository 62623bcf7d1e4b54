"""Which groups a person is in, and who can read a channel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.slack.api import Refused
from bot.slack.settings import SlackSettings
from bot.slack.workspace import Standing, User, Workspace
from engine.documents.access import EVERYONE, Access, Groups

Bindings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    standing: Standing
    groups: Groups
    is_supervisor: bool


@dataclass(frozen=True)
class Audience:
    """The groups of each kind of reader in a channel."""

    readers: frozenset[Groups]
    is_public: bool

    def may_read(self, access: Access) -> bool:
        return all(map(access.allows, self.readers))


class Directory:
    """It fails closed: when Slack will not say, it raises SlackError."""

    def __init__(self, workspace: Workspace, settings: SlackSettings, bindings: Bindings) -> None:
        self.workspace = workspace
        self.bindings = bindings
        self._settings = settings

    async def person(self, id_: str) -> Person:
        await self.workspace.refresh()
        user = await self.workspace.user.get(id_)
        (groups,) = await self._groups([user])
        return Person(user.id, user.name, user.standing, groups, self._settings.supervisors in groups)

    async def members(self, group: str) -> list[str]:
        """The ids of the people whom the admin put in a group."""
        await self.workspace.refresh()
        rosters = [await self.roster(source) for source in self.bindings.get(group.casefold(), ())]
        users = await self.workspace.users(frozenset[str]().union(*rosters))
        return sorted(user.id for user in users if user.exists and _is_person(user))

    async def audience(self, channel_id: str) -> Audience:
        await self.workspace.refresh()
        channel = await self.workspace.channel.get(channel_id)
        users = await self.workspace.users(await self.workspace.members.get(channel_id))
        declared = frozenset(self._settings.channels.get(channel_id, ()))
        # The admin's word is about the workspace's own members: a guest or an outsider still narrows the audience.
        people = list(filter(_is_person, users))
        readers = {
            groups | declared if user.standing == "member" else groups
            for user, groups in zip(people, await self._groups(people), strict=True)
        }
        if channel.is_public:
            # It can be read without joining it, and from elsewhere if it is shared.
            readers.add(declared | {EVERYONE})
            if channel.is_external or (channel.is_org_wide and not declared):
                readers.add(frozenset())
        # With nobody listed, nothing is known of whoever comes to read.
        return Audience(frozenset(readers or [frozenset()]), channel.is_public)

    async def may_show(self, channel_id: str, access: Access) -> bool:
        return not access.clauses or (await self.audience(channel_id)).may_read(access)

    async def _groups(self, users: Sequence[User]) -> list[Groups]:
        """Of each, with every roster read once."""
        people = {user.id for user in users if _is_person(user)}
        members = {user.id for user in users if user.standing == "member"}
        groups = {user.id: {EVERYONE} if user.id in members else set() for user in users}
        for group, sources in self.bindings.items():
            for source in sources:
                # Only full members can be in a user group, whatever a list from a moment ago says.
                if eligible := members if source[0] == "S" else people:
                    for id_ in eligible & await self.roster(source):
                        groups[id_].add(group)
        return [frozenset(groups[user.id]) for user in users]

    async def roster(self, source: str) -> frozenset[str]:
        if source[0] in "UW":
            return frozenset([source])
        if source[0] == "S":
            user_group = (await self.workspace.user_groups()).get(source)
            return user_group.members if user_group else frozenset()
        try:
            # Anyone may join a public channel, so it grants nothing.
            is_public = (await self.workspace.channel.get(source)).is_public
            return frozenset() if is_public else await self.workspace.members.get(source)
        except Refused as refusal:
            if refusal.code in ("channel_not_found", "not_in_channel"):
                return frozenset()
            raise


def _is_person(user: User) -> bool:
    return user.standing not in ("bot", "deactivated")
