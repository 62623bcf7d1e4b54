"""An admin's TOML file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from engine.documents.readers.decode import decode
from engine.errors import SetupError

# What a web page or a word processor puts in, and an editor shows as if all were well.
_LOOK_ALIKES = {
    "[\xa0\u202f\u3000]": "Type its spaces again: one is a no-break space.",
    "[“”„‘’]": 'Use straight quotation marks (") there.',
}


def read_toml(path: Path) -> dict[str, Any]:
    """Raises OSError if the file cannot be opened."""
    text = decode(path.read_bytes())
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        fix = next((fix for marks, fix in _LOOK_ALIKES.items() if re.search(marks, line)), "Correct that line.")
        raise SetupError(f"{path} is not valid TOML: {error}. {fix}") from error
