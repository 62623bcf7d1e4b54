"""Small office files, made in memory."""

import io
import zipfile

import docx
import openpyxl
import pptx
import xlwt

_SPACES = ["office", "style", "text", "table", "draw", "form"]
_NAMESPACES = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in _SPACES)
_STYLES = """
<style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="raised"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="greek"><style:text-properties style:font-name="Symbol"/></style:style>
<style:style style:name="unseen"><style:table-properties table:display="false"/></style:style>
<text:list-style style:name="steps">
<text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>
"""


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def built(document, build):
    build(document)
    return saved(document.save)


def word(build):
    return built(docx.Document(), build)


def slides(build):
    return built(pptx.Presentation(), build)


def xlsx(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    return saved(book.save)


def xls(rows, change=lambda sheet: None):
    """A cell may be a pair of its value and its style."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(r, c, *(cell if isinstance(cell, tuple) else [cell]))
    change(sheet)
    return saved(book.save)


def opendocument(kind, body, footer=""):
    def save(file):
        with zipfile.ZipFile(file, "w") as archive:
            styles = f"<office:automatic-styles>{_STYLES}</office:automatic-styles>"
            content = f"{styles}<office:body><office:{kind}>{body}</office:{kind}></office:body>"
            page = f"<style:master-page><style:footer><text:p>{footer}</text:p></style:footer></style:master-page>"
            for name, xml in {"content": content, "styles": page}.items():
                archive.writestr(f"{name}.xml", f"<office:document-{name} {_NAMESPACES}>{xml}</office:document-{name}>")

    return saved(save)
