"""Bytes to text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes, is_html: bool = False, declared: str | None = None) -> str:
    """UTF-8, UTF-16 with a byte order mark, else what a page declares or Windows-1252. Lines end in \\n."""
    encodings = ["utf-8"] if is_html else ["utf-8", "windows-1252"]
    encodings = [declared, *encodings] if declared else encodings
    text = (UnicodeDammit(data, user_encodings=encodings, is_html=is_html).unicode_markup or "") if data else ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
