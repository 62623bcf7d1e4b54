import pytest

from engine.errors import SetupError
from engine.search.index import Index
from engine.search.lexicon import Lexicons
from tests.support.library import make_library

FILES = {
    "power.md": "# Power\n\nCheck the power supply unit (PSU) and the SSR (solid state relay). See the lid (TOP).\n\n"
    "The valve is normally open (NO). Enter the personal identification number (PIN). Pull the pin. Grease the pin.",
    "terms.md": "# Abbreviations\n\n| Short | Meaning |\n| --- | --- |\n| Assy | Assembly |\n| XFMR | Transformer |\n\n"
    "# Terms\n\n- LPS: Low pressure switch\n- NOTE: Never open it",
    "fan.md": "# Fan\n\n"
    + "".join(f"Clean the fan coil unit in {month}. " for month in ("May", "June", "July", "August")),
    "secret.md": "---\naccess: lab\n---\nThe cold fusion cell (CFC) feeds the FCU.",
}


@pytest.fixture
def expand(tmp_path):
    def expansions(text, files=FILES, groups=()):
        library = make_library(files, tmp_path)
        readable = [d for d in library.documents if d.access.allows(frozenset(["everyone", *groups]))]
        lexicon = Lexicons(Index.of(library), library.products, dict(library.glossary)).of(readable)
        return lexicon.abbreviations.expansions(text)

    return expansions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("psu hums", [("psu", "power supply unit")]),
        ("two Solid-State Relays died", [("Solid-State Relays", "SSR")]),
        ("SSRs and xfmr", [("SSRs", "solid state relay"), ("xfmr", "transformer")]),
        ("assy of the lps", [("assy", "assembly"), ("lps", "low pressure switch")]),
        ("fcu drips", [("fcu", "fan coil unit")]),
        ("is it NO", [("NO", "normally open")]),
        ("no water at the top, note that", []),
        ("pin is bent", []),
        ("forgot the PIN", [("PIN", "personal identification number")]),
    ],
)
def test_what_the_documents_teach(expand, text, expected):
    assert expand(text) == expected


def test_a_forbidden_document_teaches_nothing(expand):
    assert expand("cfc") == []
    assert expand("cfc", groups=["lab"]) == [("cfc", "cold fusion cell")]


def test_the_glossary_works_both_ways_and_overrules_the_documents(expand):
    files = FILES | {"corpus.toml": '[glossary]\nestop = "emergency stop"\npsu = "power brick"'}
    assert expand("E-stop or e stop", files) == [("E-stop", "emergency stop"), ("e stop", "emergency stop")]
    assert expand("emergency stop, PSU", files) == [("emergency stop", "estop"), ("PSU", "power brick")]


@pytest.mark.parametrize("entry", ['psu = ""', 'psu = ["a", "b"]'])
def test_a_glossary_entry_without_words_is_refused_by_name(expand, entry):
    with pytest.raises(SetupError, match="psu"):
        expand("psu", FILES | {"corpus.toml": f"[glossary]\n{entry}"})
