"""The connection to a provider, and what one message may spend on it."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model

from engine.errors import SetupError
from engine.llm.settings import ModelSettings

# The first that fits. A provider's own message can repeat the prompt, so it reaches neither log nor reply.
_CAUSES: tuple[tuple[type[Exception], str], ...] = (
    (exceptions.ModelAuthenticationError, "the provider refused the key; check its API key variable"),
    (exceptions.ModelNotFoundError, "the provider has no such model; check --model and the base URL"),
    (exceptions.ModelQuotaExceededError, "the account's quota is used up"),
    (exceptions.ModelRateLimitError, "the provider's rate limit was reached"),
    (exceptions.ModelContextWindowExceededError, "the prompt was too long; lower result_characters under [model]"),
    (exceptions.ModelTimeoutError, "it took too long; see request_seconds under [model]"),
    (TimeoutError, "it took too long; see request_seconds and question_seconds under [model]"),
    (exceptions.ModelConnectionError, "the server could not be reached; check the base URL"),
    (exceptions.ModelRequestRejectedError, "the provider rejected the request"),
    (exceptions.ModelHTTPError, "the provider had an error"),
)


class ModelFailure(Exception):
    """The model gave nothing usable. The message is the cause, fit for a log."""


class ToolsRejected(ModelFailure):
    """The server will not take a request that has tools."""


@dataclass
class Client:
    """Shared by all messages."""

    model: Model
    settings: ModelSettings
    # Whether the model calls tools natively; None until a run has shown it.
    native: bool | None


@asynccontextmanager
async def open_client(name: str, settings: ModelSettings) -> AsyncIterator[Client]:
    async with _model(name.strip()) as model:
        yield Client(model, settings, {"native": True, "json": False}.get(settings.tool_calls))


def _model(name: str) -> Model:
    if not all(name.partition(":")):
        raise SetupError(f"{name!r} is not a model's name. Give --model as PROVIDER:NAME, such as openai-chat:NAME.")
    try:
        return infer_model(name)
    except ImportError as error:
        raise SetupError(f"The provider of {name} is not installed. {' '.join(str(error).split())}") from error
    except Exception as error:
        # Each provider's SDK has its own error for a missing key. The rest of the text is advice for programmers.
        cause = " ".join(str(error).split()).split(" or pass ")[0].rstrip(".")
        advice = " Give --model as PROVIDER:NAME, such as openai-chat:NAME." if "Unknown" in cause else ""
        raise SetupError(f"Cannot use the model {name}. {cause}.{advice}") from error


class Meter:
    """One message's requests, and their cost."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.calls = 0
        self.tokens = 0
        self._deadline = time.monotonic() + client.settings.question_seconds

    @property
    def spent(self) -> str | None:
        """Which budget is used up, if any."""
        settings = self.client.settings
        if self.tokens >= settings.question_tokens:
            return f"No answer within {settings.question_tokens:,} tokens."
        if time.monotonic() >= self._deadline:
            return f"No answer within {settings.question_seconds:g} seconds."
        return None

    async def ask(
        self, messages: Sequence[ModelMessage], parameters: ModelRequestParameters | None = None
    ) -> ModelResponse:
        """A reply that holds text or calls. The SDK retries a 429 or 5xx once, after the wait that it was told."""
        settings = self.client.settings
        seconds = min(settings.request_seconds, self._deadline - time.monotonic())
        self.calls += 1
        try:
            async with asyncio.timeout(seconds):
                response = await model_request(
                    self.client.model,
                    messages,
                    model_settings={"max_tokens": settings.reply_tokens, "max_retries": 1, "timeout": seconds},
                    model_request_parameters=parameters,
                )
        except Exception as error:
            # A server can send anything, and the SDKs do not wrap all that it may cause.
            raise _failure(error, parameters) from error
        # Not every server counts.
        self.tokens += max(response.usage.total_tokens, 0) or characters([*messages, response]) // 4
        if response.finish_reason == "content_filter":
            raise ModelFailure("it refused to answer")
        if not response.tool_calls and not (response.text or "").strip():
            cut_off = response.finish_reason == "length"
            raise ModelFailure("it ran out of room; raise reply_tokens under [model]" if cut_off else "it said nothing")
        return response


def characters(messages: Sequence[ModelMessage]) -> int:
    parts = (part for message in messages for part in message.parts)
    return sum(len(str(getattr(part, "content", None) or getattr(part, "args", ""))) for part in parts)


def _failure(error: Exception, parameters: ModelRequestParameters | None) -> ModelFailure:
    cause = next((cause for kind, cause in _CAUSES if isinstance(error, kind)), "its reply could not be read")
    if isinstance(error, exceptions.ModelHTTPError):
        cause += f" (HTTP {error.status_code})"
    said = error.body if isinstance(error, exceptions.ModelHTTPError) else error
    about_tools = isinstance(error, exceptions.ModelAPIError) and "tool" in str(said).lower()
    return ToolsRejected(cause) if about_tools and parameters and parameters.function_tools else ModelFailure(cause)
