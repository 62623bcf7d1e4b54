"""Tests use the real encoders, and each text goes through them once in a session.

A test of plumbing that starts many processes may take `keywords_alone`, which spares each the loading.
"""

import os

import pytest

from engine.search.encoders import Encoders
from engine.search.models import load_encoders

if os.environ.get("SHOPTALK_ENCODERS", "").strip().casefold() == "off":
    del os.environ["SHOPTALK_ENCODERS"]


@pytest.fixture(scope="session", autouse=True)
def _remembering():
    embed_query, embed_passages, rerank = Encoders.embed_query, Encoders.embed_passages, Encoders.rerank
    known = {}

    def recall(key, texts, compute):
        results = known.setdefault(key, {})
        if new := [text for text in dict.fromkeys(texts) if text not in results]:
            results.update(zip(new, compute(new), strict=True))
        return [results[text] for text in texts]

    def query_vector(self, query):
        return recall((self, "query"), [query], lambda _: [embed_query(self, query)])[0]

    def passage_vectors(self, passages):
        return recall((self, "passage"), passages, lambda new: embed_passages(self, new))

    def scores(self, query, passages):
        return recall((self, "rerank", query), passages, lambda new: rerank(self, query, new))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoders, "embed_query", query_vector)
        patch.setattr(Encoders, "embed_passages", passage_vectors)
        patch.setattr(Encoders, "rerank", scores)
        yield


@pytest.fixture
def real_encoders():
    return load_encoders()


@pytest.fixture
def keywords_alone(monkeypatch):
    monkeypatch.setenv("SHOPTALK_ENCODERS", "off")
