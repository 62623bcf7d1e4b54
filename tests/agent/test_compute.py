"""Dates and conversions are worked out by code, from a quoted figure."""

import datetime

import pytest

from engine.agent.loop import run_agent
from engine.agent.tool import Observation, Run
from engine.agent.tools import compute
from engine.answer.findings import Evidence
from engine.answer.request import Request
from tests.support.library import make_library
from tests.support.planners import Scripted, call, view_of

TERMS = """# Terms

The battery is covered for 24 months, the frame for five years and labour for 90 days.

Repairs take 3 working days.

Tighten it to 38 Nm, at 20 °C. The tank holds 1,500 ml.
"""


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_of(make_library({"terms.md": TERMS}, tmp_path_factory.mktemp("terms")))


@pytest.fixture
def work_out(view, monkeypatch):
    monkeypatch.setattr(compute, "today", lambda: datetime.date(2026, 12, 31))

    async def work_out(typed, quote, amount, **more):
        [document] = view.documents
        given = Observation(evidence=(Evidence(document, document.sections[0], document.sections[0].text),))
        planner = Scripted(call("compute", source="terms#1", quote=quote, amount=amount, **more), call("finish"))
        return await run_agent(Run(Request(typed), view, given=given, typed=typed), planner, [compute.TOOL])

    return work_out


@pytest.mark.parametrize(
    ("typed", "amount", "start", "said"),
    [
        ("bought 14 March 2025, covered?", "24 months", "2025-03-14", "Within the term: 24 months from 14 March 2025"),
        (
            "sold 29.02.2024",
            "24 months",
            "29.02.2024",
            "Past the term: 24 months from 29 February 2024 ended on 28 Feb",
        ),
        ("sold on March 3, 2020", "5 years", "3 March 2020", "Past the term: 5 years from 3 March 2020 ended on 3 Mar"),
        ("done 2026-10-02", "90 days", "2026-10-02", "90 days from 2 October 2026 ends today"),
    ],
)
async def test_a_term_is_counted_from_the_askers_date(work_out, typed, amount, start, said):
    findings = await work_out(typed, "The battery is covered", amount, start=start)
    assert findings.facts[0].lines[0].text.startswith(said)
    assert findings.cited[0].label == "terms#1"


@pytest.mark.parametrize(
    ("amount", "unit", "said"),
    [("38 Nm", "ft-lb", "28.03 ft-lb"), ("20 °C", "Fahrenheit", "68 °F"), ("1,500 ml", "quarts", "1.585 qt")],
)
async def test_a_figure_is_converted(work_out, amount, unit, said):
    assert (await work_out("", "Tighten it", amount, unit=unit)).facts[0].lines[0].text.endswith(said)


@pytest.mark.parametrize(
    ("typed", "quote", "amount", "more", "why"),
    [
        ("sold 14 March 2025", "The battery", "36 months", {"start": "14 March 2025"}, "does not give 36"),
        ("sold 14 March 2025", "covered for 36 months", "36 months", {"start": "14 March 2025"}, "word for word"),
        ("sold 14 March 2025", "The battery", "24 months", {"start": "14 March 2026"}, "Neither the asker"),
        ("sold 03/04/2025", "The battery", "24 months", {"start": "2025-04-03"}, "two dates"),
        ("left 14 March 2025", "Repairs take", "3 days", {"start": "14 March 2025"}, "Working days"),
        ("sold 14 March 2025", "Tighten it", "38 Nm", {"start": "14 March 2025"}, "A term is in"),
        ("", "Tighten it", "38 Nm", {"unit": "psi"}, "cannot be converted"),
    ],
)
async def test_nothing_is_worked_out_from_a_guess(work_out, typed, quote, amount, more, why):
    findings = await work_out(typed, quote, amount, **more)
    assert (findings.status, findings.steps[0].ok) == ("not_found", False)
    assert why in findings.steps[0].result
