"""Parameter lists, tables of models, flowcharts and other parts of a service manual."""

import random

from tests.support.pdfs import LEFT, Sheet, blocks_of, section_of, text_of

PROSE = "This sets how the drive behaves when it is told to stop the motor."
NAMES = ("Stop Mode", "Ramp Time", "Jog Speed", "Fan Control", "Key Lock", "Brake Level")


def ruled(sheet, rows, edges, top=600, bold_rows=1):
    """A cell of None is merged with the one on its left."""
    for index, row in enumerate(rows):
        y = top - 16 * index
        starts = [column for column, cell in enumerate(row) if cell is not None]
        for column, end in zip(starts, [*starts[1:], len(row)], strict=True):
            left = edges[column] - 4 * (index % 2) * (column == len(row) - 1)
            right = edges[end] - 4 * (index % 2) * (end == len(row) - 1)
            sheet.canvas.rect(left, y - 4, right - left, 16)
            sheet.put(row[column], edges[column] + 3, y, bold=index < bold_rows)
    return sheet


def test_each_explained_parameter_is_a_section():
    sheet = Sheet().heading("Functions")
    for number, name in enumerate(NAMES, start=10):
        sheet.row([f"PA0{number}", name], [LEFT, 120]).row(["Range: 0-9", f"Default: {number}"], [120, 300])
        sheet.line(PROSE, gap=14)
    section = section_of(sheet.read(), "Default: 12")
    assert section.heading == "PA012 Jog Speed"
    assert section.text.count(PROSE) == 1


def test_codes_with_no_prose_between_them_stay_rows():
    sheet = Sheet().heading("Functions").row(["Code", "Name", "Default"], [LEFT, 150, 300], bold=True)
    for number, name in enumerate(NAMES, start=10):
        sheet.row([f"PA0{number}", name, str(number)], [LEFT, 150, 300], gap=12)
    (section,) = sheet.read().sections
    assert "Code: PA012 · Name: Jog Speed · Default: 12" in section.text


def test_a_table_of_models_has_one_label_a_row_though_its_borders_do_not_line_up():
    rows = [["Model", None, "TK-09", "TK-12"], ["Fan", "Capacitor", "1.5", "2.5"], ["Charge", None, "700", "900"]]
    reading = ruled(Sheet().heading("Data"), rows, [LEFT, 150, 250, 350, 450]).read()
    assert text_of(reading) == "Fan, Capacitor · TK-09: 1.5 · TK-12: 2.5\nCharge · TK-09: 700 · TK-12: 900"


def test_strips_of_one_table_are_read_one_after_the_other():
    rows = [["Temp", "Ohms"] * 2, ["10", "900", "30", "500"], ["20", "700", "40", "300"]]
    reading = ruled(Sheet().heading("Sensor"), rows, [LEFT, 150, 250, 350, 450]).read()
    assert text_of(reading).splitlines() == [f"Temp: {t} · Ohms: {1100 - 20 * t}" for t in (10, 20, 30, 40)]


def test_two_rows_of_figures_are_paired():
    rows = [["Temp", "5", "10", "15", "20"], ["Ohms", "27", "21", "16", "13"]]
    reading = ruled(Sheet().heading("Sensor"), rows, [LEFT, 150, 200, 250, 300, 350], bold_rows=0).read()
    assert "Temp: 15 · Ohms: 16" in text_of(reading).splitlines()


def test_text_between_steps_belongs_to_the_step_above():
    sheet = Sheet().heading("Purging").line("1). Shut the valve.").line("Use a hex key.").line("2). Fit the hose.")
    steps = "1. Shut the valve. Use a hex key.\n2. Fit the hose. Hand tight is enough."
    assert blocks_of(sheet.line("Hand tight is enough.", gap=2).read()) == [("steps", steps)]


def test_a_flowchart_is_read_box_by_box():
    sheet = Sheet().heading("No display")
    for text, x, y in (
        *(("Is there power", 100, 600), ("at the board?", 100, 588), ("No", 250, 597)),
        *(("Check the fuse", 350, 601), ("and the cord.", 350, 589), ("Yes", 130, 560), ("Fit a new board.", 100, 530)),
    ):
        sheet.put(text, x, y)
    lines = ["Is there power at the board?", "No: Check the fuse and the cord.", "Yes: Fit a new board."]
    assert text_of(sheet.read()).splitlines() == lines


def test_a_shadow_that_drifts_is_read_once():
    sheet = Sheet().heading("Reset")
    sheet.put("Switch it off and wait two minutes.")
    sheet.put("Switch it off and wait two minutes.", LEFT + 1, spacing=0.15)
    assert text_of(sheet.read()) == "Switch it off and wait two minutes."


def test_roman_chapters_are_over_numbered_headings():
    sheet = Sheet()
    for chapter, name in (("I. Storage", "1. Climate"), ("II. Wiring", "1. Earth")):
        sheet.heading(chapter, 11).heading(name, 11).line(PROSE)
    assert [s.path for s in sheet.read().sections] == [("I. Storage", "1. Climate"), ("II. Wiring", "1. Earth")]


def test_contents_with_no_page_numbers_are_navigation():
    sheet = Sheet().heading("Contents")
    for name in NAMES:
        sheet.line(name)
    for name in NAMES:
        sheet.turn().heading(name).line(f"{name}: {PROSE}")
    assert [block.kind for block in sheet.read().sections[0].blocks] == ["navigation"]


def test_a_heading_that_every_fault_has_does_not_part_it_from_its_remedy():
    sheet = Sheet()
    for number, name in enumerate(NAMES, start=1):
        sheet.heading(f"8.{number} {name} fault").line(f"It shows E{number}.").heading("Trouble shooting", 11)
        for _ in range(5):
            sheet.line(f"{number}: {PROSE}", gap=2)
        sheet.turn()
    assert f"3: {PROSE}" in section_of(sheet.read(), "It shows E3.").text


def test_a_bold_order_and_a_lettered_figure_head_nothing():
    sheet = Sheet().heading("Digging").line(PROSE).line("DO NOT RIDE ON THE BOOM", bold=True).line(PROSE)
    assert len(sheet.line("Figure B", bold=True).line(PROSE).read().sections) == 1


def test_labels_of_a_drawing_stay_out_of_the_steps_beside_it():
    sheet = Sheet().heading("Valve").picture(200, y=590, width=160, height=90)
    sheet.put("Spring", 90, 656)
    sheet.put("Cap", 180, 641)
    for number in (1, 2, 3):
        sheet.line(f"{number}. Look the part over for wear and for rust.", 260, gap=3)
    sheet.y = 560
    reading = sheet.heading("Pump").line(PROSE).read()
    assert [block.kind for block in reading.sections[0].blocks] == ["steps", "paragraph"]
    assert reading.sections[0].blocks[1].text == "In the drawing: Spring · Cap"


def test_a_fault_in_the_layout_code_costs_no_text(monkeypatch):
    monkeypatch.setattr("engine.documents.readers.pdf.reader.reading_order", lambda _: max([]))
    reading = Sheet().heading("Oil").line(PROSE).read()
    assert text_of(reading) == f"Oil\n{PROSE}"
    assert "read line by line" in reading.warnings[0]


SCRAPS = (
    *(
        "1.",
        "2).",
        "a.",
        "•",
        "*",
        "Yes",
        "No",
        "Is it on?",
        "PA012 Jog Speed",
        "F03",
        "2.4 Brakes",
        "II. Wiring",
        "12",
    ),
    *(
        "WARNING",
        "Note:",
        "Table 1. Data",
        "Contents",
        "Model",
        "TK-09",
        "Symptom",
        "Remedy",
        "oil ..... 4",
        "(continued)",
    ),
    *(PROSE, PROSE.lower(), "Step 1", ":", "Figure A"),
)


def jumble(seed):
    chance, sheet = random.Random(seed), Sheet()
    for _ in range(chance.choice([1, 6])):
        if chance.random() < 0.5:
            width = chance.randint(2, 5)
            rows = [[chance.choice(["", *SCRAPS])[:14] for _ in range(width)] for _ in range(chance.randint(1, 14))]
            ruled(sheet, rows, range(72, 600, 90), top=400, bold_rows=chance.randint(0, 2))
        if chance.random() < 0.3:
            sheet.picture(seed % 200, y=500, height=120)
        for _ in range(chance.randint(0, 40)):
            x, y = chance.choice([72, 90, 200, 320, 330]), 700 - 12 * chance.randint(0, 20)
            sheet.put(chance.choice(SCRAPS), x, y, size=chance.choice([10, 10, 10, 14]), bold=chance.random() < 0.3)
        sheet.turn()
    return sheet.read()


def test_jumbled_pages_are_laid_out_without_a_fault():
    for seed in range(40):
        reading = jumble(seed)
        assert not reading.fault and "line by line" not in str(reading.warnings), seed
