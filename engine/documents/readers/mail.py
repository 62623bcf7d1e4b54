"""A saved e-mail: its text under its subject, then each attachment under its name."""

import email
import email.policy
import mimetypes
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart

from engine.documents.limits import MAX_ATTACHMENTS, MAX_MARKUP_BYTES, MEGABYTE, Unreadable
from engine.documents.metadata import FrontMatter, Metadata
from engine.documents.model import UnreadPart
from engine.documents.readers.decode import decode
from engine.documents.readers.html import html_content, parse
from engine.documents.readers.parts import Content, Heading, Include, ShownPicture, paragraph, squeeze
from engine.documents.readers.stray_access import stray_access
from engine.documents.readers.text import text_parts
from engine.text.normalise import well_formed

# Reads a file by its name and bytes, or raises Unreadable.
ReadFile = Callable[[str, bytes], Content]

_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")


def read_mail(data: bytes, read_attachment: ReadFile) -> Content:
    # A mail that was saved again as text may open with a byte order mark or an empty line.
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    if not any(name in message for name in ("from", "subject", "content-type")):
        raise Unreadable("it has no mail headers; save the message again as .eml")
    subject, sent = _header(message, "subject"), getattr(message["date"], "datetime", None)
    content = Content([], title=subject, title_in_headings=False)
    content.front_matter = FrontMatter(metadata=Metadata(date=sent))
    content.parts += [Heading(1, subject)] if subject else []
    attached = 0
    for part in sorted(_leaves(message), key=_is_attached):
        if part.get_content_maintype() == "image":
            content.unread_parts.append(picture := UnreadPart(kind="picture", place=_file_name(part)))
            content.pictures.append(ShownPicture(picture, _bytes(part)))
        elif not _is_attached(part):
            _add(content, text := _text(part), "")
            content.pictures += [picture for picture in text.pictures if picture.data]
        elif (attached := attached + 1) > MAX_ATTACHMENTS:
            _leave(content, _file_name(part), f"only {MAX_ATTACHMENTS} are read from one mail; save it as a file")
        else:
            _attach(content, part, read_attachment)
    if any("Boundary" in type(defect).__name__ for part in message.walk() for defect in part.defects):
        content.warnings.append("the mail is cut short; save it again")
        content.incomplete = True
    return content


def _header(message: MIMEPart, name: str) -> str:
    return squeeze(well_formed(str(message.get(name, ""))))


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """A forwarded mail is read as more of this one. Of a text and its HTML twin, the last is the fuller."""
    if not part.is_multipart():
        if part.get_content_subtype() not in _SIGNATURES:
            yield part
        return
    children = [child for child in part.get_payload() if isinstance(child, MIMEPart)]
    if part.get_content_maintype() == "message" and children and (subject := _header(children[0], "subject")):
        line = EmailMessage()
        line.set_content(f"Subject: {subject}")
        yield line
    if part.get_content_subtype() == "alternative":
        texts = [c for c in children if c.is_multipart() or (not _is_attached(c) and _bytes(c).strip())]
        children = [*texts[-1:], *(child for child in children if not child.is_multipart() and _is_attached(child))]
    for child in children:
        yield from _leaves(child)


def _is_attached(part: MIMEPart) -> bool:
    return bool(part.get_filename()) or part.get_content_type() not in ("text/plain", "text/html")


def _file_name(part: MIMEPart) -> str:
    name = squeeze(well_formed(part.get_filename() or "")) or "attachment"
    return name if "." in name else name + (mimetypes.guess_extension(part.get_content_type()) or "")


def _bytes(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: MIMEPart) -> Content:
    if len(data := _bytes(part)) > MAX_MARKUP_BYTES:
        raise Unreadable(f"its text is larger than {MAX_MARKUP_BYTES // MEGABYTE} MB; split it")
    text = decode(data, declared=part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html_content(parse(text))
    # Quoted lines are most of a forwarded notice.
    return Content(text_parts("\n".join(line.lstrip("> ") if line[:1] == ">" else line for line in text.split("\n"))))


def _attach(content: Content, part: MIMEPart, read_attachment: ReadFile) -> None:
    name = _file_name(part)
    try:
        inner = read_attachment(name, _bytes(part))
    except Unreadable as error:
        _leave(content, name, str(error))
        return
    stray = stray_access(inner.parts, "")
    if inner.front_matter.fault or inner.front_matter.metadata.access is not None or (stray and stray.is_certain):
        _leave(content, name, "it names its own readers; save it as a file")
        return
    if inner.incomplete or not inner.parts:
        content.unread_parts.append(UnreadPart(kind="attachment", place=name))
        content.incomplete = True
    content.parts += [Heading(2, name), *([paragraph(inner.title)] if inner.title else [])]
    _add(content, inner, name)


def _add(content: Content, inner: Content, name: str) -> None:
    for part in inner.parts:
        if not isinstance(part, Include):
            content.parts.append(
                replace(part, level=part.level + 1 + bool(name)) if isinstance(part, Heading) else part
            )
    content.warnings += [f"attachment {name}: {warning}" for warning in inner.warnings]
    content.unread_parts += [
        part.model_copy(update={"place": ", ".join(filter(None, [name, part.place])), "file": ""})
        for part in inner.unread_parts
    ]


def _leave(content: Content, name: str, reason: str) -> None:
    content.unread_parts.append(UnreadPart(kind="attachment", place=name))
    content.warnings.append(f"attachment {name} was not read: {reason}")
    content.incomplete = True
