"""An "m" on a number is metres or millions. Fictional tables."""

import pytest

from tests.support.tables import ask, view_of

FILES = {
    "cables.csv": "Cable,Length (m),Colour\nC-11,2,Red\nC-12,6,Red\nC-13,12,Blue\nC-14,4,Blue\n",
    "presses.csv": "Press,Cycles\nP-11,900000\nP-12,2500000\nP-13,3100000\nP-14,40\n",
}


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("how many cables are longer than 5m", 2),
        ("how many cables have a length under 2.5m", 1),
        ("how many cables have a length between 3m and 7m", 2),
        ("how many cables have a length over 5 million", 0),
        ("how many presses have over 2m cycles", 2),
        ("how many presses have under 1m cycles", 2),
        ("how many presses have over 2.6 million cycles", 1),
    ],
)
async def test_the_column_tells_metres_from_millions(question, count, tmp_path):
    route, text, value = await ask(question, view_of(FILES, tmp_path))
    assert (route, value) == ("calculate", count), text
