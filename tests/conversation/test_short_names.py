import pytest

from engine.request.short_names import with_full_names
from tests.support.talk import talking

NAMES = (
    "Atlas 30",
    "Atlas 30S",
    "Atlas 550",
    "Atlas 550 Plus",
    "Boreal 18N",
    "Boreal Duo",
    "TK-70",
    "TK-70H",
    "ZR8100c",
)


@pytest.fixture
async def products(tmp_path):
    async with talking(tmp_path / "db", folder=tmp_path / "docs") as talk:
        await talk.add({f"{name}.md": f"---\nproducts: [{name}]\n---\n# {name}\n\nIt works." for name in NAMES})
        return (await talk.assistant.view_cache.view(frozenset(["everyone"]))).products


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("550", "Atlas 550"),
        ("and on the 30S?", "Atlas 30S"),
        ("lamp on the 550 flickers", "Atlas 550"),
        ("fuse for a 550 plus", "Atlas 550 Plus"),
        ("18n heater is cold", "Boreal 18N"),
        ("what about the 30", "Atlas 30"),
        ("same for the duo?", "Boreal Duo"),
        ("and the 70h?", "TK-70H"),
        ("fuse for the 70", "TK-70"),
        ("belts for an 8100c", "ZR8100c"),
        ("got three atlas 550s in", "Atlas 550"),
        ("got three atlas 30s in", "Atlas 30S"),
    ],
)
def test_a_short_name_is_spelled_out(products, text, named):
    assert products.named_in(with_full_names(text, products)) == (named,)


@pytest.mark.parametrize(
    "text",
    [
        "hold it for 30s",
        "is the 550 mm hose right",
        "torque for the 30 screws",
        "error 550",
        "service it after 70h",
        "is the 70 mm hose right",
        "serial 18N 00412",
        "serial 550-0412",
        "the Atlas 18N",
        "fuse on the Cirrus 18N",
        "Atlas 550 fuse",
    ],
)
def test_an_amount_a_serial_or_another_range_is_left_alone(products, text):
    assert with_full_names(text, products) == text
