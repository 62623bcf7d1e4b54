"""Names that are built like those of known products: "MEP-805B" beside the MEP-803A, "v1.3" beside v1.1."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.text.quantities import quantities

_NUMBERED = re.compile(r"((?:[^\W\d_]+[- ])*?[^\W\d_]+)([- ]?)(\d+)((?:\.\d+)*)([^\W\d_]*)(?: .*)?")


def models_like(names: tuple[str, ...], text: str, taken: Sequence[tuple[int, int]]) -> list[str]:
    """Those of the text, outside the `taken` spans. In "Atlas 30 amp fuse" the number is a quantity."""
    matches = [match for pattern in _families(names) for match in pattern.finditer(text)]
    amounts = {amount.start: amount.end for amount in quantities(text) if amount.kind != "count"} if matches else {}
    return list(
        dict.fromkeys(
            match[0]
            for match in sorted(matches, key=re.Match.start)
            if not any(start <= match.start(1) and match.end(1) <= end for start, end in taken)
            if match.start(1) not in amounts or (match[2] and len(match[2]) == 1 and len(match[1]) > 2)
        )
    )


@lru_cache(maxsize=64)
def _families(names: tuple[str, ...]) -> list[re.Pattern[str]]:
    patterns = set()
    for name in filter(None, map(_NUMBERED.fullmatch, names)):
        prefix, gap, number, decimals = re.escape(name[1].lower()), name[2], name[3], name[4]
        if decimals:
            patterns.add(rf"{prefix} ?(\d+(?:\.\d+)+)()")
        elif len(name[1]) == 1:
            # One letter says little: M5 is a thread though an M-5 is a product. It must be written alike.
            patterns.add(rf"{prefix}{gap}(\d{{{len(number)}}})([a-z]?)")
        else:
            patterns.add(rf"{prefix}[- ]?(\d{{1,{len(number) + 1}}})([a-z]{{0,2}})")
    return [re.compile(rf"(?<![\w-]){pattern}(?![\w-]|[./]\d)", re.IGNORECASE) for pattern in sorted(patterns)]
