"""A dealer's system that takes webhooks. It does not deduplicate, so a repeat shows."""

import json
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer


class Receiver:
    def __init__(self):
        self.requests = []
        self.status = 200
        self.url = ""

    @property
    def orders(self):
        return [json.loads(body) for _, body in self.requests]

    async def take(self, request):
        self.requests.append((request.headers, await request.read()))
        if self.status is None:
            request.transport.abort()
        return web.Response(status=self.status or 500)


@asynccontextmanager
async def receiving():
    receiver, app = Receiver(), web.Application()
    app.router.add_post("/hook", receiver.take)
    async with TestServer(app) as server:
        receiver.url = str(server.make_url("/hook"))
        yield receiver
