"""`shoptalk demo` as its own process."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import expect

ROOT = Path(__file__).parents[2]


async def launch(*arguments, cwd=ROOT, **options):
    command = [sys.executable, "-m", "bot.cli", "demo", *map(str, arguments)]
    return await asyncio.create_subprocess_exec(*command, cwd=cwd, stdout=asyncio.subprocess.PIPE, **options)


@asynccontextmanager
async def demo(*arguments, **options):
    process = await launch(*arguments, **options)
    try:
        yield re.search(r"http://\S+", (await process.stdout.readline()).decode())[0]
    finally:
        process.terminate()
        await process.wait()
    assert process.returncode == 0


async def ask(visitor, question, channel="general"):
    """The bot's first reply in the thread that the page opens."""
    await visitor.open(channel)
    await visitor.say(question)
    await expect(visitor.thread.locator("article").first).to_contain_text(question)
    return visitor.thread.locator("article").nth(1).locator(".blocks")
