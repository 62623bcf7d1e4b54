"""The report says what a reader left out, by a count of its own, and `show` prints what it kept."""

import pytest

from bot.cli.showing import show
from engine.documents import reading
from engine.documents.reading import read_file
from engine.errors import SetupError
from tests.support.library import read_folder, write_folder
from tests.support.office import opendocument, slides, word, xls, xlsx

LINES = ["Drain the old oil first.", "Never reuse a copper washer.", "Refill to the upper mark."]


def deck(deck):
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "\n".join(LINES)


FILES = {
    "a.md": (lambda: "\n\n".join(f"[{line}](https://example.com/some/page)" for line in LINES).encode(), "line 3"),
    "a.html": (lambda: "\n".join(f'<p class="step">{line}</p>' for line in LINES).encode(), "line 2"),
    "a.docx": (lambda: word(lambda file: list(map(file.add_paragraph, LINES))), 'after "drain the old oil first"'),
    "a.odt": (
        lambda: opendocument("text", "".join(f"<text:p>{line}</text:p>" for line in LINES)),
        'after "drain the old oil first"',
    ),
    "a.pptx": (lambda: slides(deck), "the slides"),
    "a.xlsx": (lambda: xlsx([[line] for line in LINES]), "the cells"),
    "a.xls": (lambda: xls([[line] for line in LINES]), "sheet Sheet"),
}


@pytest.mark.parametrize("file", FILES)
def test_a_line_that_a_reader_drops_in_silence_is_counted_and_placed(file, monkeypatch):
    data, place = FILES[file][0](), FILES[file][1]
    assert (read_file(file, data).coverage.words, read_file(file, data).coverage.lost) == (15, 0)
    sections_of = reading.sections_of

    def lossy(parts):
        return tuple(type(s).model_validate_json(s.model_dump_json().replace(LINES[1], "")) for s in sections_of(parts))

    monkeypatch.setattr(reading, "sections_of", lossy)
    assert read_file(file, data).coverage.gaps == ((place, 5),)


def test_the_report_and_show_name_what_was_left_out_and_quote_none_of_it(tmp_path):
    page = "# Pump\n\nUse ~~thirty five~~ 25 Nm.\n\n![](https://example.com/a.png)\n\nWarning: it is hot."
    library, report = read_folder(write_folder({"guides/pump.md": page, "old.doc": "x"}, tmp_path))
    left_out = '2 of 10 words: line 3 (2); picture: the section "Pump"'
    assert f"Left out of guides/pump.md: {left_out}." in report.lines()
    assert show("PUMP", library) == show("docs/guides/pump.md", library)
    assert show("pump.md", library).split("\n") == [
        *["Pump (pump, guides/pump.md)", f"Left out: {left_out}.", "", "§1 Pump"],
        *["  Use 25 Nm.", "  [warning]", "  Warning: it is hot."],
    ]
    with pytest.raises(SetupError, match="save it as DOCX"):
        show("old.doc", library)
    with pytest.raises(SetupError, match="Did you mean pump"):
        show("pmup", library)
