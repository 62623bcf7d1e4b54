"""What is laid over a page: form fields, comments, stamps and strike-outs. Boxes are in the file's coordinates."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from engine.documents.readers.pdf.model import Box

_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


@dataclass
class Annotations:
    typed: list[tuple[Box, str]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    stamps: list[Box] = field(default_factory=list)
    has_attachment: bool = False


def annotations_of(page: Any, form: Any) -> Annotations:
    found = Annotations()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            if not pdfium.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
                _add(annotation, form, found)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return found


def _add(annotation: Any, form: Any, found: Annotations) -> None:
    kind, rect = pdfium.FPDFAnnot_GetSubtype(annotation), pdfium.FS_RECTF()
    if kind in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
        return
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    box = Box(rect.left, min(rect.bottom, rect.top), rect.right, max(rect.bottom, rect.top))
    contents = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind == pdfium.FPDF_ANNOT_WIDGET:
        found.typed.append((box, _field_value(annotation, form)))
    elif kind == pdfium.FPDF_ANNOT_FREETEXT:
        found.typed.append((box, contents))
    elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        found.strikes += _marked_boxes(annotation) or [box]
    elif kind in (pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_INK):
        found.stamps.append(box)
    elif kind == pdfium.FPDF_ANNOT_FILEATTACHMENT:
        found.has_attachment = True
    elif contents:
        found.comments.append(contents)


def _field_value(annotation: Any, form: Any) -> str:
    if form is None:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        # The state that is drawn, which is what a person sees.
        return "☐" if _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"AS") in ("", "Off") else "☒"
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)


def _marked_boxes(annotation: Any) -> list[Box]:
    boxes, quad = [], pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    return boxes


def _string(getter: Any, *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(max(getter(*arguments, None, 0), 2))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", errors="replace").split())
