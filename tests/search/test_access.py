import pytest

from tests.support.dishwashers import DISHWASHERS

PRICE = "What is the trade price of a DP-40-1?"
SECRET = "---\naccess: [secret]\n{}---\n# {}\n\n{}"
HIDDEN = {
    "0-first.md": SECRET.format("products: [W-9]\n", "W-9 draft", "Tighten the spray nozzle screws to 9 Nm."),
    "m-middle.md": SECRET.format("", "Thermostat", "The thermostat of the Pelican nozle soaks in descaler, DP-40-2."),
    "z-last.csv": "a,b\n" + "\n".join(f"pump {n},screws" for n in range(200)),
}


def test_the_one_document_that_answers_is_hidden(view_of, ask):
    assert "212.40" in ask(view_of(DISHWASHERS, "parts"), PRICE).lines[0].text
    reply = ask(view_of(DISHWASHERS), PRICE)
    assert reply.status == "not_found"
    assert "prices" not in reply.documents


def test_scores_and_replies_are_the_same_whether_or_not_forbidden_documents_exist(view_of, ask):
    files = {name: text for name, text in DISHWASHERS.items() if name != "prices.md"}
    rules = {"corpus.toml": files["corpus.toml"] + '[access]\n"**" = ["everyone"]\n"*.csv" = ["secret"]\n'}
    without, beside = view_of(files | rules), view_of(DISHWASHERS | HIDDEN | rules)
    assert without.products.names == beside.products.names
    questions = [PRICE, "nozle torque", "W-9 spray nozzle torque", "thermostt", "pelican drain pump", "DP-40-2 screws"]
    for question in questions:
        scores = [[(m.piece.passage, m.score, m.chance) for m in v.rank(question).matches] for v in (without, beside)]
        assert scores[0] == scores[1]
        replies = [ask(view, question).model_dump(exclude={"id"}) for view in (without, beside)]
        assert replies[0] == replies[1]
    assert not beside.knows_word("thermostat")
    assert beside.mentions("DP-40-2") == []


@pytest.mark.parametrize("readable", [0, 1, 2, 4])
def test_a_reader_of_very_few_passages_finds_theirs_and_no_others(view_of, ask, readable):
    things = ["boiler", "tank", "drain", "door", "hood"]
    files = {
        f"{thing}.md": f"---\naccess: [{'everyone' if n < readable else 'x'}]\n---\nThe {thing} holds {n + 2} litres."
        for n, thing in enumerate(things)
    }
    view = view_of(files)
    assert len(view.search("holds")) == readable
    for n, thing in enumerate(things):
        reply = ask(view, f"how many litres does the {thing} hold")
        cited = [citation.file for citation in reply.citations]
        assert {*cited, *(other.file for other in reply.others)} <= {f"{own}.md" for own in things[:readable]}
        assert cited == [f"{thing}.md"] if n < readable else not (cited and reply.sure)


def test_search_can_be_limited_to_documents_but_never_to_forbidden_ones(view_of):
    view = view_of(DISHWASHERS)
    assert {hit.document.id for hit in view.search("drain", documents=["descale", "prices", "none"])} == {"descale"}
    assert view.search("price", documents=["prices"]) == []
