import pytest

from tests.support.dishwashers import DISHWASHERS


@pytest.fixture
def view(view_of):
    return view_of(DISHWASHERS)


def test_it_asks_when_products_differ_and_offers_just_those(view, ask):
    reply = ask(view, "spray nozzle torque")
    assert (reply.status, reply.options) == ("clarify", ("W-4", "W-4S"))
    assert reply.lines[0].text == "Which product is this about?"
    assert set(reply.documents) == {"w4", "w4s"}


def test_it_does_not_ask_when_products_agree(view, ask):
    reply = ask(view, "door hinge torque")
    assert reply.lines[0].text == "Door hinge screws: 8 Nm"
    assert "the same for W-4 and W-4S" in reply.text
    assert set(reply.documents) == {"w4", "w4s"}


def test_two_named_products_each_get_their_answer(view, ask):
    reply = ask(view, "spray nozzle torque on the W-4 and W-4S")
    assert [citation.file for citation in reply.citations] == ["w4.md", "w4s.md"]


def test_one_product_is_never_answered_from_anothers_document(view, ask):
    for question in ("heron spray nozzle torque", "how heavy is the heron", "how wide is the W-4"):
        assert ask(view, question).status == "not_found"


def test_a_row_that_names_one_product_is_about_it_alone(view_of, ask):
    fuses = "# Fuses\n\n| Model | Main fuse |\n| --- | --- |\n| W-4 | 16 A |\n| W-4S | 13 A |"
    view = view_of(DISHWASHERS | {"fuses.md": fuses})
    assert "16 A" not in ask(view, "w4s main fuse").text
    assert "13 A" in ask(view, "w4s main fuse").text
    assert ask(view, "heron main fuse").status == "not_found"


def test_a_line_or_column_for_each_product_gives_the_right_value(view_of, ask):
    lines = "# Cable\n\nThe supply cable has this length.\n\n- W-4: 3 m\n- W-4S: 2 m"
    columns = "# Sizes\n\n| Item | W-4 | W-4S |\n| --- | --- | --- |\n| Tank volume | 30 L | 22 L |"
    view = view_of(DISHWASHERS | {"cable.md": lines, "sizes.md": columns})
    assert ask(view, "how many litres is the w4s tank").lines[0].text.endswith("W-4S: 22 L")
    assert ask(view, "how long is the w4s cable").lines[0].text == "2 m"


def test_a_model_that_does_not_exist_is_called_unknown_and_nothing_is_asked(view, ask):
    reply = ask(view, "spray nozzle torque for a W-9 built on 2026-03-01")
    assert (reply.status, reply.options) == ("not_found", ())
    assert "W-9 is unknown" in reply.lines[1].text
    assert "2026" not in reply.text


@pytest.mark.parametrize("question", ["What is the spray nozzle torque on the Pelican?", "pelican spray nozzle torque"])
def test_an_unknown_name_gets_no_other_products_value(view, ask, question):
    reply = ask(view, question)
    assert reply.status in ("clarify", "not_found")
    assert "pelican" not in reply.text.casefold()


def test_a_product_that_only_the_catalogue_lists_exists_once_a_document_names_it(view_of):
    catalogue = {"corpus.toml": "[products.Egret]\n[products.Ibis]\n", "a.md": "# Note\n\nThe Egret has two arms."}
    view = view_of(catalogue)
    assert view.products.names == ("Egret",)
    assert view.products.of(view.documents[0]) == ("Egret",)


def twins(heading, first, second):
    return {
        f"{name}.md": f"---\nproducts: [{name}]\n---\n# {name} manual\n\n## {heading}\n\n{text}\n"
        for name, text in {"P-10": first, "P-20": second}.items()
    }


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Start the leak test with the tank full. A sound pump loses under {} bar.", "0.2", "0.5"),
        ("Start the leak test with the tank full. Turn the valve {} until it stops.", "clockwise", "anticlockwise"),
        ("Start the leak test with the tank full. Open the valve {} the pump starts.", "before", "after"),
        ("Start the leak test with the tank full. The gauge reads {} bar.", "-1", "1"),
        ("1. Start the leak test with the tank full.\n2. Wait.\n3. Tighten the cap to {} Nm.", "4", "9"),
    ],
)
def test_a_difference_anywhere_in_the_quoted_words_is_asked_about(view_of, ask, text, first, second):
    view = view_of(twins("Leak test", text.format(first), text.format(second)))
    assert ask(view, "how do I start the leak test").options == ("P-10", "P-20")


def test_words_that_differ_only_in_the_products_name_are_the_same(view_of, ask):
    text = "Start the leak test with the tank of the {} full."
    view = view_of(twins("Leak test", text.format("P-10"), text.format("P-20")))
    assert "This is the same for P-10 and P-20." in ask(view, "how do I start the leak test").text


def test_a_shared_value_does_not_vouch_for_the_words_around_it(view_of, ask):
    text = "The cap torque is 4 Nm. Then fill the tank with {} litres."
    reply = ask(view_of(twins("Tank", text.format(3), text.format(7))), "cap torque")
    assert "The value asked for is the same for P-10 and P-20. The quoted words are for P-" in reply.text


def test_asked_for_each_model_it_answers_for_each(view, ask):
    reply = ask(view, "spray nozzle torque for each model")
    assert [citation.file for citation in reply.citations] == ["w4.md", "w4s.md"]
    assert ask(view, "torque for each nozzle").status == "clarify"
