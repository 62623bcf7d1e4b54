"""reStructuredText, with Sphinx's directives and roles read as their plain text."""

import html
import re
from typing import Any

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en

from engine.documents.metadata import split_front_matter
from engine.documents.readers.boxes import box_opening, included
from engine.documents.readers.decode import decode
from engine.documents.readers.html import html_content, parse
from engine.documents.readers.parts import Content

_SETTINGS = {
    # A document must not show another file, an address, or what a docutils.conf beside the service says.
    "file_insertion_enabled": False,
    "_disable_config": True,
    "embed_stylesheet": False,
    "report_level": 3,
    "warning_stream": False,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "strip_comments": True,
    "line_length_limit": 1_000_000,
}
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?([\w:.+-]+?) ?::(?!\S)")
_ROLE = re.compile(r"(?<![\w:]):([\w:.+-]{1,40}):`")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_UNSEEN = "section.system-messages, span.colon, span.strike, span.del, span.strikethrough, span.line-through"
_LITERAL = ("code-block", "sourcecode", "code")
_NOT_TEXT = ("toctree", "index", "highlight", "contents", "tabularcolumns", "meta", "todo", "sectnum")


def _raw(markup: str) -> nodes.Node:
    return nodes.raw("", markup, format="html")


class _Lenient(Directive):
    """Docutils would drop the text of a directive that it does not know."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.casefold()
        title = self.block_text.partition("\n")[0].partition("::")[2].strip()
        body = self.content[bool(title) :]
        while body and _OPTION.match(body[0]):
            body = body[1:]
        if name in ("include", "literalinclude"):
            return [_raw(included(title))]
        if name in _NOT_TEXT:
            return []
        if name in _LITERAL:
            return [nodes.literal_block("", "\n".join(body))]
        box = nodes.container()
        self.state.nested_parse(body, self.content_offset, box, match_titles=name == "only")
        if not box.children:
            return [nodes.paragraph("", title)]
        return [_raw(box_opening(name, "" if name == "only" else title)), *box.children, _raw("</div>")]


def _role(name: str, _source: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
    label, _mark, target = nodes.unescape(text).removesuffix(">").rpartition(" <")
    label = label or nodes.unescape(text)
    if name in ("doc", "download"):
        return [_raw(f'<a href="{html.escape(target)}">{html.escape(label)}</a>')], []
    is_struck = re.fullmatch(r"s|del(?:eted)?|strike\w*|struck|line-through", name)
    return [] if is_struck else [nodes.Text(label)], []


def read_rst(data: bytes) -> Content:
    front_matter, body = split_front_matter(decode(data).replace("\u00a0", " "))
    for name in {name.casefold() for name in _DIRECTIVE.findall(body)}:
        if name not in en.directives or name in ("include", *_LITERAL, *_NOT_TEXT):
            directives.register_directive(name, _Lenient)
    for name in {name.casefold() for name in _ROLE.findall(body)} - en.roles.keys():
        roles.register_local_role(name, _role)  # type: ignore[arg-type]
    page = parse(publish_parts(body, writer="html5", settings_overrides=_SETTINGS)["html_body"])
    for error in page.select(".system-message"):
        # A table or directive with a mistake in it stays as it was typed.
        error.replace_with(*error.select("pre"), "")
    for tag in page.select(_UNSEEN):
        tag.extract()
    for tag in page.select("ol.loweralpha, ol.upperalpha, ol.lowerroman, ol.upperroman"):
        style = str(tag.get_attribute_list("class")[0])
        letter = "a" if style.endswith("alpha") else "i"
        tag["type"] = letter.upper() if style.startswith("upper") else letter
    for tag in page.select("p.admonition-title"):
        tag.string = f"{tag.get_text().rstrip(':!')}:"
    content = html_content(page)
    content.front_matter = front_matter
    return content
