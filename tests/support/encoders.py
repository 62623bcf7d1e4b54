"""Tests search by keywords alone, which is quick, unless they take `real_encoders`."""

import os

import pytest

from engine.search.models import load_encoders

os.environ["SHOPTALK_ENCODERS"] = "off"


@pytest.fixture
def real_encoders(monkeypatch):
    monkeypatch.delenv("SHOPTALK_ENCODERS", raising=False)
    encoders = load_encoders()
    if encoders is None and not os.environ.get("CI"):
        pytest.skip("the encoders could not be downloaded")
    assert encoders
    return encoders
