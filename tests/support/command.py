"""The `shoptalk` command, as a process of its own."""

import asyncio
import os
import subprocess
import sys


def shoptalk(*arguments, stdin="", env=None):
    command = [sys.executable, "-m", "bot.cli", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, check=False, env=os.environ | (env or {})
    )


async def run_shoptalk(*arguments, **options):
    """For a test whose loop must go on serving meanwhile."""
    return await asyncio.to_thread(shoptalk, *arguments, **options)


def complaint(result):
    """The one line of a command that failed."""
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    return line
