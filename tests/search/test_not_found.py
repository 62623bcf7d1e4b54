import pytest

from tests.support.dishwashers import DISHWASHERS


@pytest.mark.parametrize(
    "question",
    [
        "who do I call about payroll",
        "what does DP-40-2 weigh",
        "?",
        "",
    ],
)
def test_what_the_documents_do_not_say_is_not_found(view_of, ask, question):
    reply = ask(view_of(DISHWASHERS), question)
    assert (reply.status, reply.citations) == ("not_found", ())
    assert reply.lines[0].text.startswith("Not found in the documents you can read")


@pytest.mark.parametrize(
    "question",
    ["W-4 zeppelin screw torque", "what pressure does the W-4 boiler run at", "how many volts is the W-4 drain pump"],
)
def test_a_near_miss_is_never_put_forward_and_offers_a_supervisor(view_of, ask, question):
    reply = ask(view_of(DISHWASHERS), question)
    assert reply.lines[0].text.startswith(("Not found", "This is the closest passage"))
    assert reply.offers_supervisor
    assert "zeppelin" not in reply.text


def test_not_found_offers_the_nearest_passages(view_of, ask):
    reply = ask(view_of(DISHWASHERS), "what does DP-40-2 weigh")
    assert 0 < len(reply.others) <= 3
    assert all(other.quote not in reply.text for other in reply.others)


def test_the_other_side_is_not_the_answer(view_of, ask):
    view = view_of({"feet.md": "# Feet\n\nTighten the rear foot lock nuts to 9 Nm."})
    assert ask(view, "rear foot lock nut torque").status == "answered"
    assert ask(view, "front foot lock nut torque").status == "not_found"


def test_a_value_in_a_neighbouring_step_is_not_the_answer(view_of, ask):
    steps = "# Door\n\n1. Check that the spring is present.\n2. Set the latch gap to 3 mm."
    assert ask(view_of({"door.md": steps}), "spring length").status == "not_found"
