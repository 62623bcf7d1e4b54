"""What a button or a dialog carries comes back through the person's own device, so it is sealed against change."""

import hmac
import json
import secrets
from dataclasses import dataclass, field

from bot.teams.api import Json
from engine.store.chat import load_value
from engine.store.database import Database, put
from engine.store.tables import chat_values

_KEY = "button key"


@dataclass(frozen=True)
class Seals:
    """`holder` is the channel that a button was posted in, or the person for whom a dialog was opened."""

    key: bytes = field(repr=False)

    @classmethod
    async def load(cls, database: Database) -> "Seals":
        """The key is not the client secret, since buttons must outlast its renewal."""
        async with database.transaction() as connection:
            await put(connection, chat_values, {"name": _KEY, "value": secrets.token_hex(32)}, replace=False)
            return cls(bytes.fromhex(await load_value(connection, _KEY)))

    def sealed(self, holder: str, data: Json) -> Json:
        return data | {"seal": self._seal(holder, data)}

    def is_intact(self, holder: str, data: Json) -> bool:
        return hmac.compare_digest(str(data.get("seal")).encode(), self._seal(holder, data).encode())

    def _seal(self, holder: str, data: Json) -> str:
        return hmac.digest(self.key, json.dumps([holder, data["name"], data["value"]]).encode(), "sha256")[:12].hex()
