"""A reader that goes wrong as its file's name says. A child process imports it."""

import os
from unittest.mock import patch

from engine.documents import reading
from engine.documents.reading import read_file


def misbehave(file, data, *rest):
    if file == "crash.md":
        os.abort()
    while file == "hang.md":
        pass
    if file == "fill.md":
        with patch.object(reading, "sections_of", lambda _: bytes(8 * 2**30)):
            return read_file(file, data)
    return read_file(file, data, *rest)
