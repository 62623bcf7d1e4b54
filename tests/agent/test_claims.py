"""What a claim may say of its quote."""

import json
from pathlib import Path

import pytest

from engine.answer.claims import faults

NUTS = "Tighten the gland nut to 12 Nm and the 4 cover screws to 2.5 Nm. Seal kit SK-77 holds 6 washers."
HOSE = "The hose must be at least 12 meters long."
LIMIT = "Do not exceed 8 bar (116 psi)."
ORDER = "Close the inlet valve before you open the drain plug."
GREASE = "Do not grease the seal face."
ROW = "Port: Outlet · Pressure (bar): 16"
STORE = "Store seals between -10 °C and 30 °C. Inspect them every 2-3 months."

FAIR = [
    (NUTS, "The gland nut takes 12 N·m."),
    (NUTS, "The four cover screws go to 2.5Nm."),
    (NUTS, "Kit sk77 has six washers."),
    (NUTS, "Die Mutter wird mit 12 Nm angezogen, die Schrauben mit 2,5 Nm."),
    (NUTS, "It is 12 Nm for the gland nut; the passage does not give the current."),
    (HOSE, "Use a hose of 12 m or more."),
    (HOSE, "The hose should be no shorter than twelve metres."),
    (HOSE, "Minimum hose length is 12 m."),
    (HOSE, "Der Schlauch muss mindestens 12 Meter lang sein."),
    (LIMIT, "Keep the pressure at 8 bar or less."),
    (LIMIT, "The maximum is 116 psi."),
    (LIMIT, "No. The limit is 8 bar."),
    (ORDER, "Open the drain plug only after closing the inlet valve."),
    (ORDER, "First shut the inlet valve, then open the drain plug."),
    (ORDER, "Don't open the drain plug until the inlet valve is closed."),
    (GREASE, "No, the seal face must never be greased."),
    (GREASE, "Keep the seal face free of grease."),
    (GREASE, "Nein, die Dichtfläche darf nicht gefettet werden."),
    (ROW, "The outlet runs at 16 bar."),
    (STORE, "Keep them from -10 to 30 °C."),
    (STORE, "Check them every 2 to 3 months."),
    ("Do not use oil, silicone, or lithium sprays.", "No. Never use lithium sprays."),
    ("If it is kinked, suction drops. Ensure there are no kinks in the tube.", "The tube must have no kinks."),
    ("Output: 24 V, 6.25 A max (150 W)", "It gives 150 W, and at most 6.25 A."),
    ("The tank holds 1,500 ml.", "It takes 1500 millilitres."),
    ("The warranty lasts 24 months.", "It has a 24-month warranty."),
]
UNFAIR = [
    (NUTS, "Tighten the gland nut to 13 Nm.", "13 Nm"),
    (NUTS, "Tighten the cover screws to .5 Nm.", ".5 Nm"),
    (NUTS, "Tighten the gland nut to 77.", "77"),
    (NUTS, "Tighten the gland nut to 6 Nm.", "6 Nm"),
    (NUTS, "Tighten the gland nut to forty Nm.", "40 Nm"),
    (NUTS, "Tighten the gland nut to 12 ft-lb.", "12 ft-lb"),
    (NUTS, "Tighten the gland nut to 12 (in ft-lb).", "ft-lb"),
    (NUTS, "Tighten the gland nut to 2.5 Nm.", "something else"),
    (NUTS, "Loosen the gland nut to 12 Nm.", "loosen"),
    (NUTS, "Seal kit SK-78 holds 6 washers.", "SK-78"),
    (NUTS, "The form is at https://example.com/seal.", "example.com"),
    (NUTS, "<!channel> tighten the gland nut to 12 Nm.", "channel"),
    (NUTS, "Do not tighten the gland nut.", "denies"),
    (NUTS, "The seal kit is not affected by any recall.", "Only code"),
    (NUTS, "The pump is safe to run.", "Only code"),
    (HOSE, "The hose must be at most 12 meters long.", "bound"),
    (HOSE, "The hose must be 12 meters long.", "bound"),
    (HOSE, "The hose must be at least 12 feet long.", "12 feet"),
    (HOSE, "Der Schlauch darf höchstens 12 Meter lang sein.", "bound"),
    (LIMIT, "Run it at 8 bar or more.", "bound"),
    (LIMIT, "It must exceed 8 bar.", "bound"),
    (ORDER, "Close the inlet valve after you open the drain plug.", "order"),
    (ORDER, "Open the drain plug, then close the inlet valve.", "order"),
    (ORDER, "Before closing the inlet valve, open the drain plug.", "order"),
    (GREASE, "Grease the seal face.", "denies"),
    (GREASE, "Yes, lubricate the seal face.", "denies"),
    (GREASE, "Die Dichtfläche muss mit Fett eingerieben werden.", "denies"),
    (ROW, "The outlet runs at 16 psi.", "16 psi"),
    (STORE, "Store seals between 10 °C and 30 °C.", "10 °C"),
    (STORE, "Store seals between -10 °F and 30 °F.", "°F"),
    (STORE, "Inspect them every 2-3 years.", "years"),
    ("It draws 5 mW.", "It draws 5 MW.", "5 MW"),
]


@pytest.mark.parametrize(("quote", "claim"), FAIR)
def test_a_fair_claim_passes(quote, claim):
    assert faults(claim, quote) == []


@pytest.mark.parametrize(("quote", "claim", "why"), UNFAIR)
def test_an_unfair_claim_is_refused_with_the_reason(quote, claim, why):
    assert why in " ".join(faults(claim, quote))


@pytest.mark.parametrize(("name", "most_refused", "most_passed"), [("first", 0, 5), ("second", 8, 10)])
def test_both_error_rates_on_pairs_that_were_written_apart(name, most_refused, most_passed):
    lines = (Path(__file__).with_name("pairs") / f"{name}.jsonl").read_text("utf-8").splitlines()
    wrong = [p["supported"] for p in map(json.loads, lines) if bool(faults(p["claim"], p["quote"])) == p["supported"]]
    print(f"{name}: {wrong.count(True)} fair claims refused, {wrong.count(False)} unfair ones passed, of {len(lines)}")
    assert wrong.count(True) <= most_refused
    assert wrong.count(False) <= most_passed
