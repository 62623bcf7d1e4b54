"""What a page draws besides text, in the file's coordinates."""

import ctypes
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from engine.documents.readers.pdf.model import Box, Picture

_THICKEST_RULE = 3.5
# More than this is an illustration, and reading each of its strokes would take seconds.
_MOST_SEGMENTS = 8_000
_DEEPEST_FORM = 12

_Point = tuple[float, float]


@dataclass
class Drawings:
    rules: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    segments: int = 0


def drawings_of(page: Any) -> Drawings:
    drawings = Drawings()
    objects = (pdfium.FPDFPage_GetObject(page, index) for index in range(pdfium.FPDFPage_CountObjects(page)))
    _collect(objects, pypdfium2.PdfMatrix(), drawings, 0)
    return drawings


def _collect(objects: Iterator[Any], outer: Any, drawings: Drawings, depth: int) -> None:
    for shape in objects:
        kind = pdfium.FPDFPageObj_GetType(shape)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            _add_path(shape, outer, drawings)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            data = ctypes.create_string_buffer(pdfium.FPDFImageObj_GetImageDataRaw(shape, None, 0))
            pdfium.FPDFImageObj_GetImageDataRaw(shape, data, len(data))
            drawings.pictures.append(Picture(_bounds(shape, outer), zlib.crc32(data.raw)))
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            inner = (pdfium.FPDFFormObj_GetObject(shape, i) for i in range(pdfium.FPDFFormObj_CountObjects(shape)))
            _collect(inner, _matrix(shape).multiply(outer), drawings, depth + 1)


def _matrix(shape: Any) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(shape, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _bounds(shape: Any, outer: Any) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(shape, *sides)
    return Box(*outer.on_rect(*(side.value for side in sides)))


def _add_path(shape: Any, outer: Any, drawings: Drawings) -> None:
    box, count = _bounds(shape, outer), pdfium.FPDFPath_CountSegments(shape)
    drawings.segments += count
    if 2 < box.width < 6.5 and abs(box.width - box.height) < 0.5:
        drawings.dots.append(box)
    elif count <= 5 and _is_rule(box) and drawings.segments > _MOST_SEGMENTS:
        drawings.rules.append(box)
    elif max(box.width, box.height) > 3 and drawings.segments <= _MOST_SEGMENTS:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(shape, fill, stroke)
        for points in _straight_pieces(shape, count, _matrix(shape).multiply(outer)):
            # Shading is left out: stripes would make a table of every other row.
            pieces = pairwise(points) if stroke.value else [points] if fill.value and len(points) > 3 else []
            drawings.rules += filter(_is_rule, map(_around, pieces))


def _straight_pieces(shape: Any, count: int, matrix: Any) -> list[list[_Point]]:
    pieces: list[list[_Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(shape, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not pieces or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            pieces.append([])
        pieces[-1].append(matrix.on_point(x.value, y.value))
    return pieces


def _around(points: Any) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_rule(box: Box) -> bool:
    thin, long = sorted((box.width, box.height))
    return thin < _THICKEST_RULE and long > max(3, 3 * thin)
