"""Markdown and MDX."""

from markdown_it import MarkdownIt

from engine.documents.metadata import split_front_matter
from engine.documents.readers.decode import decode
from engine.documents.readers.html import html_parts, parse
from engine.documents.readers.parts import Content


def read_markdown(data: bytes) -> Content:
    front_matter, body = split_front_matter(decode(data))
    markup = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(body)
    return Content(html_parts(parse(markup)), front_matter=front_matter)
