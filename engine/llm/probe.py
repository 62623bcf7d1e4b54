"""A tiny request that shows whether the model can be used. It holds nothing from the documents."""

from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from engine.llm.client import Client, Meter, ToolsRejected


async def probe(client: Client) -> bool:
    """Whether it is given tools natively. Raises ModelFailure if it does not answer."""
    messages = [ModelRequest.user_text_prompt("Reply with the word ready.")]
    if client.native is not False:
        tool = ToolDefinition(name="ready", description="Says that you are ready.")
        try:
            await Meter(client).ask(messages, ModelRequestParameters(function_tools=[tool]))
            return True
        except ToolsRejected:
            pass
    await Meter(client).ask(messages)
    return False
