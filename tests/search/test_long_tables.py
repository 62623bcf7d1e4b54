"""A long table is indexed by column, with the same result as row by row."""

import random

import pytest

from engine.search.index import Index
from engine.search.keywords import Postings
from engine.text.terms import runs, terms
from tests.support.library import make_library
from tests.support.tables import as_csv


@pytest.mark.parametrize(("name", "split"), [("piece_terms", terms), ("piece_words", runs)])
def test_every_term_has_the_same_rows_and_counts(tmp_path, name, split):
    pick = random.Random(0).choice
    notes = ["", "Wi-Fi part PT 12", "Größe 3½", "the part, the part", "1,200.50", "12.5", "7", "A1", "in-4", "Pumps12"]
    rows = [[f"CL-{n:04}", f"PT-{n % 7}", pick(notes), pick(["", "open"])] for n in range(600)]
    files = {
        "a.md": "# Part\n\nOpen it.",
        "claims.csv": as_csv([["Claim", "Part", "Note", "State"], *rows]),
        "z.md": "Part",
    }
    first = Index.of(library := make_library(files, tmp_path))
    for index in (first, Index.of(library, first)):
        found, expected = getattr(index, name), Postings(split(piece.searchable) for piece in index.pieces)
        assert found.terms.keys() == expected.terms.keys()
        assert found.lengths.tolist() == expected.lengths.tolist()
        for term in expected.terms:
            assert found.holding(term).tolist() == expected.holding(term).tolist()
            assert found.counts(term).tolist() == expected.counts(term).tolist()
