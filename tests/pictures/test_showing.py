import io
import shutil

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from engine.answer.picture import Picture
from engine.pictures.drawing import draw, drawn
from engine.store.originals import stored_originals
from tests.support.pdfs import Sheet
from tests.support.talk import talking


def png(shade):
    Image.new("L", (300, 200), shade).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def manual(model, torque="12"):
    sheet = Sheet().heading(f"{model} manual", 18).heading("Changing the pump")
    sheet.line("1. Close both valves.").line(f"2. Undo the union shown in Fig. 2, and refit it at {torque} Nm.").turn()
    sheet.heading("Electrics").line("All leads are numbered at both ends.").picture(90, height=200)
    sheet.put("Figure 1. Wiring diagram", y=280)
    sheet.turn().heading("Hydraulics").line("The expansion vessel sits behind it.").picture(120, height=200)
    sheet.put("Figure 2. Pump group", y=280)
    sheet.turn().heading("Flue clearances").picture(150, y=450, height=200)
    return sheet.line("Keep the terminal clear.").saved()


FILES = {
    "corpus.toml": '[access]\n"**" = ["everyone"]\n"locked/**" = ["boss"]\n'
    '[products.Alder]\npaths = ["alder.pdf"]\n[products.Birch]\npaths = ["birch.pdf"]\n',
    "alder.pdf": manual("Alder"),
    "birch.pdf": manual("Birch"),
    "van.md": "# Van\n\n## Racking\n\nHeavy boxes go on the floor.\n\n![Shelf layout](img/shelves.png)\n\n"
    "## Alarm\n\nSet it at night.\n\n![Keypad codes](locked/codes.png)\n",
    "img/shelves.png": png(40),
    "locked/codes.png": png(80),
}


@pytest.fixture
async def talk(tmp_path):
    async with talking(tmp_path / "t.db", folder=tmp_path / "docs") as talk:
        await talk.add(FILES)
        yield talk


def sent(reply):
    return [(picture.source, *picture.pages) for picture in reply.pictures]


def yellow(picture):
    red, _, blue = np.asarray(Image.open(io.BytesIO(picture)), int).transpose(2, 0, 1)
    return red - blue > 100


async def test_a_figure_is_found_by_its_caption_number_heading_or_nearby_text(talk):
    for n, (words, page) in enumerate(
        [
            ("show me the Alder wiring diagram", 2),
            ("do you have a wiring schematic for the Alder?", 2),
            ("Alder fig. 2 please", 3),
            ("send me a picture of the expansion vessel on the Alder", 3),
            ("Alder flue clearance drawing", 4),
        ]
    ):
        assert sent(await talk(words, thread=str(n))) == [("alder", page)], words
    for words in (
        "show me the Alder gas valve diagram",
        "which lead is live in the Alder wiring diagram?",
        "Alder drawing leads",
        "Alder leads picture",
    ):
        assert not (await talk(words)).pictures


async def test_look_alike_products_are_asked_about(talk):
    assert (await talk("show me the wiring diagram")).options == ("Alder", "Birch")
    assert sent(await talk("the Birch")) == [("birch", 2)]
    assert sent(await talk("show me the pump drawing")) == [("birch", 3)]


async def test_a_step_offers_its_page_and_its_figure_which_any_machine_can_draw(talk):
    reply = await talk("how do I change the pump on the Birch?")
    assert [picture.name for picture in reply.can_show] == ["the page", "Figure 2"]
    assert sent(await talk("show the figure")) == [("birch", 3)]
    shutil.rmtree(talk.folder)
    [page] = await draw(talk.assistant.database, (await talk("show me the page")).pictures[0])
    assert yellow(page).any()


async def test_a_page_of_another_edition_is_not_shown_and_the_old_file_is_not_kept(talk):
    [page, _] = (await talk("how do I change the pump on the Birch?")).can_show
    await talk.add({"birch.pdf": manual("Birch", torque="15")})
    assert "has changed" in (await talk("show the page")).text
    assert page.digest not in await stored_originals(talk.assistant.database)


async def test_a_picture_file_is_sent_unless_it_is_for_fewer_readers_than_its_page(talk):
    [picture] = (await talk("show me the shelf layout picture")).pictures
    [shown] = await draw(talk.assistant.database, picture)
    assert Image.open(io.BytesIO(shown)).getpixel((0, 0)) == (40, 40, 40)
    assert not (await talk("show me the keypad codes picture")).pictures
    assert len(await stored_originals(talk.assistant.database)) == 3


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize(
    "quote",
    ["Tighten the union to 12 Nm.", "Task: Tighten the union · Value: to 12 Nm", "3. Tighten the union to 12 Nm"],
)
def test_only_the_quoted_line_is_highlighted(quote, rotation):
    sheet = Sheet().line("Close the first valve slowly.").line("Tighten the union to 12 Nm.").line("Open it again.")
    file = pypdfium2.PdfDocument(sheet.saved())
    file[0].set_rotation(rotation)
    file.save(saved := io.BytesIO())
    [page] = drawn(saved.getvalue(), Picture(source="", section=1, digest="", pages=(1,), quote=quote, name=""))
    across = yellow(page).any(axis=0 if rotation else 1)
    marked = np.flatnonzero(across) / len(across)
    assert 0.35 < marked.min() < 0.5 < marked.max() < 0.65


@pytest.mark.parametrize(
    ("setting", "markdown"), [("", "my%20van/index.md#tyres--wheels"), ('page_ending = "/"', "my%20van/#tyres--wheels")]
)
async def test_one_address_links_every_citation(tmp_path, setting, markdown):
    files = {
        "corpus.toml": f'[links]\nbase = "https://example.com/docs/"\n{setting}',
        "alder.pdf": manual("Alder"),
        "my van/index.md": "# Van\n\nIt is white.\n\n## Tyres & wheels\n\nThe tyre pressure is 3 bar.\n",
        "faq.html": "<h1>FAQ</h1><h2 id=r1>Returns</h2><p>Returns take 30 days.<h2>Opening hours</h2><p>We open at 8.",
        "own.md": "---\nurl: https://example.org/own\n---\n# Ladders\n\n## Checks\n\nInspect ladders monthly.\n",
    }
    async with talking(tmp_path / "t.db", folder=tmp_path / "docs") as talk:
        await talk.add(files)
        questions = (
            "expansion vessel",
            "tyre pressure",
            "how long do returns take",
            "opening hours",
            "inspect ladders",
        )
        links = [(await talk(question, thread=question)).citations[0].url for question in questions]
    ends = ["alder.pdf#page=3", markdown, "faq.html#r1", "faq.html#:~:text=Opening%20hours"]
    assert links == [*(f"https://example.com/docs/{end}" for end in ends), "https://example.org/own"]
