"""The connection to a provider, and what one message may spend on it."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings, OpenAIResponsesModel

from engine.errors import SetupError
from engine.llm.settings import ModelSettings

_NO_TOOLS_IN_CHAT = "openai_chat_function_tools_require_reasoning_off"
_NEARLY = 0.7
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


class Client:
    """Shared by all messages."""

    def __init__(self, model: Model, settings: ModelSettings) -> None:
        self.model, self.settings = model, settings
        self.turns = asyncio.Semaphore(settings.concurrent_requests)
        profile = model.profile
        # OpenAI's newer models take tools only through its Responses API.
        needs_responses = isinstance(model, OpenAIChatModel) and profile.get(_NO_TOOLS_IN_CHAT, False)
        takes_tools = profile.get("supports_tools", True) and not needs_responses
        self.calls_tools = {"native": True, "json": False}.get(settings.tool_calls, takes_tools)
        # Anthropic takes only strict schemas, which cannot have as many optional arguments as the tools do.
        self.follows_schemas = profile.get("supports_json_schema_output", False) and model.system != "anthropic"

    def request_settings(self, seconds: float) -> OpenAIChatModelSettings:
        settings = OpenAIChatModelSettings(max_tokens=self.settings.reply_tokens, max_retries=1, timeout=seconds)
        if self.settings.reasoning != "default":
            # It is sent only to a model whose profile says that it reasons.
            settings["thinking"] = self.settings.reasoning
        if isinstance(self.model, OpenAIResponsesModel) or self.model.system in ("openai", "azure"):
            # Or the provider keeps the passages, restricted ones too, where the account's users can read them.
            settings["openai_store"] = False
        return settings


@asynccontextmanager
async def open_client(name: str, settings: ModelSettings) -> AsyncIterator[Client]:
    async with _model(name.strip()) as model:
        yield Client(model, settings)


def _model(name: str) -> Model:
    if not all(name.partition(":")):
        raise SetupError(f"{name!r} is not a model's name. Give --model as PROVIDER:NAME, such as openai:NAME.")
    try:
        return infer_model(name)
    except ImportError as error:
        raise SetupError(f"The provider of {name} is not installed. {' '.join(str(error).split())}") from error
    except Exception as error:
        # Each provider's SDK has its own error for a missing key. The rest of the text is advice for programmers.
        cause = " ".join(str(error).split()).split(" or pass ")[0].rstrip(".")
        advice = " Give --model as PROVIDER:NAME, such as openai:NAME." if "Unknown" in cause else ""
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

    @property
    def is_nearly_spent(self) -> bool:
        settings = self.client.settings
        is_late = self._deadline - time.monotonic() < (1 - _NEARLY) * settings.question_seconds
        return is_late or self.tokens >= _NEARLY * settings.question_tokens

    async def ask(
        self, messages: Sequence[ModelMessage], parameters: ModelRequestParameters | None = None
    ) -> ModelResponse:
        """A reply that holds text or calls. The SDK retries a 429 or 5xx once, after the wait that it was told."""
        queued = time.monotonic()
        async with self.client.turns:
            self._deadline += time.monotonic() - queued
            seconds = min(self.client.settings.request_seconds, self._deadline - time.monotonic())
            self.calls += 1
            try:
                async with asyncio.timeout(seconds):
                    response = await model_request(
                        self.client.model,
                        messages,
                        model_settings=self.client.request_settings(seconds),
                        model_request_parameters=parameters,
                    )
            except Exception as error:
                # A server can send anything, and the SDKs do not wrap all that it may cause.
                raise _failure(error, parameters) from error
        # Not every server counts.
        self.tokens += max(response.usage.total_tokens, 0) or _characters([*messages, response]) // 4
        if response.finish_reason == "content_filter":
            raise ModelFailure("it refused to answer")
        if not response.tool_calls and not (response.text or "").strip():
            cut_off = response.finish_reason == "length"
            raise ModelFailure("it ran out of room; raise reply_tokens under [model]" if cut_off else "it said nothing")
        return response


def _characters(messages: Sequence[ModelMessage]) -> int:
    parts = (part for message in messages for part in message.parts)
    return sum(len(str(getattr(part, "content", None) or getattr(part, "args", ""))) for part in parts)


def _failure(error: Exception, parameters: ModelRequestParameters | None) -> ModelFailure:
    cause = next((cause for kind, cause in _CAUSES if isinstance(error, kind)), "its reply could not be read")
    if isinstance(error, exceptions.ModelHTTPError):
        cause += f" (HTTP {error.status_code})"
    if isinstance(error, exceptions.ModelRequestRejectedError) and parameters and parameters.function_tools:
        cause += '; if the model cannot call tools, set tool_calls = "json" under [model]'
    return ModelFailure(cause)
