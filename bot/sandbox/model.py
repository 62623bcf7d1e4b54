"""What a workspace holds."""

import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Json = dict[str, Any]
UserKind = Literal["member", "guest", "outsider", "bot"]
ChannelKind = Literal["public", "private", "im", "mpim"]

TEAM = "T0SANDBOX"
OTHER_TEAM = "T0OUTSIDE"
APP = "A0SANDBOX"
BOT_USER = "U0BOT"
BOT_ID = "B0BOT"
MARKED_UP = ("mrkdwn", "markdown")


class HasId(Protocol):
    @property
    def id(self) -> str: ...


class ApiError(Exception):
    """The Web API's `ok: false`."""

    def __init__(self, code: str, detail: str = "", **extra: str) -> None:
        super().__init__(f"{code}: {detail}" if detail else code)
        self.body: Json = {"ok": False, "error": code, **extra}
        if detail:
            self.body["response_metadata"] = {"messages": [f"[ERROR] {detail}"]}


class Refused(Exception):
    """Slack's own client would not let a person do this, or would show them an error."""


@dataclass
class User:
    id: str
    name: str
    kind: UserKind = "member"
    deleted: bool = False

    @property
    def team(self) -> str:
        return OTHER_TEAM if self.kind == "outsider" else TEAM


@dataclass
class UserGroup:
    id: str
    handle: str
    users: list[str]
    disabled: bool = False
    updated: int = 0


@dataclass
class Channel:
    id: str
    name: str
    kind: ChannelKind
    members: list[str]
    shared: bool = False
    archived: bool = False


def nodes(tree: Any) -> Iterator[Json]:
    """Every object in a tree of blocks, in reading order."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for child in tree:
            yield from nodes(child)


def texts(tree: Any) -> Iterator[str]:
    return (node["text"] for node in nodes(tree) if isinstance(node.get("text"), str))


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


@dataclass(eq=False, kw_only=True)
class Surface:
    """Anything that shows blocks."""

    blocks: list[Json] = field(default_factory=list)

    @property
    def shown(self) -> str:
        """The words on the screen: markup has its three entities decoded, plain text stands as it is."""
        worded = (node for node in nodes(self.blocks) if isinstance(node.get("text"), str))
        return "\n".join(unescape(node["text"]) if node["type"] in MARKED_UP else node["text"] for node in worded)

    @property
    def buttons(self) -> list[str]:
        return [node["text"]["text"] for node in nodes(self.blocks) if node.get("type") == "button"]


@dataclass
class Upload:
    """A file that a person or the app shares."""

    id: str
    name: str
    length: int
    content: str = ""
    """Its bytes in hexadecimal, so that it can be saved as JSON."""
    title: str = ""

    @property
    def mimetype(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "application/octet-stream"


@dataclass(eq=False, kw_only=True)
class Message(Surface):
    channel: str
    ts: str
    user: str
    text: str
    thread_ts: str | None = None
    subtype: str | None = None
    metadata: Json | None = None
    uploads: list[Upload] = field(default_factory=list)
    attachments: list[Json] = field(default_factory=list)
    edited: str | None = None
    only_for: str | None = None
    """Set on an ephemeral message: the one person who sees it."""
    pings: list[str] = field(default_factory=list)
    """Ids of the people and user groups notified, and `here`, `channel` or `everyone`."""
    links: list[str] = field(default_factory=list)
    unfurls: list[str] = field(default_factory=list)

    @property
    def root(self) -> str:
        return self.thread_ts or self.ts

    @property
    def shown(self) -> str:
        return super().shown if self.blocks else unescape(self.text)


@dataclass(eq=False, kw_only=True)
class View(Surface):
    """A modal or a Home tab."""

    id: str
    user: str
    hash: str
    fields: Json
    """All that the app sent except the blocks: type, title, callback_id, private_metadata and so on."""
    entered: Json = field(default_factory=dict)
    """What the person typed or chose, by block id and then action id."""
    errors: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return str(self.fields.get("title", {}).get("text", ""))


@dataclass
class Status:
    text: str
    expires: float


@dataclass
class Call:
    """One request to the Web API, or to a response URL (method `response_url`)."""

    method: str
    args: Json
    error: str | None = None
    detail: str = ""
