import pytest

from engine.answer.compose import compose
from engine.answer.request import Request
from engine.answer.writer import quote
from engine.routes import search
from engine.search.index import Index
from engine.search.lexicon import Lexicons
from engine.search.view import View
from engine.text.normalise import normalise
from tests.support.library import make_library


@pytest.fixture(params=["keywords", "encoders"])
def encoders(request):
    return request.getfixturevalue("real_encoders") if request.param == "encoders" else None


@pytest.fixture(scope="session")
def embedded():
    return {}


@pytest.fixture
def view_of(tmp_path_factory, encoders, embedded):
    """Makes a view of {path: text}. A test that takes it runs with keywords alone, and with the real encoders."""

    def make(files, *groups):
        library = make_library(files, tmp_path_factory.mktemp("docs"))
        index = Index.of(library)
        if encoders:
            passages = [piece.passage for piece in index.pieces if piece.is_embedded]
            new = [passage for passage in passages if passage not in embedded]
            embedded.update(zip(new, encoders.embed_passages(new), strict=True))
            index.add_vectors(encoders, [embedded[passage].tobytes() for passage in passages])
        return View(library, frozenset(["everyone", *groups]), Lexicons(index, library.products))

    return make


@pytest.fixture
def ask():
    def reply(view, text):
        question = Request(normalise(text), view.products.named_in(normalise(text)))
        findings = search.run(question, view)
        composed = compose(question, findings, [quote(evidence) for evidence in findings.evidence])
        assert composed.remarks == ()
        return composed

    return reply
