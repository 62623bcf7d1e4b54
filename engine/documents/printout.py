"""A document as it was read, in plain text for an admin."""

from collections import defaultdict
from collections.abc import Iterator

from engine.documents.model import Document
from engine.text.counting import first_few


def left_out(document: Document) -> str:
    """What the file holds and the document does not, and where. Empty if nothing."""
    coverage = document.coverage
    said = ["an unknown share, since its words could not be counted"] * coverage.has_failed
    if coverage.lost:
        places = [f"{place} ({count:,})" for place, count in coverage.gaps]
        rest = coverage.lost - sum(count for _, count in coverage.gaps)
        places += [f"elsewhere ({rest:,})"] * bool(rest)
        said.append(f"{coverage.lost:,} of {coverage.words:,} words: {', '.join(places)}")
    by_kind: defaultdict[str, list[str]] = defaultdict(list)
    for part in document.unread_parts:
        by_kind[part.kind].append(part.place or part.file)
    for kind, all_places in by_kind.items():
        named = list(dict.fromkeys(filter(None, all_places)))
        said.append(f"{kind}: {first_few(named)}" if named else kind)
    return "; ".join(said)


def document_lines(document: Document) -> Iterator[str]:
    yield f"{document.title} ({document.id}, {document.file})"
    yield f"Left out: {left_out(document) or 'nothing'}."
    for section in document.sections:
        yield ""
        yield f"§{section.number} {' > '.join(section.path)}"
        page = None
        for block in section.blocks:
            marks = [f"page {block.page}"] * (block.page not in (None, page))
            marks += [block.kind] * (block.kind in ("warning", "table", "navigation", "code"))
            marks += ["OCR"] * block.by_ocr
            page = block.page
            yield from [f"  [{', '.join(marks)}]"] * bool(marks)
            yield from (f"  {line}" for line in block.full_text.split("\n"))
