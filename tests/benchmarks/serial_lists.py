"""Ingesting a notice that lists 50,000 serials, against one that lists 5,000, in each form that a list comes in.

SHOPTALK_ENCODERS=off python -m tests.benchmarks.serial_lists
"""

import asyncio
import tempfile
import time
from pathlib import Path

from tests.support.recalls import SPECS, listing_notices
from tests.support.talk import talking

SIZES = (5_000, 50_000)


async def cpu_seconds(form, count):
    """Of the ingestion, and of one question once the index is built."""
    with tempfile.TemporaryDirectory() as folder:
        async with talking(Path(folder, "test.db"), folder=Path(folder, "docs")) as talk:
            files = {**SPECS, **listing_notices(count)[form]}
            start = time.process_time()
            await talk.add(files)
            ingestion = time.process_time() - start
            results = [(await talk(f"DP-310 serial K{100_000 + 2 * count - 3} recalled?")).verdicts[0].result]
            start = time.process_time()
            results += [(await talk(f"DP-310 serial K{100_000 + 2 * count - 4} recalled?")).verdicts[0].result]
            assert results == ["not_affected", "affected"], (form, results)
            return ingestion, time.process_time() - start


async def main():
    for form in listing_notices(1):
        (small, _), (large, question) = [await cpu_seconds(form, count) for count in SIZES]
        print(
            f"{form:10} {small:5.1f} s and {large:5.1f} s of CPU: {large / small:4.1f} ×. A question: {question:.2f} s"
        )


if __name__ == "__main__":
    asyncio.run(main())
