"""A small MCP server with fictional parcels: `python carrier.py` for stdio, or `python carrier.py PORT` for HTTP."""

import sys

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

PARCELS = {
    "TRK45676343": "out for delivery in Springfield, due by 17:00 today",
    "TRK45273278": "held at the Macon depot until the address is confirmed",
}

server = MCPServer("carrier", log_level="WARNING")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def track(tracking_id: str) -> str:
    """Where a parcel is right now, according to the carrier."""
    if tracking_id not in PARCELS:
        raise ToolError("No parcel has that tracking id.")
    return f"Parcel {tracking_id} is {PARCELS[tracking_id]}."


@server.tool(annotations=ToolAnnotations(read_only_hint=False))
def hold(tracking_id: str) -> str:
    """Stop a parcel at the next depot."""
    track(tracking_id)
    PARCELS[tracking_id] = "held at the sender's request"
    return "Held."


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
