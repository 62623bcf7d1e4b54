"""After a change, only the documents that changed are read again."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.documents.access import group_set
from engine.search import index
from engine.search.keywords import Postings
from tests.support.talk import talking

PASSAGE = st.lists(st.sampled_from("abcdef"), max_size=5)


def contents(postings):
    frequencies = postings.frequencies(np.ones(len(postings.lengths), np.bool_))
    return postings.lengths.tolist(), {
        term: (postings.holding(term).tolist(), postings.counts(term).tolist(), frequencies[number])
        for term, number in postings.terms.items()
    }


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(PASSAGE, st.booleans()), max_size=6), st.lists(PASSAGE, max_size=3), st.data())
def test_postings_that_reuse_earlier_ones_equal_fresh_ones(old, added, data):
    earlier = Postings(passage for passage, _ in old)
    sources = data.draw(st.permutations([*(number for number, (_, kept) in enumerate(old) if kept), *added]))
    fresh = Postings(old[source][0] if isinstance(source, int) else source for source in sources)
    assert contents(Postings(sources, earlier)) == contents(fresh)


async def test_an_edit_is_searched_at_once_and_the_other_documents_are_not_read_again(tmp_path, monkeypatch):
    files = {f"{part}.md": f"# {part}\n\nThe {part} is green." for part in ("belt", "fan", "pump")}
    async with talking(str(tmp_path / "shop.db"), folder=tmp_path / "docs") as talk:
        await talk.add(files)
        await talk.assistant.view_cache.view(group_set(["everyone"]))
        read, pieces_of = [], index.pieces_of
        monkeypatch.setattr(index, "pieces_of", lambda document: read.append(document.file) or pieces_of(document))
        (tmp_path / "docs" / "belt.md").unlink()
        await talk.add({"fan.md": "# fan\n\nThe fan is purple."})
        view = await talk.assistant.view_cache.view(group_set(["everyone"]))
    assert read == ["fan.md"]
    assert [document.file for document, _ in view.mentions("green")] == ["pump.md"]
    assert [document.file for document, _ in view.mentions("purple")] == ["fan.md"]
    assert not view.knows_word("belt")
