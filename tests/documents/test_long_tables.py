"""A long Markdown table is read the same by the short way as by the parsers."""

import pytest

from engine.documents.readers import markdown
from engine.documents.readers.long_tables import without_plain_rows

HEAD = "| Serial | Dealer |\n|-|-|\n"
ROWS = "".join(f"| K{10000 + number} |  Café {number % 7}, North |\n" for number in range(520))
HALF = ROWS.index("| K10260")
PAGES = {
    "plain": HEAD + ROWS,
    "twice": f"# A\n\n{HEAD}{ROWS}| **K9** | `x` |\n{ROWS}\nAfter.\n",
    "empty row": f"{HEAD}{ROWS[:HALF]}| | |\n{ROWS[HALF:]}",
    "ragged row": f"{HEAD}{ROWS[:HALF]}| a | b | c |\n| d |\n{ROWS[HALF:]}",
    "in code": f"```\n{HEAD}{ROWS}```\n",
    "in a comment": f"<!--\n{HEAD}{ROWS}-->\n\nText.\n",
    "no header": ROWS,
}


@pytest.mark.parametrize("name", PAGES)
def test_the_short_way_changes_nothing(name, monkeypatch):
    assert without_plain_rows(PAGES[name])[1]
    short = markdown.read_markdown(PAGES[name].encode())
    monkeypatch.setattr(markdown, "without_plain_rows", lambda text: (text, {}))
    assert short.parts == markdown.read_markdown(PAGES[name].encode()).parts
