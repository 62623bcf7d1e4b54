import pytest

from tests.support.talk import cited


@pytest.mark.parametrize(
    "question",
    [
        "what changed in the aster manual",
        "what's different between MAN-ASTER-V2 and MAN-ASTER?",
        "aster: any changes since version 2",
    ],
)
async def test_revisions_are_diffed_and_the_old_one_is_marked(heaters, question):
    reply = await heaters(question)
    assert (reply.route, reply.lines[0].text[:9]) == ("compare", "2 changes")
    assert "Inlet union: was Torque 35 Nm; now Torque 31 Nm" in reply.text
    assert "CP-090" in reply.text
    assert "Outlet" not in reply.text
    assert all(
        line.text.endswith("(superseded)") for line in reply.lines if line.style == "source" and "V2" in line.text
    )


async def test_a_subject_narrows_the_diff_and_the_rest_is_counted(heaters):
    reply = await heaters("what changed for the inlet union since the previous revision of the aster manual")
    assert "35 Nm" in reply.text
    assert "CP-090" not in reply.text
    assert "Elsewhere in the document: 1 change." in reply.text


@pytest.mark.parametrize("question", ["aster inlet union torque", "what does MAN-ASTER-V2 say about the inlet union"])
async def test_no_other_route_shows_a_superseded_document(heaters, question):
    assert "35" not in (await heaters(question)).text


async def test_a_revision_that_the_reader_may_not_read_is_not_compared(heaters):
    await heaters.add({"corpus.toml": '[access]\n"**" = ["everyone"]\n"aster-v2.md" = ["archive"]\n'})
    reply = await heaters("what changed in the aster manual")
    assert not any(secret in reply.text for secret in ("35", "CP-090", "V2"))


async def test_two_products_on_one_point(heaters):
    reply = await heaters("outlet union torque aster vs birch")
    assert reply.lines[0].text.index("27") < reply.lines[0].text.index("38")
    assert cited(reply) == [("MAN-ASTER", "Connections"), ("MAN-BIRCH", "Connections")]
    assert (await heaters("flue clamp torque on the aster and the birch")).lines[0].text.startswith("The same")


async def test_two_products_as_a_whole(heaters):
    reply = await heaters("what's the difference between the aster and the birch")
    assert reply.lines[0].text.startswith("3 differences")
    assert "Flue" not in reply.text


async def test_steps_that_changed_places_are_a_change(heaters):
    old, new = "1. Drain it.\n2. Open the lid.\n", "1. Open the lid.\n2. Drain it.\n"
    files = {"p-1.md": f"# Job\n\n{old}", "p-2.md": f"---\nsupersedes: p-1\n---\n# Job\n\n{new}"}
    await heaters.add(files)
    assert (await heaters("compare p-1 and p-2")).lines[0].text.startswith("2 changes")


@pytest.mark.parametrize("text", ["whats e99", "whats the meaning of e99", "whats in q7", "whats up with it"])
async def test_no_superseded_value_is_shown_unless_a_change_is_asked_about(dealer, text):
    assert (await dealer(text, groups=["service"])).route != "compare"
