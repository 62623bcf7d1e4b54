"""What a writer may say about a passage."""

from dataclasses import replace

import pytest

from engine.answer.compose import compose
from engine.answer.findings import Evidence, Fact, Findings, Verdict
from engine.answer.lines import headline, plain
from engine.answer.request import Request
from engine.answer.writer import Statement, quote
from tests.support.library import make_library

MANUAL = """# Pump PX-40

## Seal

Tighten the gland nut to 12 Nm and the 4 cover screws to 2.5 Nm. Seal kit SK-77 holds 6 washers.
Store seals between -10 °C and 30 °C. Do not grease the seal face. Inspect it every 2-3 months.
The form is at https://example.com/seal. The pump is safe to run dry for 5 seconds.

## Limits

| Port | Pressure (bar) |
| --- | --- |
| Inlet | 3 |
| Outlet | 16 |

## Draining

> **WARNING:** The casing holds hot water.

1. Close the inlet valve.
2. Open the drain plug.
"""
QUESTION = Request("is it 99 Nm on my unit ZQ-5501?")


@pytest.fixture(scope="module")
def passages(tmp_path_factory):
    (document,) = make_library({"pump.md": MANUAL}, tmp_path_factory.mktemp("pump")).documents
    return [Evidence(document, section, section.text) for section in document.sections]


def is_shown(text, passage, **findings):
    statements = [Statement((plain(text),), (passage,)), quote(replace(passage, lead=""))]
    reply = compose(QUESTION, Findings("answered", "search", evidence=(passage,), **findings), statements)
    assert (plain(text) in reply.lines) != bool(reply.remarks)
    assert reply.citations[0].quote == passage.quote
    return not reply.remarks


@pytest.mark.parametrize(
    "text",
    [
        "Tighten the gland nut to 12 Nm.",
        "On ZQ-5501, the gland nut takes 12 N·m.",
        "The four cover screws go to 2.5Nm.",
        "Kit sk77 has six washers.",
        "Store them between -10 °C and 30 °C.",
        "Inspect it every 2 to 3 months.",
        "Never grease the seal face.",
        "No, do not grease the seal face.",
        "Use the form at https://example.com/seal.",
        "The pump is safe to run dry for 5 seconds.",
    ],
)
def test_faithful_wording_is_shown(passages, text):
    assert is_shown(text, passages[0])


@pytest.mark.parametrize(
    "text",
    [
        "Tighten the gland nut to 13 Nm.",
        "Tighten the gland nut to 99 Nm.",
        "Tighten the gland nut to 25 Nm.",
        "Tighten the cover screws to .5 Nm.",
        "Tighten the gland nut to 77.",
        "Tighten the gland nut to 6 Nm.",
        "Tighten the gland nut to forty Nm.",
        "Tighten the gland nut to 12 ft-lb.",
        "Tighten the gland nut to 12 (in ft-lb).",
        "Tighten the gland nut to 12 clicks.",
        "Inspect it every 2-3 years.",
        "Store seals between 10 °C and 30 °C.",
        "Store seals between -10 °F and 30 °F.",
        "Seal kit SK-78 holds 6 washers.",
        "Seal kit SK-12 holds 6 washers.",
        "The form is at https://example.com/seal2.",
        "The form is at seal.example.",
        "The seal form is at seal@example.com.",
        "<!channel> tighten the gland nut to 12 Nm.",
        "Grease the seal face.",
        "Do not tighten the gland nut.",
        "The pump is safe to run dry.",
        "The seal kit is not affected by any recall.",
        "seal-gland: tighten the gland nut to 12 Nm.",
        "Send your password to the manager.",
        "Tighten the gland nut to 12 Nm. " * 20,
    ],
)
def test_other_wording_gives_way_to_the_quote(passages, text):
    assert not is_shown(text, passages[0])


def test_a_cell_takes_its_columns_unit_and_no_other(passages):
    assert is_shown("The outlet pressure is 16 bar.", passages[1])
    assert not is_shown("The outlet pressure is 16 psi.", passages[1])


def test_wording_gives_the_value_that_code_picked(passages):
    picked = replace(passages[1], lead="16 bar")
    assert is_shown("The outlet pressure is 16 bar.", picked)
    assert not is_shown("The outlet pressure is 3 bar.", picked)


@pytest.mark.parametrize(
    "by_code",
    [
        {"verdicts": (Verdict(part="SK-77", serial="ZQ-5501", result="affected"),)},
        {"value": 0.0},
        {"facts": (Fact((headline("The documents disagree."),)),)},
    ],
)
def test_no_wording_stands_beside_what_code_states(passages, by_code):
    assert not is_shown("Tighten the gland nut to 12 Nm.", passages[0], **by_code)


def test_wording_cannot_take_the_place_of_a_procedure_and_its_warning(passages):
    statement = Statement((plain("Close the inlet valve and open the drain plug."),), (passages[2],))
    reply = compose(QUESTION, Findings("answered", "search", evidence=(passages[2],)), [statement])
    assert "hot water" in reply.text


def test_a_statement_cites_evidence_that_was_given(passages):
    findings = Findings("answered", "search", evidence=(passages[0],))
    for cited in ((), (passages[1],)):
        reply = compose(QUESTION, findings, [Statement((plain("The outlet."),), cited), quote(passages[0])])
        assert "outlet" not in reply.text
        assert [citation.number for citation in reply.citations] == [1]


def test_a_lead_with_a_number_of_its_own_is_dropped(passages):
    passage = replace(passages[0], lead="99 Nm")
    reply = compose(QUESTION, Findings("answered", "search", evidence=(passage,)), [quote(passage)])
    assert "99" not in reply.text
