"""What the ranker knows of each candidate. The weight of each feature is fitted: see tests/evals."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.documents.readers.pdf.reader import MARGINS_HEADING
from engine.search.english import OPPOSITES
from engine.search.fitted import Features
from engine.search.keywords import Scores
from engine.search.matching import Fit, cover_of
from engine.search.pieces import Piece, path_words
from engine.search.query import Query
from engine.search.reading import Reading
from engine.search.retrieval import Retrieved
from engine.search.terms import stem, term_set, terms
from engine.search.wants import measure_of
from engine.text.sentences import sentence_spans

_NEAR = 2
_FRAGMENT = 40
_OF_FAULTS = term_set("troubleshooting fault error alarm diagnosis diagnostic symptom problem cause remedy solution")
_YES_OR_NO = re.compile(r"(?:can|could|is|are|does|do|will|should|ok|okay)\b", re.IGNORECASE)
_RULES = re.compile(r"\b(?:not|never|must|only|can|cannot|may|should|avoid|recommend\w*)\b|n't", re.IGNORECASE)
_LONGEST_NAME = 4
_QUALIFIED = re.compile(r"[(,:]| - ")
_ONLY_POINTS = re.compile(r"(?:please )?(?:refer to|see|for more (?:information|details))\b.{0,140}", re.IGNORECASE)


def features(reading: Reading, query: Query, found: Retrieved, fits: Sequence[Fit]) -> list[Features]:
    pieces = [reading.index.pieces[number] for number in found.candidates.tolist()]
    columns = {name: values.tolist() for name, values in _of_retrieval(reading, query, found).items()}
    keys = [(id(piece.block), *(t.word for t in fit.held)) for piece, fit in zip(pieces, fits, strict=True)]
    alike = Counter(key for key, piece in zip(keys, pieces, strict=True) if piece.row is not None)
    return [
        {name: values[place] for name, values in columns.items()}
        | _of_words(piece, fit, query)
        | _of_form(piece, fit, query)
        | _of_thread(piece, query)
        | {"alike rows": math.log(alike[key] or 1)}
        | {"own product": bool(query.products and reading.products.of_piece(piece))}
        for place, (piece, fit, key) in enumerate(zip(pieces, fits, keys, strict=True))
    ]


def _of_retrieval(reading: Reading, query: Query, found: Retrieved) -> dict[str, Scores]:
    """How the piece scored, and how its neighbours, its section and its document did."""
    index, numbers = reading.index, found.candidates
    sections, documents = index.section_of[numbers], index.document_of[numbers]
    starts, sizes = index.section_starts[sections], index.section_sizes[sections]
    near = np.clip(numbers[:, None] + np.arange(-_NEAR, _NEAR + 1), starts[:, None], (starts + sizes - 1)[:, None])
    weights = np.array(
        [topic.rarity * (not topic.is_optional and not topic.is_strange) for topic in query.topics], np.float64
    )
    weights /= weights.sum() or 1

    def cover(held: Scores) -> Scores:
        shares: Scores = (weights[:, None] * held).sum(axis=0)
        return shares

    def best(scores: Scores, runs: np.ndarray) -> Scores:
        return np.maximum.reduceat(scores, runs, axis=-1)

    by_keywords = {
        "keywords": found.keywords[numbers],
        "keywords near": found.keywords[near].mean(axis=1),
        "keywords of section": found.section_keywords[sections],
        "best keywords in section": best(found.keywords, index.section_starts)[sections],
        "best keywords in document": best(found.keywords, index.document_starts)[documents],
        "cover near": cover(found.held[:, near].max(axis=2)),
        "cover of section": cover(best(found.held, index.section_starts)[:, sections]),
        "cover of document": cover(best(found.held, index.document_starts)[:, documents]),
        "named document": found.named[documents],
        "size of section": np.log(sizes),
        "opens section": numbers == starts,
    }
    if not index.encoders:
        return by_keywords
    return by_keywords | {
        "meaning": found.meaning[numbers],
        "meaning near": found.meaning[near].mean(axis=1),
        "best meaning in section": best(found.meaning, index.section_starts)[sections],
        "best meaning in document": best(found.meaning, index.document_starts)[documents],
    }


def _of_words(piece: Piece, fit: Fit, query: Query) -> Features:
    """Where the question's words stand."""
    text, heading = piece.text, term_set(piece.section.heading)
    names = [heading, *map(term_set, piece.section.listed_as)]
    title = term_set(piece.document.title)
    sentences = [text] if piece.row is not None else [text[start:end] for start, end in sentence_spans(text)]
    above = term_set(" ".join(piece.headings))
    identifiers = [topic for topic in query.topics if topic.is_identifier or topic.is_code]
    return {
        "cover": fit.cover,
        "holds all": not fit.missing,
        "cover of text": cover_of(term_set(text), query),
        "cover of sentence": max((cover_of(term_set(s) | above, query) for s in sentences), default=0),
        "cover of heading": max(cover_of(name, query) for name in names),
        "cover of headings": cover_of(above, query),
        "cover of title": cover_of(title | term_set(path_words(piece.document)), query),
        "heading asked": max(_share_asked(name, query) for name in names),
        "title asked": _share_asked(title, query),
        "label asked": fit.naming,
        "names another thing": names_another_thing(piece, query),
        "phrasing": fit.phrasing,
        "lacks an identifier": any(topic in fit.missing for topic in identifiers),
        "lacks a measure": any(topic.is_a_measure for topic in fit.missing),
        "holds the optional": sum(topic.is_optional and not topic.is_filler for topic in fit.held),
        "is the opposite": is_the_opposite(piece, query),
        "is for others": query.is_for_others(text),
    }


def _of_form(piece: Piece, fit: Fit, query: Query) -> Features:
    """Whether it looks like the kind of answer that is wanted."""
    wants, kind, table = query.wants, piece.block.kind, piece.block.table
    is_remedy = not _OF_FAULTS.isdisjoint(term_set(" ".join([*piece.headings, *(table.headers if table else ())])))
    is_yes_or_no = _YES_OR_NO.match(query.for_encoders) is not None
    has_steps = any(block.kind == "steps" for block in piece.blocks_around)
    return {
        "has the measure": wants.is_a_measure and fit.has_value,
        "has such a measure": wants.is_a_measure and fit.has_kind,
        "has the amount or name": bool(wants.kinds) and not wants.is_a_measure and fit.has_value,
        "has a choice": wants.choice and fit.has_value,
        "steps, as wanted": wants.steps and has_steps,
        "steps": kind == "steps",
        "row": piece.row is not None,
        "row, for a value": piece.row is not None and bool(wants.kinds),
        "row, for steps": piece.row is not None and wants.steps,
        "warning": kind == "warning",
        "code": kind == "code",
        "record": piece.is_record and not any(topic.is_identifier for topic in fit.held),
        "pointer": _ONLY_POINTS.fullmatch(piece.text) is not None,
        "margins": piece.section.heading == MARGINS_HEADING,
        "remedy": is_remedy,
        "remedy, for a symptom": is_remedy and not (wants.kinds or wants.steps or wants.choice or is_yes_or_no),
        "rule, for yes or no": is_yes_or_no and _RULES.search(piece.text) is not None,
        "fragment": piece.row is None and len(piece.text) < _FRAGMENT and not fit.has_value,
        "length": math.log(len(piece.text) + 20),
        "has digits": any(map(str.isdigit, piece.text)),
    }


def _of_thread(piece: Piece, query: Query) -> Features:
    subject = query.subject
    is_same = subject is not None and piece.document.id == subject.document
    distance = abs(piece.section.number - subject.section) if subject and is_same else math.inf
    return {"same document": is_same, "near the last answer": 1 / (1 + distance)}


def _share_asked(name: frozenset[str], query: Query) -> float:
    return len(name & query.terms) / max(len(name), 1)


def names_another_thing(piece: Piece, query: Query) -> bool:
    """Whether the thing asked about only qualifies what the piece is named for, as pump does in "Pump cable"."""
    table = piece.block.table
    label = table.rows[piece.row][0] if table and piece.row is not None else ""
    things = {term for topic in query.things for term in topic.terms}
    for name in (label, *reversed(piece.headings)):
        words = terms(_QUALIFIED.split(name)[0])
        if not things.isdisjoint(words):
            return len(words) <= _LONGEST_NAME and words[-1] not in query.terms and not measure_of(words[-1])
    return False


def is_the_opposite(piece: Piece, query: Query) -> bool:
    """Whether it is about the rear one, say, and the question about the front one."""
    sides = [first for first, second in pairwise(query.topics) if first.word in OPPOSITES and second.is_joined]
    present = term_set(piece.searchable) if sides else frozenset()
    return any(stem(OPPOSITES[side.word]) in present and not side.worth_in(present) for side in sides)
