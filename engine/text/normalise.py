"""One spelling for what devices and people spell in many ways."""

import re
import unicodedata

_PLAIN_PUNCTUATION = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"", "\u00ad\u200b\u2060\ufeff")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Without NUL, which PostgreSQL cannot store, and surrogates, which UTF-8 cannot. A pair of them is joined."""
    if not _UNSTORABLE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "\ufffd")


def normalise(text: str) -> str:
    """The text with plain dashes, quotes and spaces. Line breaks and letter case stay."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def fold(text: str) -> str:
    """The text as it is compared: normalised, without case, on one line."""
    return " ".join(normalise(text).casefold().split())


def words(text: str) -> list[str]:
    """The folded runs of letters and digits."""
    return re.findall(r"[^\W_]+", fold(text))
