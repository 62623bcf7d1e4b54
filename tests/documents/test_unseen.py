"""What a file shows is read or recorded as unread, and what it hides or strikes out is left out."""

import io
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from engine.documents.limits import MAX_ATTACHMENTS
from engine.documents.reading import read_file
from tests.support.library import read_folder, write_folder


def saved(save):
    data = io.BytesIO()
    save(data)
    return data.getvalue()


PICTURE = saved(lambda data: Image.new("L", (200, 100)).save(data, "png"))


def text_of(reading):
    assert not reading.fault
    return "\n".join(section.text for section in reading.sections)


def word(*lines, change=lambda document: None):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    change(document)
    return saved(document.save)


def sheet(*rows, change=lambda page: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    return saved(book.save)


def pdf(*lines):
    def draw(data):
        canvas = Canvas(data)
        for place, line in enumerate(lines):
            canvas.drawString(72, 760 - 14 * place, line)
        canvas.save()

    return saved(draw)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(data):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def add_xml(paragraph, xml):
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (run("35 ", "<w:dstrike/>") + run("25", '<w:strike w:val="0"/>'), "Set 25"),
        (run("8 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("F"), "Set 8 µF"),
        (run("1") + run("1", '<w:vertAlign w:val="superscript"/>') + run("/4"), "Set 1 1/4"),
        (f'<w:fldSimple w:instr="REF a">{run("K100")}</w:fldSimple>', "Set K100"),
        (field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>'), "Set B"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Type')}</w:sdtContent></w:sdt>", "Set"),
        (f"<w:r><w:drawing><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:drawing></w:r>", "Set\nBoxed"),
    ],
)
def test_word_is_read_as_it_is_shown(xml, text):
    data = word("Set ", change=lambda document: add_xml(document.paragraphs[0], xml))
    assert text_of(read_file("a.docx", data)) == text


def test_words_margins_are_read_and_its_pictures_recorded():
    def change(document):
        document.add_picture(io.BytesIO(PICTURE))
        footer = document.sections[0].footer.paragraphs[0]
        footer.text = "Also serials K100 to K200\tPage "
        add_xml(footer, f'<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple>')

    reading = read_file("a.docx", word("Stop use.", change=change))
    assert (text_of(reading), reading.title) == ("Stop use.\nAlso serials K100 to K200", "")
    assert [part.kind for part in reading.unread_parts] == ["picture"]


def test_a_page_loses_what_is_struck_out_and_keeps_its_fields():
    page = """<style>@media print { p .old, a::after { text-decoration: line-through } }</style>
    <p>Use <span class="old">10</span><i style="text-decoration-line: line-through">7</i> 5 A.</p>
    <p><input type="checkbox" checked>Gas <input value="K100"><select><option>A<option selected>B</select></p>
    <h2>List</h2><p><img src="list.png"><img src="dot.gif" width="1" height="1"></p><embed src="list.pdf">
    <footer>Also 2403-0900</footer>"""
    reading = read_file("a/b.html", page.encode())
    assert text_of(reading) == "Use 5 A.\n☒ Gas K100 B"
    assert [(part.kind, part.file) for part in reading.unread_parts] == [
        ("picture", "a/list.png"),
        ("attachment", "a/list.pdf"),
        ("header or footer", ""),
    ]


PRICES = [("Part", "Cost", "Price"), ("Fan", 41, 89), ("Hinge", 6, 15), ("Lamp", 2, 9), ("Belt", 3, 12)]


def test_hidden_cells_are_left_out_and_reported():
    def change(page):
        page.column_dimensions["B"].hidden = page.row_dimensions[3].hidden = True
        page["C4"].font = Font(strike=True)
        page["A5"] = CellRichText(TextBlock(InlineFont(strike=True), "Strap"), "Belt")

    reading = read_file("a.xlsx", sheet(*PRICES, change=change))
    assert text_of(reading) == "Part: Fan · Price: 89\nPart: Lamp\nPart: Belt · Price: 12"
    assert [warning.partition("left out ")[2] for warning in reading.warnings] == [
        "hidden column B",
        "hidden row 3",
        "struck-out cell C4",
    ]


@pytest.mark.parametrize(("shown", "parts"), [(["Fan"], 4), (["Fan", "Lamp"], 3), ([], 2)])
def test_rows_count_if_it_is_a_filter_that_hides_them(shown, parts):
    def change(page):
        page.auto_filter.ref = "A1:C5"
        if shown:
            page.auto_filter.add_filter_column(0, shown)
        page.row_dimensions[3].hidden = page.row_dimensions[4].hidden = True

    assert text_of(read_file("a.xlsx", sheet(*PRICES, change=change))).count("Part:") == parts


def mail(**attachments):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Rückruf", "Mon, 2 Mar 2026 09:00:00 +0100"
    message.set_content("Plain twin")
    message.add_alternative("<p>Stop at 40 °C.</p>", subtype="html", charset="latin-1")
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def test_a_mail_is_read_with_its_attachments_and_names_those_that_are_not():
    message = mail(list_csv=b"Serial;Lot\nK100;4\n", a_docx=word("Call us."), b_doc=b"x", c_pdf=b"x")
    forwarded = EmailMessage()
    forwarded["Subject"] = "First"
    forwarded.set_content("> Also K200.")
    message.add_attachment(forwarded)
    reading = read_file("a.eml", message.as_bytes())
    assert [(section.heading, section.text) for section in reading.sections] == [
        ("Rückruf", "Stop at 40 °C.\nSubject: First\nAlso K200."),
        ("list.csv", "Serial: K100 · Lot: 4"),
        ("a.docx", "Call us."),
    ]
    assert [(part.kind, part.place) for part in reading.unread_parts] == [("attachment", n) for n in ("b.doc", "c.pdf")]
    assert (reading.incomplete, str(reading.front_matter.metadata.date)) == (True, "2026-03-02")


def test_a_mail_past_its_limit_or_cut_short_is_incomplete():
    many = mail(**{f"n{number}_txt": b"Words." for number in range(MAX_ATTACHMENTS + 1)})
    assert [part.place for part in read_file("a.eml", many.as_bytes()).unread_parts] == [f"n{MAX_ATTACHMENTS}.txt"]
    assert read_file("a.eml", mail(a_txt=b"Words. " * 99).as_bytes()[:-200]).incomplete


def test_an_attachment_that_names_its_readers_is_not_shown_to_the_mails():
    assert "margin" not in text_of(read_file("a.eml", mail(a_md=b"---\naccess: managers\n---\nmargin").as_bytes()))


def test_every_file_that_may_be_a_notice_is_known_but_not_a_pages_own_picture(tmp_path):
    pages = {"a/page.md": "Fit it. ![](fit.png) ![](/img/site.png)", "a/bare.html": '<img src="only.png">'}
    others = ["a/fit.png", "static/img/site.png", "a/only.png", "b/fit.png", "b.msg", "b.xyz", "b.zip", "site.css"]
    library, _ = read_folder(write_folder(pages | dict.fromkeys(others, PICTURE), tmp_path))
    assert library.unread_files == ("a/bare.html", "b.msg", "b.xyz", "b.zip", "b/fit.png")


CLOSED = {
    **{f"{key}.md": f"---\n{key}: [managers]\n---\nText." for key in ("acess", "Acces", "accses", "access_groups")},
    "nested.md": "---\nparams:\n  access: [managers]\n---\nText.",
    "bare.md": "access: buyers\n\n# Prices\n\nText.",
    "comment.html": "<!-- access: [buyers] --><p>Text.</p>",
    "meta.html": '<meta name="access" content="buyers"><p>Text.</p>',
    "front.html": "---\ntitle: Prices\naccess: key buyers\n---\n<p>Text.</p>",
    "block.docx": word("---", "id: P-1", "access: [buyers]", "---", "Text."),
    "corrected.docx": word("—", "Access: Key buyers", "—", "Text."),
    "line.docx": word("Prices", "Access: Managers only", "Text."),
    "block.pdf": pdf("---", "title: Prices", "access: [buyers]", "---", "Text."),
    "cell.xlsx": sheet(["access: [buyers]"], *PRICES),
    "cells.xlsx": sheet(["Access", "managers"], *PRICES),
    "line.csv": "access: buyers\nPart,Price\nFan,89\n",
}
OPEN = {
    **{f"{key}.md": f"---\n{key}: rack\n---\nText." for key in ("accessories", "access_panel", "success", "process")},
    "sentence.docx": word("Access: remove the rear panel and the two screws.", "Text."),
    "label.docx": word("Pump", "Access: Rear panel", "Text."),
    "label.md": "# Pump\n\n---\n\nAccess: from the rear.\n",
    "link.md": "Access: [the portal](https://example.com)",
    "code.md": "# Settings\n\n```yaml\naccess: [managers]\n```",
    "column.csv": "Part,Access,Time\nFan,managers,4\n",
    "everyone.docx": word("access: [everyone]", "Text."),
}


@pytest.mark.parametrize("file", [*CLOSED, *OPEN])
def test_access_that_is_misspelt_or_misplaced_closes_the_file_and_says_why(tmp_path, file):
    library, report = read_folder(write_folder({file: (CLOSED | OPEN)[file]}, tmp_path))
    assert library.documents[0].access.allows(frozenset(["everyone"])) == (file in OPEN)
    assert ("`access`" in report.for_no_one.get(file, "")) == (file in CLOSED)


def test_an_entry_in_the_corpus_file_settles_a_misplaced_line(tmp_path):
    files = {"a.docx": CLOSED["block.docx"], "corpus.toml": '[documents."a.docx"]\naccess = "buyers"'}
    assert read_folder(write_folder(files, tmp_path))[0].documents[0].access.clauses == (("buyers",),)
