"""The `query` tool."""

from engine.agent.tool import Arguments, Observation, Run, ToolError, tool


@tool("query", Arguments, "Looking in a table")
def query(run: Run, arguments: Arguments) -> Observation:
    """Look up rows of a table."""
    raise ToolError("No table can be queried.")


TOOL = query
