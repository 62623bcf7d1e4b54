"""The router's own cases, model-labelled."""

import pytest

from engine.request.reading import read_alone
from engine.routes.router import choose_route
from engine.search.view import View

CASES = {
    "agent": [
        "is the battery on this c3 recalled? serial 2509-0412",
        "fork F25-02517 on a trekker, any recall",
        "which carrier has order SO-41074",
        "how many chains for an m5 are in stock",
    ],
    "calculate": [
        "average claim cost at Riverside",
        "how many claims were rejected",
        "total cost of claims per dealer",
    ],
    "list": ["list all error codes", "which models use the CH-54-4", "show all pending claims"],
    "follow": ["E45 showing, what are the steps", "the fork bulletin points to another document, what is the deadline"],
    "compare": ["t7 vs k2 rear axle torque", "what changed in the c3 spec", "SPEC-C3-R4 compared with SPEC-C3-R5"],
    "search": [
        "how many links does the t7 chain have",
        "is recall work free for the owner",
        "what does E21 mean",
        "how do I change the hub gear oil",
        "total weight limit of the k2",
        "does the c3 battery fit a c3s",
        "what is the difference between private and commercial cover",
        "blorp",
    ],
}


@pytest.mark.parametrize(("route", "text"), [(route, text) for route, texts in CASES.items() for text in texts])
def test_route(dealer_library, route, text):
    view = View(dealer_library, frozenset(["everyone", "service"]))
    assert choose_route(read_alone(text, view)) == route
