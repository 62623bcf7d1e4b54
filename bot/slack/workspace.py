"""What Slack says about people, channels and user groups."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bot.slack.api import Api, Json, Refused, SlackError
from bot.slack.cache import Cache
from bot.slack.settings import Timing
from engine.store.chat import changes_since, note_change
from engine.store.database import Database

Standing = Literal["member", "guest", "outsider", "bot", "deactivated"]

USER_GROUPS = "user groups"
_WORTH_LISTING_EVERYONE = 50


@dataclass(frozen=True)
class Identity:
    """The bot's own."""

    team: str
    user: str
    bot: str


@dataclass(frozen=True)
class User:
    id: str
    name: str
    standing: Standing
    exists: bool = True


@dataclass(frozen=True)
class Channel:
    is_public: bool
    is_direct: bool
    has_bot: bool
    is_archived: bool
    # Shared with another organisation, or with other workspaces of this one.
    is_external: bool
    is_org_wide: bool


@dataclass(frozen=True)
class UserGroup:
    handle: str
    members: frozenset[str]


class Workspace:
    """Every look-up raises SlackError when Slack will not say. A short-lived caller needs no database."""

    def __init__(self, api: Api, database: Database | None, me: Identity, timing: Timing) -> None:
        self._api, self._database, self._me = api, database, me
        self._longest_kept = max(timing.profile, timing.membership)
        self._changes: dict[str, float] = {}
        self._listing = asyncio.Lock()
        self.user = Cache(self._fetch_user, timing.profile)
        self.channel = Cache(self._fetch_channel, timing.profile)
        self.members = Cache(self._fetch_members, timing.membership)
        self._user_groups = Cache(self._fetch_user_groups, timing.membership)

    async def refresh(self) -> None:
        """Forget what Slack has told any process is out of date."""
        # SQLite serves one process, which forgets as it is told.
        if self._database is None or self._database.is_sqlite:
            return
        async with self._database.glance() as connection:
            changes = await changes_since(connection, time.time() - 2 * self._longest_kept)
        for subject, _ in changes.items() - self._changes.items():
            self._forget(subject)
        self._changes = changes

    async def note_change(self, subject: str) -> None:
        """Tells this process, and any other, that what it knows of a user, a channel or the groups is out of date."""
        self._forget(subject)
        if self._database is not None:
            async with self._database.transaction(brief=True) as connection:
                await note_change(connection, subject)

    def _forget(self, subject: str) -> None:
        for cache in (self.user, self.channel, self.members, self._user_groups):
            cache.drop(subject)

    async def user_groups(self) -> dict[str, UserGroup]:
        """The enabled ones, by id."""
        return await self._user_groups.get(USER_GROUPS)

    async def users(self, ids: Collection[str]) -> list[User]:
        async with self._listing:
            if sum(id_ not in self.user for id_ in ids) > _WORTH_LISTING_EVERYONE:
                # One by one, a large channel would use up minutes of the rate limit. Outsiders are not listed.
                with suppress(SlackError):
                    asked = time.monotonic()
                    for found in await self._api.collect("users.list", "members", limit=1000):
                        self.user.put(found["id"], self._read_user(found), asked)
        return [await self.user.get(id_) for id_ in ids]

    async def _fetch_user(self, id_: str) -> User:
        try:
            return self._read_user((await self._api.insist("users.info", user=id_))["user"])
        except Refused as refusal:
            if refusal.code in ("user_not_found", "user_not_visible"):
                return User(id_, id_, "outsider", exists=refusal.code != "user_not_found")
            raise

    def _read_user(self, user: Json) -> User:
        name = (user.get("profile") or {}).get("display_name") or user.get("real_name") or user.get("name")
        return User(user["id"], name or user["id"], self._standing(user))

    def _standing(self, user: Json) -> Standing:
        if user.get("deleted"):
            return "deactivated"
        if user.get("is_bot") or user["id"] == "USLACKBOT":
            return "bot"
        # No flag marks every outsider. On Enterprise Grid a member's home may be a sibling workspace.
        teams = [user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", [])]
        if user.get("is_stranger") or self._me.team not in teams:
            return "outsider"
        return "guest" if user.get("is_restricted") or user.get("is_ultra_restricted") else "member"

    async def _fetch_channel(self, id_: str) -> Channel:
        found = (await self._api.insist("conversations.info", channel=id_))["channel"]
        return Channel(
            is_public=not any(found.get(flag) for flag in ("is_private", "is_im", "is_mpim")),
            is_direct=bool(found.get("is_im")),
            has_bot=found.get("is_member", True),
            is_archived=bool(found.get("is_archived")),
            is_external=bool(found.get("is_ext_shared")),
            is_org_wide=bool(found.get("is_org_shared")),
        )

    async def _fetch_members(self, channel: str) -> frozenset[str]:
        return frozenset(await self._api.collect("conversations.members", "members", channel=channel))

    async def _fetch_user_groups(self, _key: str) -> dict[str, UserGroup]:
        try:
            listed = await self._api.insist("usergroups.list", include_users=True)
        except Refused as refusal:
            if refusal.code in ("plan_upgrade_required", "paid_teams_only"):
                return {}
            raise
        return {
            group["id"]: UserGroup(group["handle"].casefold(), frozenset(group.get("users") or ()))
            for group in listed["usergroups"]
            if not group.get("date_delete")
        }
