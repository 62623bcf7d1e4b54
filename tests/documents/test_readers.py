import io
import zipfile

import docx
import openpyxl
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import BalancedColumns, PageBreak, Paragraph, SimpleDocTemplate, Table

from engine.documents.reading import read_file

STYLES = getSampleStyleSheet()
ROWS = (("A-1", "1234.50", "2026-03-25"), ("A-2", "7.25", "2026-04-02"))


def read(name, content):
    return read_file(name, content if isinstance(content, bytes) else content.encode())


def blocks(name, content):
    return [(block.kind, block.full_text) for section in read(name, content).sections for block in section.blocks]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(story):
    def footer(canvas, page):
        canvas.drawString(72, 30, f"Pump manual, sheet {page.page}")

    SimpleDocTemplate(file := io.BytesIO()).build(story, onFirstPage=footer, onLaterPages=footer)
    return file.getvalue()


def test_markdown_joins_wrapped_lines_and_keeps_what_only_looks_like_markup():
    text = "# A\n\nCut it to\n10*20*30 mm.\nRun ssh <host>.<!-- no -->{{< toc >}}\n\n> [!WARNING]\n> Hot.\n>\n> Wait."
    assert blocks("a.md", text) == [
        ("paragraph", "Cut it to 10*20*30 mm.\nRun ssh <host>."),
        ("warning", "Warning: Hot.\nWait."),
    ]


def test_an_empty_heading_has_no_number_but_a_step_in_one_is_kept():
    sections = read("a.md", "# T\n## One {#one}\nx\n## 2. Torque to 9 Nm.\n## Three\ny").sections
    assert [(s.number, s.path, s.text) for s in sections] == [
        (1, ("T", "One"), "x\n2. Torque to 9 Nm."),
        (2, ("T", "Three"), "y"),
    ]


def test_mdx_shows_only_what_a_reader_sees():
    text = (
        'import X from "./x.mdx";\n\n<X />\n\n{/* no */}\n\n:::danger Live\nUnplug it.\n:::\n\n'
        '<Tabs>\n  <TabItem\n    label="Mark 2"\n  >\n    Use **9 V**.\n  </TabItem>\n</Tabs>\n'
    )
    assert blocks("a.mdx", text) == [("warning", "Danger: Live: Unplug it."), ("paragraph", "Mark 2: Use 9 V.")]


def test_html_drops_furniture_and_spreads_merged_cells():
    page = "<nav>Home</nav><p hidden>no<table><tr><th>Kit<th>Size<tr><td rowspan=2>K1<td>S<tr><td>L</table>"
    assert blocks("a.html", page) == [("table", "Kit: K1 · Size: S\nKit: K1 · Size: L")]


def test_text_has_headings_and_steps():
    (section,) = read("a.txt", "DRAINING\r\n\r\n1) Open the\r\n   valve.\r\n2) Wait.\r\n").sections
    assert (section.heading, section.text) == ("DRAINING", "1. Open the valve.\n2. Wait.")


def test_docx_bold_headings_hidden_text_and_steps_around_a_warning():
    document = docx.Document()
    document.add_paragraph().add_run("Draining").bold = True
    document.add_paragraph("Open it.", "List Number").add_run(" Secret.").font.hidden = True
    document.add_paragraph("WARNING: Hot.")
    document.add_paragraph("Close it.", "List Number")
    (section,) = read("a.docx", saved(document)).sections
    assert (section.heading, section.text) == ("Draining", "1. Open it.\nWARNING: Hot.\n2. Close it.")


@pytest.mark.parametrize(
    "content",
    [
        "part,cost,due\nA-1,1234.50,2026-03-25\nA-2,7.25,2026-04-02\n",
        "Costs;;\n;;\npart;cost;due\nA-1;1.234,50;25.03.2026\n;;\nA-2;7,25;02.04.2026\n",
        'part,cost,due\r\nA-1,"1,234.50",3/25/2026\r\nA-2,7.25,4/2/2026\r\nTotal,1241.75,\r\n',
        "part\tcost\tdue\nA-1\t1 234,50\t25 March 2026\nA-2\t7,25\tApr 2, 2026\n".encode("utf-16"),
        "part,cost,due\n----,----,---\nA-1,1234.50,2026-03-25\nA-2,7.25,2026-04-02\n====,====,===\n",
        "part,cost,due\n,-,\nA-1,1234.50,2026-03-25\nA-2,7.25,2026-04-02\n",
    ],
)
def test_every_spelling_of_a_table_reads_the_same(content):
    table = read("a.csv", content).sections[0].blocks[0].table
    assert (table.headers, table.rows, table.doubts) == (("part", "cost", "due"), ROWS, {})


def test_ambiguous_cells_stay_as_written_and_are_reported():
    reading = read("a.csv", "part;cost;due\nA-1;1.234;01/02/2026\n")
    table = reading.sections[0].blocks[0].table
    assert (table.rows, set(table.doubts)) == ((("A-1", "1.234", "01/02/2026"),), {1, 2})
    assert "2026-02-01 or 2026-01-02" in reading.warnings[1]


def test_a_sheet_is_read_past_600_empty_rows_and_as_it_is_shown():
    book = openpyxl.Workbook()
    for row in (["part", "rate"], ["A-1", 0.15], *[[]] * 600, ["A-2", 3], ["A-3", "=B2*2"]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    book.create_sheet("Margins").sheet_state = "hidden"
    book["Margins"].append(["secret"])
    reading = read("a.xlsx", saved(book))
    assert [s.blocks[0].table.rows for s in reading.sections] == [(("A-1", "15%"), ("A-2", "3"), ("A-3", ""))]
    assert "B604" in reading.warnings[0] and "Margins is hidden" in reading.warnings[1]


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("ruled", [True, False])
def test_row_55_of_a_table_that_crosses_a_page(ruled, repeat):
    rows = [["Bolt", "Torque (Nm)"], *([f"B-{n}", f"{n}.5"] for n in range(1, 101))]
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else []
    reading = read(
        "a.pdf", pdf([Paragraph("Torques", STYLES["Heading1"]), Table(rows, style=style, repeatRows=repeat)])
    )
    (block,), _footer = [section.blocks for section in reading.sections]
    assert (len(block.table.rows), block.table.row_pages[54]) == (100, 2)
    assert block.table.row_text(54) == "Bolt: B-55 · Torque (Nm): 55.5"


def test_two_columns_are_read_in_order_and_the_footer_once():
    text = " ".join(f"then the water passes valve {n} on its way," for n in range(30))
    story = [
        BalancedColumns([Paragraph(text)], nCols=2),
        PageBreak(),
        Paragraph("End", STYLES["Heading1"]),
        Paragraph("Done."),
    ]
    assert blocks("a.pdf", pdf(story)) == [("paragraph", text), ("paragraph", "Done."), ("paragraph", "Pump manual")]


def test_a_scanned_page_is_reported():
    from PIL import Image
    from reportlab.platypus import Image as Picture

    Image.new("L", (9, 9)).save(scan := io.BytesIO(), "PNG")
    reading = read("a.pdf", pdf([Paragraph("Typed."), PageBreak(), Picture(scan, 430, 650)]))
    assert reading.incomplete and [(part.kind, part.place) for part in reading.unread_parts] == [("page", "page 2")]


def test_files_past_a_limit_or_broken_are_refused_with_the_cause(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD900000"] = "x"
    assert "5,000,000 cells" in read("a.xlsx", saved(book)).fault
    assert "row 2 has a quotation mark" in read("a.csv", 'a,b\n1,"x\n2,y\n').fault
    monkeypatch.setattr("engine.documents.readers.pdf.source.MAX_PAGES", 1)
    assert "pages" in read("a.pdf", pdf([Paragraph("a"), PageBreak(), Paragraph("b")])).fault
    monkeypatch.setattr("engine.documents.readers.archive.MAX_UNPACKED_BYTES", 99)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("x", "0" * 100)
    assert "unpacks" in read("a.docx", packed.getvalue()).fault


def test_a_row_of_units_belongs_to_the_header():
    assert blocks("a.csv", "part,mass\n,kg\nA-1,４．５\n") == [("table", "part: A-1 · mass kg: 4.5")]
    assert blocks("a.csv", "part,mass,count\n-,kg,-\nA-1,4,2\n") == [("table", "part: A-1 · mass kg: 4 · count: 2")]


def test_a_spreadsheets_day_count_is_a_date_only_under_a_dates_name():
    content = "part,Ship date,miles,Sales to date\nA-1,46029,46029,46029\nA-2,2026-02-01,30000,30000\n"
    assert read("a.csv", content).sections[0].blocks[0].table.rows == (
        ("A-1", "2026-01-07", "46029", "46029"),
        ("A-2", "2026-02-01", "30000", "30000"),
    )


def test_front_matter_copied_from_a_web_page_keeps_its_meaning():
    metadata = read("a.md", "---\naccess:\xa0[field\xa0staff]\nsupersedes:\xa0OLD-1\n---\nText.").front_matter.metadata
    assert (metadata.access, metadata.supersedes) == (("field staff",), ("OLD-1",))
