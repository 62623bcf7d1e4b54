"""How far an ingestion is, for a log."""

import time
from collections.abc import Callable

# Called with the stage, how much of it is done, and how much there is. It may be called from any thread.
Progress = Callable[[str, int, int], None]

_EVERY_SECONDS = 20


def as_lines(write: Callable[[str], object], clock: Callable[[], float] = time.monotonic) -> Progress:
    """Now and then, a line with the time left. A quick stage gives none."""
    begun: dict[str, tuple[float, int]] = {}
    written = clock()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal written
        now = clock()
        since, first = begun.setdefault(stage, (now, done))
        if now - written >= _EVERY_SECONDS and first < done < total:
            written, left = now, (now - since) * (total - done) / (done - first)
            span = f"{left / 60:,.0f} min" if left > 90 else f"{max(left, 1):.0f} s"
            write(f"{stage}: {done:,} of {total:,}, about {span} left")

    return show
