"""The shop as an MCP server on stdio: `python -m tutorial_lib.samples.shop_server`."""

import asyncio

from ..mcp.server import serve_stdio
from .shop import Shop

if __name__ == "__main__":
    asyncio.run(serve_stdio(Shop().tools(), "shop"))
