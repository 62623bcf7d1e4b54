"""A fitted classifier tells a warning about units from the rest of a shop's notes and manuals."""

import pytest

from tests.evals.warnings.examples import generated, written
from tests.evals.warnings.score import FORMS, is_held, mistakes, notes

STEPS = (
    "Undo the four screws on the bottom plate. Slide the board out of its slot. Connect the USB cable to the header. "
    "Open a terminal and run the flashing script. Wait for the LED to blink twice. Select the port in the menu."
)
STOCK = "| Shelf | Count |\n|-|-|\n" + "\n".join(f"| top left rack, row {row} | {row + 2} |" for row in range(30))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("said", "holds"),
    [
        ("Please bin the ones you have.", True),
        ("Get the samovars off the shelves, the maker wants them back.", True),
        ("Theodolites are on hold.", True),
        ("The maker is conducting a voluntary recall of its samovars after reports of cracked handles.", True),
        ("Urgent recall, please circulate.", True),
        ("I don't recall who has the key.", False),
        ("Is the samovar recalled?", False),
        ("Holiday requests are on hold.", False),
        ("Please bin last year's price lists.", False),
        ("Do not use if the cord is damaged.", False),
    ],
)
def test_a_warning_holds_and_a_note_in_the_same_words_does_not(said, holds, form):
    assert is_held(said, form) == holds


@pytest.mark.parametrize(
    "said",
    [
        f"Please don't sell any of these.\n\n{STOCK}",
        f"{'we went through the rota and the figures for the month and ' * 8}none of the new stock can be sold",
        f"{STEPS} All units must be quarantined and taken off sale.",
    ],
    ids=["table", "run-on", "manual"],
)
def test_other_text_does_not_drown_a_warning(said):
    assert is_held(said, "note")


def test_a_step_of_a_job_is_no_warning():
    assert is_held("Set them all aside.", "note")
    assert not is_held(f"{STEPS} Set them all aside.", "note")


def test_no_scored_note_is_fitted_on():
    batches = ("held_out", "second", "tuning")
    scored = {said for batch in batches for name in ("warnings", "calm") for said in notes(batch, name)}
    assert scored.isdisjoint(written() | generated())


@pytest.mark.slow
@pytest.mark.parametrize(("name", "most"), [("warnings", 4), ("calm", 14)])
def test_the_held_out_notes_do_no_worse(name, most):
    assert len(mistakes("held_out", name, "note")) <= most
