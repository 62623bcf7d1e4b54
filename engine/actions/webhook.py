"""Calls the dealer's own system: one signed request, never repeated by code."""

import hashlib
import hmac
import json
import os
import time
from collections.abc import Mapping
from typing import Any, Literal

import aiohttp

from engine.actions.settings import ActionSettings

# The move that a call's result makes, and why.
Outcome = tuple[Literal["succeed", "fail", "lose_track"], str]

TIMEOUT_SECONDS = 30
# The receiver may have acted, or may act on a second try.
_UNSETTLED = (408, 409, 425, 429)


async def send(settings: ActionSettings, payload: Mapping[str, Any]) -> Outcome:
    secret = os.environ.get(settings.secret_env)
    if not secret:
        return "lose_track", f"Nothing was sent, since {settings.secret_env} is not set."
    body, timestamp = json.dumps(payload).encode(), str(int(time.time()))
    signature = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256).hexdigest()
    headers = {
        "Content-Type": "application/json",
        "Idempotency-Key": payload["idempotency_key"],
        "Shoptalk-Timestamp": timestamp,
        "Shoptalk-Signature": f"v1={signature}",
    }
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)) as session,
            session.post(str(settings.url), data=body, headers=headers, allow_redirects=False) as response,
        ):
            status = response.status
    except aiohttp.ClientConnectorError:
        return "lose_track", "The other system could not be reached, so nothing was sent."
    except (aiohttp.ClientError, TimeoutError):
        return "lose_track", "The other system did not answer."
    if 200 <= status < 300:
        return "succeed", ""
    refused = 400 <= status < 500 and status not in _UNSETTLED
    return "fail" if refused else "lose_track", f"The other system answered HTTP {status}."
