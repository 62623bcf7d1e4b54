import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from engine.search.keywords import Keywords, Postings

WORDS = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(WORDS, st.booleans()), min_size=1, max_size=8), WORDS)
def test_postings_give_rank_bm25s_own_scores_over_the_readable_passages(corpus, query):
    readable = np.array([allowed for _, allowed in corpus])
    keywords = Keywords(Postings(passage for passage, _ in corpus), readable)
    scores = keywords.get_scores(query)
    assert not scores[~readable].any()
    if readable.any():
        stock = BM25Okapi([passage for passage, allowed in corpus if allowed], k1=keywords.k1, b=keywords.b)
        stock.idf = {word: keywords.rarity(word) for word in stock.idf}
        assert scores[readable] == pytest.approx(stock.get_scores(query), rel=1e-5)


def test_a_word_in_every_passage_still_scores():
    assert Keywords(Postings([["a"], ["a"]]), np.array([True, True])).get_scores(["a"]).min() > 0


@pytest.fixture
def twenty_parts(view_of):
    parts = [f"BP-{family}-{size}" for family in (24, 36, 48, 3) for size in (1, 2, 3, 21, 62)]
    return view_of({f"{part}.md": f"# Sheet\n\nPart {part} has a blue label." for part in parts})


@pytest.mark.parametrize("typed", ["BP-36-2", "bp36-2", "BP 36 2", "bp–36–2"])
def test_an_identifier_is_found_however_it_is_typed(twenty_parts, ask, typed):
    assert twenty_parts.search(typed)[0].document.file == "BP-36-2.md"
    assert [document.file for document, _ in twenty_parts.mentions(typed)] == ["BP-36-2.md"]
    assert [citation.file for citation in ask(twenty_parts, f"label of {typed}").citations] == ["BP-36-2.md"]


@pytest.mark.parametrize("typed", ["BP-36-20", "BP 36 20"])
def test_a_longer_identifier_is_another_one(twenty_parts, ask, typed):
    assert twenty_parts.search(typed) == []
    assert twenty_parts.mentions(typed) == []
    assert "BP-36-20 is unknown" in ask(twenty_parts, f"label of {typed}").text
