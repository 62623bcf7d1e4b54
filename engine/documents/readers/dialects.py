"""What site generators add to Markdown, rewritten as CommonMark and HTML."""

import html
import re
import textwrap

_WARNINGS = {"warning", "caution", "danger", "important", "attention"}
_ANCHOR = re.compile(r"^([ \t]*#.*?)\{:? ?#[^}\n]*\}[ \t]*$", re.MULTILINE)
_COLON_BOX = re.compile(r"^([ \t]*):{3,} ?\{?(\w*)\}?(.*)$", re.MULTILINE)
_INDENTED_BOX = re.compile(
    r'^([ \t]*)(?:!!!|\?\?\?\+?) (\w+)(?: "(.*)")?[ \t]*\n((?:\1(?:    |\t).*\n|[ \t]*\n)*)', re.MULTILINE
)
_ALERT = re.compile(r"^([ \t]*> ?)\[!(\w+)\][ \t]*(?:\n[ \t]*> ?(?=\w))?", re.MULTILINE)
_UNSEEN = re.compile(
    r"\{%-? ?comment ?-?%\}.*?\{%-? ?endcomment ?-?%\}|\{\{[<%].{0,500}?[>%]\}\}|\{%.{0,500}?%\}|\{:[^}\n]*\}",
    re.DOTALL,
)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")


def box_opening(kind: str, title: str) -> str:
    """The tag that opens a call-out. A warning always says that it is one."""
    label = title
    if kind.casefold() in _WARNINGS and not title.casefold().startswith(kind.casefold()):
        label = f"{kind.capitalize()}: {title}" if title else kind.capitalize()
    return f'<div class="{html.escape(kind)}" data-label="{html.escape(label)}">'


def plain_markdown(text: str) -> str:
    text = _UNSEEN.sub("", _ANCHOR.sub(r"\1", text.replace("\u00a0", " ")))
    text = _INDENTED_BOX.sub(_indented_box, text + "\n")
    text = _COLON_BOX.sub(_colon_box, text)
    text = _ALERT.sub(lambda alert: f"{alert[1]}{alert[2].capitalize()}: ", text)
    # Read as emphasis, 10*20*30 would become 102030.
    return _TIMES.sub("&#42;", text)


def _colon_box(match: re.Match[str]) -> str:
    indent, kind, title = match.groups()
    return f"\n{indent}{box_opening(kind, title.strip(' []')) if kind else '</div>'}\n"


def _indented_box(match: re.Match[str]) -> str:
    indent, kind, title, body = match.groups()
    return textwrap.indent(f"\n{box_opening(kind, title or '')}\n\n{textwrap.dedent(body)}\n</div>\n\n", indent)
