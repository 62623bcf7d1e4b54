import pytest

from engine.errors import SetupError
from engine.ingest.starter import write_starter
from engine.search.view import View
from tests.support.command import complaint, shoptalk
from tests.support.library import read_folder, write_folder
from tests.support.workshops import MACHINES, ROBOTS, VERSIONS, page

FOLDERS = {
    "versions": VERSIONS,
    "machines": MACHINES,
    "odd names": ROBOTS | {"addons/[old] otter #2 é.md": page("Otter lamp", "It glows (LED).")},
    "restricted": VERSIONS | {f"v2.0/{n}.md": "---\naccess: lab\n---\nThe cold cell (CC)." for n in ("fuse", "frame")},
    "one restricted version": {f: f"---\naccess: lab\n---\n{t}" if "v1.1/" in f else t for f, t in VERSIONS.items()},
    "declared": VERSIONS | {"a.md": "---\nproducts: Bench\n---\nA bench."},
    "none": {"a.md": page("Care", "Wipe it.")},
}


def seen_by(folder, *groups):
    library = read_folder(folder)[0]
    view = View(library, frozenset(["everyone", *groups]))
    products = view.products
    names = [(name, products.short_names(name), products.is_discovered(name)) for name in products.names]
    return names, products.words, [(d, products.of(d)) for d in view.documents], library.notices, library.glossary


@pytest.mark.parametrize("layout", FOLDERS)
def test_every_reader_sees_the_same_once_it_is_written(tmp_path, layout):
    folder = write_folder(FOLDERS[layout], tmp_path)
    before = seen_by(folder), seen_by(folder, "lab")
    write_starter(folder)
    assert (seen_by(folder), seen_by(folder, "lab")) == before
    assert not any("corpus.toml" in warning for warning in read_folder(folder)[1].warnings)


def test_what_it_writes_can_be_edited(tmp_path):
    result = shoptalk("init", write_folder(VERSIONS, tmp_path))
    assert "Products: v1.0, v1.1" in result.stdout
    path = tmp_path / "corpus.toml"
    path.write_text(path.read_text().replace('products."v1.0"', "products.Classic"))
    write_folder({"v1.0/new.md": page("New", "Added later.")}, tmp_path)
    assert [of for document, of in seen_by(tmp_path)[2] if document.file == "v1.0/new.md"] == [("Classic",)]


@pytest.mark.parametrize("name", ["corpus.toml", "Corpus.toml.txt"])
def test_it_never_replaces_one(tmp_path, name):
    write_folder(VERSIONS | {name: "# mine"}, tmp_path)
    assert "exists already" in complaint(shoptalk("init", tmp_path))
    assert [path.read_text() for path in tmp_path.glob("?orpus*")] == ["# mine"]


def test_an_empty_folder_gets_none(tmp_path):
    with pytest.raises(SetupError, match="no readable document"):
        write_starter(tmp_path)
    assert not list(tmp_path.iterdir())
