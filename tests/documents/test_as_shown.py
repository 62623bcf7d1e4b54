"""Each format says what a person sees in it."""

import datetime
import io
import zipfile
from decimal import Decimal

import pytest
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment

from engine.documents.readers.archive import rewritten
from engine.documents.readers.sheets.formats import formatted
from engine.documents.reading import read_file
from engine.text.normalise import normalise
from engine.text.quantities import quantities
from tests.support.library import read_folder, write_folder
from tests.support.office import opendocument, slides, word, xls, xlsx

RUNS = [
    *[("Was ", ""), ("35 ", "struck"), ("25", ""), ("2", "raised"), (" Nm, 10", ""), ("6", "raised"), (" k", "")],
    *[("W", "greek"), (", 8 ", ""), ("m", "greek"), ("F, 2", ""), ("3", "raised"), ("/8 in", "")],
]


def text_of(file, data):
    reading = read_file(file, data if isinstance(data, bytes) else data.encode())
    assert not reading.fault
    return "\n".join(section.text for section in reading.sections)


def marked(**forms):
    return "".join(forms.get(style, "{}").format(text) for text, style in RUNS)


def word_runs(document):
    line = document.add_paragraph()
    for text, style in RUNS:
        font = line.add_run(text).font
        font.double_strike, font.superscript = style == "struck", style == "raised"
        font.name = "Symbol" if style == "greek" else "Arial"


def slide_runs(deck):
    line = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for text, style in RUNS:
        run = line.add_run()
        run.text, run.font.name = text, "Symbol" if style == "greek" else "Arial"
        run.font._element.attrib.update(
            {"struck": {"strike": "dblStrike"}, "raised": {"baseline": "30000"}}.get(style, {})
        )


def xlsx_runs():
    fonts = {"struck": {"strike": True}, "raised": {"vertAlign": "superscript"}, "greek": {"rFont": "Symbol"}}
    return xlsx([[CellRichText(*(TextBlock(InlineFont(**fonts.get(style, {})), text) for text, style in RUNS))]])


def xls_runs():
    fonts = {"struck": "struck_out on", "raised": "escapement superscript", "greek": "name Symbol", "": "name Arial"}
    return xls([], lambda sheet: sheet.write_rich_text(0, 0, [(t, xlwt.easyfont(fonts[style])) for t, style in RUNS]))


def table(*rows, attributes=""):
    return f'<table:table table:name="Sheet" {attributes}>{"".join(rows)}</table:table>'


def row(*cells, attributes=""):
    cells = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
    xml = "".join(f"<table:table-cell {own}><text:p>{text}</text:p></table:table-cell>" for text, own in cells)
    return f"<table:table-row {attributes}>{xml}</table:table-row>"


SPANS = marked(
    **{name: f'<text:span text:style-name="{name}">{{}}</text:span>' for name in ("struck", "raised", "greek")}
)
CLASSES = marked(**{name: f'<span class="{name}">{{}}</span>' for name in ("struck", "raised", "greek")})
CSS = "<style>.struck{text-decoration:line-through} .raised{vertical-align:super} .greek{font-family:Symbol}</style>"
STYLED = {
    "a.docx": lambda: word(word_runs),
    "a.pptx": lambda: slides(slide_runs),
    "a.xlsx": xlsx_runs,
    "a.xls": xls_runs,
    "a.odt": lambda: opendocument("text", f"<text:p>{SPANS}</text:p>"),
    "a.ods": lambda: opendocument("spreadsheet", table(row(SPANS))),
    "a.html": lambda: CSS + CLASSES,
    "a.md": lambda: marked(struck="<s>{}</s>", raised="<sup>{}</sup>", greek='<font face="Symbol">{}</font>'),
    "a.adoc": lambda: "Was [.line-through]#35# 25^2^ Nm, 10^6^ kΩ, 8 µF, 2^3^/8 in",
    "a.rst": lambda: r"Was :strike:`35` 25\ :sup:`2` Nm, 10\ :sup:`6` kΩ, 8 µF, 2\ :sup:`3`\ /8 in",
}


@pytest.mark.parametrize("file", STYLED)
def test_struck_raised_and_symbol_text(file):
    assert text_of(file, STYLED[file]()) == "Was 25² Nm, 10⁶ kΩ, 8 µF, 2 3/8 in"


@pytest.mark.parametrize(
    ("text", "plain", "quantity"),
    [
        ("10⁶ ohms", "10^6 ohms", "10^6 ohms"),
        ("5 x 10⁻³ mm", "5 x 10^-3 mm", "5 x 10^-3 mm"),
        ("1½ inches", "1 1/2 inches", "1 1/2 inches"),
        ("2³⁄₈ inches", "2 3/8 inches", "2 3/8 inches"),
        ("25 Nm¹", "25 Nm^1", "25 Nm"),
        ("①25 Nm", "1 25 Nm", "25 Nm"),
        ("40 m³/h", "40 m3/h", "40 m3/h"),
        ("25ºC", "25°C", "25°C"),
    ],
)
def test_normalising_changes_no_value(text, plain, quantity):
    assert normalise(text) == normalise(plain) == plain
    assert [each.text for each in quantities(plain) if each.kind != "count"] == [quantity]


def test_word_counts_on_across_text_and_starts_again_where_it_is_told_to():
    def build(document):
        numbering = document.part.numbering_part.element
        levels = "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{way}"/><w:lvlText w:val="{text}"/></w:lvl>'
            for depth, way, text in [(0, "decimal", "%1."), (1, "lowerLetter", "%2)")]
        )
        numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'))
        first, second = numbering.add_num(90), numbering.add_num(90)
        second.add_lvlOverride(0).add_startOverride(1)
        for text, own, depth in [
            *[("Drain", first, 0), ("Wait", first, 1), ("Let it cool.", None, 0), ("Fill", first, 0)],
            *[("Then test it.", None, 0), ("Start", second, 0)],
        ]:
            line = document.add_paragraph(text)
            if own is not None:
                place = line._p.get_or_add_pPr().get_or_add_numPr()
                place.get_or_add_ilvl().val, place.get_or_add_numId().val = depth, own.numId

    assert text_of("a.docx", word(build)) == "1. Drain\n  - a) Wait\nLet it cool.\n2. Fill\nThen test it.\n1. Start"


def slide_steps(deck):
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    frame.text = "Drain\nLet it cool.\nFill\nStart"
    for line, start in zip(frame.paragraphs, "1 22", strict=True):
        if start.strip():
            mark = f'<a:buAutoNum {nsdecls("a")} type="arabicPeriod" startAt="{start}"/>'
            line._p.get_or_add_pPr().append(parse_xml(mark))


def odt_list(*items, attributes=""):
    xml = "".join(f"<text:list-item><text:p>{item}</text:p></text:list-item>" for item in items)
    return f'<text:list text:style-name="steps" {attributes}>{xml}</text:list>'


CONTINUED = odt_list("Fill", "Start", attributes='text:continue-numbering="true"')
STEPS = {
    "a.pptx": lambda: slides(slide_steps),
    "a.odt": lambda: opendocument("text", f"{odt_list('Drain')}<text:p>Let it cool.</text:p>{CONTINUED}"),
    "a.rst": lambda: "1. Drain\n\nLet it cool.\n\n2. Fill\n#. Start\n",
    "a.adoc": lambda: ". Drain\n\nLet it cool.\n\n[start=2]\n. Fill\n. Start\n",
}


@pytest.mark.parametrize("file", STEPS)
def test_steps_keep_their_numbers_after_a_paragraph(file):
    assert text_of(file, STEPS[file]()) == "1. Drain\nLet it cool.\n2. Fill\n3. Start"


TORQUES, FLUIDS = (
    "Bolt: Head · Torque (Nm): 28\nBolt: Sump · Torque (Nm): 20",
    "Fluid: Oil · {0}: 600\nFluid: Coolant · {0}: 900",
)


@pytest.mark.parametrize("name", ["Capacity (ml)", "Capacity"])
@pytest.mark.parametrize(
    "layout",
    [
        "Bolt,Torque (Nm)\nHead,28\nSump,20\n\nFluid,{}\nOil,600\nCoolant,900",
        "Bolt,Torque (Nm),,Fluid,{}\nHead,28,,Oil,600\nSump,20,,Coolant,900",
        "Bolt,Torque (Nm),,,\nHead,28,,Fluid,{}\nSump,20,,Oil,600\n,,,Coolant,900",
        "Bolt,Torque (Nm),,\nHead,28,,\nSump,20,,\n,,,\n,,,\n,,Fluid,{}\n,,Oil,600\n,,Coolant,900",
    ],
)
def test_two_tables_on_a_sheet_keep_their_own_headers(layout, name):
    assert text_of("a.csv", layout.format(name)) == f"{TORQUES}\n{FLUIDS.format(name)}"


def test_a_header_with_a_unit_needs_no_empty_row_above_it():
    text = text_of("a.csv", "Bolt,Torque (Nm)\nHead,28\nSump,20\nFluid,Capacity (ml)\nOil,600\nCoolant,900")
    assert text == f"{TORQUES}\n{FLUIDS.format('Capacity (ml)')}"


@pytest.mark.parametrize(
    "text",
    [
        "Bolt,Torque\nHead,28\nSump,20\n\nCap,N/A\nPlug,9",
        "Bolt,Torque\nHead,28\nSump,20\n\nCap,snug\nPlug,9",
        "Part,Name,,Price,Stock\nA-1,Fan,,12,3\nA-2,Belt,,9,4",
        "Part,Price,,Maker,Town\nA-1,12,,Acme,Leeds\nA-2,9,,Birch,York",
    ],
)
def test_a_gap_within_one_table_parts_nothing(text):
    assert len(read_file("a.csv", text.encode()).sections[0].blocks) == 1


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        ("25", '0" Nm"', "25 Nm"),
        ("2.55", r"0.0\ \b\a\r", "2.55 bar"),
        ("4800", "[$¥-411]#,##0", "¥4800"),
        ("12.5", r"#,##0.00\ [$€-407]", "12.5 €"),
        ("-12.5", '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$12.5"),
        ("-5", 'General"°C"', "-5°C"),
        ("7500", '0.0,"kW"', "7.5kW"),
        ("1500", '[>=1000]0.0," l";0" ml"', "1.5 l"),
        ("500", '[>=1000]0.0," l";0" ml"', "500 ml"),
        ("0", '0;-0;"none"', "none"),
        ("412", '"SN-"0000', "SN-0412"),
        ("0.15", "0.0%", "15%"),
        ("15", '0"%"', "15%"),
    ],
)
def test_a_format_gives_its_unit(number, code, shown):
    assert formatted(Decimal(number), code) == shown


def xlsx_prices(sheet):
    sheet["B2"].number_format, sheet.row_dimensions[3].hidden = '#,##0.00 "€"', True


def xls_prices(sheet):
    sheet.row(2).hidden = True


DAY, HEADER = datetime.date(2026, 3, 1), ["Part", "Price", "Since"]
PRICES = {
    "a.xlsx": lambda: xlsx([HEADER, ["Fan", 1200.5, DAY], ["Old", 1]], xlsx_prices),
    "a.xls": lambda: xls(
        [
            HEADER,
            ["Fan", (1200.5, xlwt.easyxf("", '#,##0.00 "€"')), (DAY, xlwt.easyxf("", "D/M/YY"))],
            ["Old", 1],
        ],
        xls_prices,
    ),
    "a.ods": lambda: opendocument(
        "spreadsheet",
        table(
            row(*HEADER),
            row(
                "Fan",
                ("1.200,50 €", 'office:value-type="currency" office:value="1200.5"'),
                ("01.03.26", 'office:value-type="date" office:date-value="2026-03-01"'),
            ),
            row("Old", "1", attributes='table:visibility="collapse"'),
            '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>',
        ),
    ),
}


@pytest.mark.parametrize("file", PRICES)
def test_every_workbook_keeps_units_and_dates_and_leaves_out_hidden_rows(file):
    assert text_of(file, PRICES[file]()) == "Part: Fan · Price: 1200.5 € · Since: 2026-03-01"
    assert read_file(file, PRICES[file]()).warnings == ("sheet Sheet: left out hidden row 3",)


@pytest.mark.filterwarnings("error:.*load_merged_cells")
def test_a_merged_cell_of_a_workbook_holds_for_each_of_its_rows():
    rows = [["Part", "Model", "Price"], ["Fan", "DW-40", 12], ["Belt", None, 7], ["Hose", None, 9]]
    lines = text_of("a.xlsx", xlsx(rows, lambda sheet: sheet.merge_cells("B2:B3"))).splitlines()
    assert lines[1:] == ["Part: Belt · Model: DW-40 · Price: 7", "Part: Hose · Price: 9"]


def test_slides_come_with_their_notes_and_without_hidden_ones():
    def build(deck):
        for title in ("Old prices", "Belt"):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.shapes.title.text, slide.placeholders[1].text = title, "Check it monthly"
        deck.slides[0].element.set("show", "0")
        slide.notes_slide.notes_text_frame.text = "Use gauge G-4."
        slide.shapes.add_textbox(deck.slide_width + 9, 0, 9, 9).text = "Parked"
        grid = slide.shapes.add_table(2, 2, 0, 5_000_000, 900, 900).table
        for index, text in enumerate(["Belt", "Slack", "Drive", "9 mm"]):
            grid.cell(*divmod(index, 2)).text = text

    reading = read_file("a.pptx", slides(build))
    assert [(s.heading, s.page, s.text) for s in reading.sections] == [
        ("Belt", 2, "- Check it monthly\nBelt: Drive · Slack: 9 mm\nSpeaker's notes: Use gauge G-4.")
    ]
    assert [(part.kind, part.place) for part in reading.unread_parts] == [("slide", "slide 1")]


def test_an_opendocument_text_keeps_its_fields_and_footer_and_loses_deletions_and_comments():
    body = """<office:forms><form:form><form:checkbox form:id="c" form:current-state="checked" form:label="Propane"/>
    </form:form></office:forms><text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
    <text:h text:outline-level="1">Gas</text:h><text:p>Set to<draw:control draw:control="c"/><office:annotation>
    <text:p>Really?</text:p></office:annotation><draw:frame><draw:image/></draw:frame></text:p>"""
    data = opendocument("text", body, footer="Hotline 4417")
    assert text_of("a.odt", data) == "Set to ☒ Propane\nHotline 4417"
    assert [part.kind for part in read_file("a.odt", data).unread_parts] == ["picture"]


PAGES = {
    "a.rst": """\
Pump
====

.. a comment
.. |oil| replace:: SAE 30
.. include:: secret.txt

Use |oil|, as :ref:`the chart <oils>` says.

.. warning:: Let it cool.

.. tab:: Metric

   ====  ======
   Bolt  Torque
   ====  ======
   Head  28 Nm
   ====  ======
""",
    "a.adoc": """\
= Pump
:oil: SAE 30

// a comment
include::secret.txt[]

Use *{oil}*, as <<oils,the chart>> says.

[WARNING]
====
Let it cool.
====

.Metric
[cols="1,1",options="header"]
|===
|Bolt |Torque
|Head
|28 Nm
|===
""",
}


@pytest.mark.parametrize("file", PAGES)
def test_a_page_keeps_its_structure_and_shows_no_other_file(file, tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder({"secret.txt": "The margin is 40%."}, tmp_path))
    (section,) = read_file(file, PAGES[file].encode()).sections
    assert section.heading == "Pump"
    assert [(block.kind, " ".join(block.full_text.split())) for block in section.blocks] == [
        ("paragraph", "Use SAE 30, as the chart says."),
        ("warning", "Warning: Let it cool."),
        ("table", "Metric Bolt: Head · Torque: 28 Nm"),
    ]


def test_a_misplaced_access_line_closes_a_file_of_any_format(tmp_path):
    def build(deck):
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "access: [sales]\nSecret"

    files = {
        "a.pptx": slides(build),
        "b.odt": opendocument("text", "<text:p>access: [sales]</text:p><text:p>Secret</text:p>"),
        "c.ods": opendocument("spreadsheet", table(row("access: [sales]"), row("Part", "Cost"), row("Fan", "4"))),
        "d.xls": xls([["access: [sales]"], ["Part", "Cost"], ["Fan", 4]]),
        "e.rst": ":access: sales\n\nSecret",
        "f.rst": ".. access: sales\n\nSecret",
        "g.adoc": "= Costs\n:access: sales\n\nSecret",
        "h.adoc": "// access: sales\n\nSecret",
    }
    report = read_folder(write_folder({**files, "old.doc": "x"}, tmp_path))[1]
    assert list(report.for_no_one) == list(files)
    assert report.skipped == {"old.doc": ".doc files are not read; save it as DOCX"}


def test_a_sheet_keeps_its_ticked_boxes_and_its_printed_footer():
    def change(sheet):
        sheet.oddFooter.left.text, sheet.oddFooter.right.text = "Hotline &S4400&S 4417", "Page &P of &N"
        sheet["B2"].comment = Comment("", "")

    archive = zipfile.ZipFile(io.BytesIO(xlsx([["Setting", "Choice"], ["Gas", ""]], change)))
    boxes = "".join(
        f'<v:shape><v:textbox>{label}</v:textbox><x:ClientData ObjectType="Checkbox">'
        f"<x:Anchor>1, 0, 0, 18, 2, 5, 2, 1</x:Anchor>{state}</x:ClientData></v:shape>"
        for label, state in [("Natural", ""), ("Propane", "<x:Checked>1</x:Checked>")]
    )
    data = rewritten(archive, {name: boxes.encode() for name in archive.namelist() if name.endswith(".vml")}).read()
    assert text_of("a.xlsx", data) == "Setting: Gas · Choice: ☐ Natural ☒ Propane\nHotline 4417"


def test_a_malformed_table_of_restructuredtext_stays_as_text():
    table = "====  ====\nPart  Serials\nDP-310 D25-1000\n====  ===="
    assert text_of("a.rst", f"See\u00a0below.\n\n{table}\n") == f"See below.\n{table}"


@pytest.mark.parametrize(("name", "mark"), [("Capacity (ml)", ""), ("Capacity", "**")])
def test_a_second_header_within_a_table_heads_the_rows_below_it(name, mark):
    rows = [
        "Bolt|Torque (Nm)",
        "-|-",
        "Head|28",
        "Sump|20",
        f"{mark}Fluid{mark}|{mark}{name}{mark}",
        "Oil|600",
        "Coolant|900",
    ]
    assert text_of("a.md", "".join(f"|{row}|\n" for row in rows)) == f"{TORQUES}\n{FLUIDS.format(name)}"
