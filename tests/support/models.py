"""Local servers that speak OpenAI's and Anthropic's wire formats, and reply from a script."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.test_utils import TestServer


@dataclass
class Says:
    """A reply: text, calls as (name, arguments), or both. `stop` is "cut_off" or "refusal"."""

    text: str = ""
    calls: list = field(default_factory=list)
    stop: str = ""
    prompt_tokens: int = 10


@dataclass
class Fails:
    status: int
    message: str = "It went wrong."
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: str


HANGS = object()


def calls(name, /, **arguments):
    return Says(calls=[(name, arguments)])


def claims(*made, **arguments):
    """A finish with these claims, each as (source, quote, text)."""
    return calls("finish", claims=[dict(zip(("source", "quote", "text"), c, strict=True)) for c in made], **arguments)


class ModelServer:
    """Each request takes the next reply of `script`; a function gets the request. Past its end, HTTP 500."""

    def __init__(self):
        self.script = []
        self.requests = []
        self.closing = asyncio.Event()

    async def handle(self, request):
        body = await request.json()
        self.requests.append(body)
        if fault := self.fault_in(body.get("messages", [])):
            reply = Fails(400, fault)
        else:
            reply = self.script.pop(0) if self.script else Fails(500, headers={"retry-after-ms": "1"})
        reply = reply(body) if callable(reply) else reply
        if reply is HANGS:
            await self.closing.wait()
            return web.Response(status=500)
        if isinstance(reply, Raw):
            return web.Response(text=reply.body, content_type="application/json")
        if isinstance(reply, Fails):
            error = {"type": "error", "error": {"type": "api_error", "message": reply.message}}
            return web.json_response(error, status=reply.status, headers=reply.headers)
        return web.json_response(self.body(Says(reply) if isinstance(reply, str) else reply))

    def call_id(self, index):
        return f"call_{len(self.requests)}_{index}"


class OpenAI(ModelServer):
    model = "openai-chat:fake"
    path = "/v1/chat/completions"

    def environment(self, url):
        return {"OPENAI_BASE_URL": f"{url}/v1"}

    def results(self):
        """The tools' results in the last request."""
        return [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "tool"]

    def fault_in(self, messages):
        made = [call for message in messages for call in message.get("tool_calls") or ()]
        if sorted(call["id"] for call in made) != sorted(m["tool_call_id"] for m in messages if m["role"] == "tool"):
            return "Each call needs one result."
        try:
            [json.loads(call["function"]["arguments"]) for call in made]
        except ValueError:
            return "An earlier call's arguments are not JSON."
        return None

    def body(self, says):
        message = {"role": "assistant", "content": says.text or None}
        if says.calls:
            spelled = [(name, args if isinstance(args, str) else json.dumps(args)) for name, args in says.calls]
            message["tool_calls"] = [
                {"id": self.call_id(index), "type": "function", "function": {"name": name, "arguments": args}}
                for index, (name, args) in enumerate(spelled)
            ]
        if says.stop == "refusal":
            message["refusal"] = "I cannot help with that."
        reason = "length" if says.stop == "cut_off" else "tool_calls" if says.calls else "stop"
        tokens = {"prompt_tokens": says.prompt_tokens, "completion_tokens": 5, "total_tokens": says.prompt_tokens + 5}
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return {"id": "c", "object": "chat.completion", "created": 1, "model": "fake", "choices": [choice]} | {
            "usage": tokens
        }


class Responses(OpenAI):
    model = "openai:fake"
    path = "/v1/responses"

    def environment(self, url):
        return super().environment(url) | {"OPENAI_API_KEY": "not-a-key"}

    def body(self, says):
        output = [
            {"type": "function_call", "call_id": self.call_id(index), "name": name, "arguments": json.dumps(args)}
            for index, (name, args) in enumerate(says.calls)
        ]
        return {"id": "r", "object": "response", "created_at": 1, "model": "fake", "output": output} | {
            "status": "completed"
        }


class Anthropic(ModelServer):
    model = "anthropic:fake"
    path = "/v1/messages"

    def environment(self, url):
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "not-a-key"}

    def results(self):
        blocks = self.blocks(self.requests[-1]["messages"], "tool_result")
        return [b["content"] if isinstance(b["content"], str) else b["content"][0]["text"] for b in blocks]

    def blocks(self, messages, kind):
        return [b for m in messages if isinstance(m["content"], list) for b in m["content"] if b["type"] == kind]

    def fault_in(self, messages):
        made = sorted(block["id"] for block in self.blocks(messages, "tool_use"))
        answered = sorted(block["tool_use_id"] for block in self.blocks(messages, "tool_result"))
        return None if made == answered else "Each call needs one result."

    def body(self, says):
        content = [{"type": "text", "text": says.text}] if says.text else []
        content += [
            {"type": "tool_use", "id": self.call_id(index), "name": name, "input": args}
            for index, (name, args) in enumerate(says.calls)
        ]
        usual = "tool_use" if says.calls else "end_turn"
        return {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "fake",
            "content": content,
            "stop_reason": {"cut_off": "max_tokens", "refusal": "refusal"}.get(says.stop, usual),
            "stop_sequence": None,
            "usage": {"input_tokens": says.prompt_tokens, "output_tokens": 5},
        }


PROVIDER_VARIABLES = ("OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")


@asynccontextmanager
async def serving(server, monkeypatch):
    """Starts the server, and points its provider's variables at it."""
    app = web.Application()
    app.router.add_post(server.path, server.handle)
    async with TestServer(app) as running:
        for name in PROVIDER_VARIABLES:
            monkeypatch.delenv(name, raising=False)
        for name, value in server.environment(str(running.make_url("")).rstrip("/")).items():
            monkeypatch.setenv(name, value)
        try:
            yield server
        finally:
            server.closing.set()
