"""Which pictures in the folder stand alone, as a scanned notice does, and which are part of a page."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping

from engine.documents.corpus import path_key
from engine.documents.reading import Reading


def loose_pictures(pictures: Iterable[str], readings: Mapping[str, Reading]) -> list[str]:
    """Those that no page shows. One that a page shows is among that page's unread parts."""
    loose = {path_key(file): file for file in pictures}
    by_name = defaultdict(list)
    for key in loose:
        by_name[posixpath.basename(key)].append(key)
    shown: set[str] = set()
    for file, reading in readings.items():
        for key in (path_key(part.file) for part in reading.unread_parts if part.file):
            # A site serves its pictures from a root of its own, such as static/.
            tail = key.removeprefix(path_key(posixpath.dirname(file)) + "/").replace("../", "")
            alike = (other for other in by_name[posixpath.basename(key)] if _ends_alike(other, tail))
            shown.update([key] if key in loose else alike)
    return [file for key, file in loose.items() if key not in shown]


def _ends_alike(path: str, tail: str) -> bool:
    """A bare name proves nothing: many scans are called scan.jpg."""
    shorter, longer = sorted((path, tail), key=len)
    return "/" in shorter and f"/{longer}".endswith(f"/{shorter}")
