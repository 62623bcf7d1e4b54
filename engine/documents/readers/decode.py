"""Bytes to text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1252, with every line ending as \\n."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
