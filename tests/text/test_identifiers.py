import io

import pytest
from markdown_it import MarkdownIt

from engine.answer.lines import as_markdown, plain
from engine.text.identifiers import identifier_key, identifier_pattern, identifiers
from engine.text.normalise import normalise
from engine.text.spreadsheet import write_csv


@pytest.mark.parametrize("typed", ["AB-12-3", "ab12-3", "AB 12 3", "AB–12–3", "ab\u00a012-3"])
def test_an_identifier_is_found_however_it_is_typed(typed):
    assert identifier_key(typed) == identifier_key("AB-12-3")
    assert identifier_pattern("AB-12-3").search(normalise(f"fit {typed}, then test"))


@pytest.mark.parametrize("other", ["AB-12-30", "AB-123", "XAB-12-3", "AB-12-3S", "AB-12-3-1", "AB-12-3.5"])
def test_a_longer_or_regrouped_identifier_is_another(other):
    assert not identifier_pattern("AB-12-3").search(other)


def test_quantities_are_not_identifiers():
    assert identifiers("88kg, 4.5 Nm, 24-inch, E21, 0412-77, 100234, e21") == ["E21", "0412-77", "100234"]


@pytest.mark.parametrize("text", ["[safe](https://example.com)", "<b>*x*</b> `y` &amp; _z_", "# a \\* b", "<5 Nm & up"])
def test_text_stays_text_in_markdown(text):
    [inline] = [token for token in MarkdownIt().parse(as_markdown([plain(text)])) if token.children]
    assert [(child.type, child.content) for child in inline.children] == [("text", text)]


def test_text_stays_text_in_a_spreadsheet():
    write_csv(stream := io.StringIO(), ["a", "b"], [["=1+1", -2]])
    assert stream.getvalue().splitlines()[1] == "'=1+1,-2"
