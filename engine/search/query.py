"""A question as search understands it: its topics, each with the terms that may stand for it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.documents.model import Document
from engine.search.english import FILLER, STOP_WORDS, related_words
from engine.search.reading import Reading
from engine.search.spelling import look_alikes, mended
from engine.search.terms import TOKEN, runs, stem
from engine.search.values import Value
from engine.search.wants import IDENTIFIER, Wants, measure_of, wants
from engine.text.identifiers import identifier_key, is_identifier
from engine.text.normalise import fold, normalise
from engine.text.quantities import Quantity, quantities, units

_RELATED_WEIGHT = 0.7
_LOOK_ALIKE_WEIGHT = 0.5
_FILLER_WEIGHT = 0.3
_LONGEST_NAME = 4
_MOST_WORDS = 80
_CLAUSE_END = re.compile(r"[,.;?!](?:\s|$)| - | (?=(?:before|after|without|because|so that) )", re.IGNORECASE)
_ASKS = re.compile(r"\b(?:how|whats?|wat|which|wheres?)\b", re.IGNORECASE)
# "How much can it carry" asks for a maximum without the word.
_AT_MOST = re.compile(r"\bhow (?:fast|(?:much|heavy|far|hot|high|steep)\b.*\bcan)\b", re.IGNORECASE)
# A unit's own serial, a date, a range or a size is not expected in any document.
_SERIAL_FOLLOWS = re.compile(r"\b(?:serial|s/n|sn|vin)(?: number| no\.?)?(?: is)?[ :#]*$", re.IGNORECASE)
_CODE_FOLLOWS = re.compile(r"\b(?:error|code|fault|alarm)[ #]+$", re.IGNORECASE)
_ONLY_NUMBERS = re.compile(r"\d+(?:[-./x]\d+)+[a-z]{0,3}|\d+-[a-z]+(?:-\d+)?|[a-z]{4,}-\d{1,2}-?[a-z]+", re.IGNORECASE)

_RELATED: defaultdict[str, set[str]] = defaultdict(set)
for _asked, _answering in related_words():
    for _word in _asked:
        _RELATED[stem(_word)].update(map(stem, _answering))


@dataclass(frozen=True)
class Topic:
    """One word or identifier. `terms` gives the worth of each term that matches it, its own first."""

    word: str
    terms: dict[str, float]
    rarity: float
    is_identifier: bool = False
    # It helps to rank, but an answer need not hold it.
    is_optional: bool = False
    # A number that the question calls a code, as in "error 63".
    is_code: bool = False
    # It stands right after the topic before it, as the second word of a compound does.
    is_joined: bool = False
    # It is in a clause that sets the scene, while another clause asks.
    is_aside: bool = False

    @property
    def is_filler(self) -> bool:
        """Whether it says nothing of the subject. The wide of "how wide" does, though an answer need not hold it."""
        return self.word in FILLER or (self.is_optional and len(self.terms) == 1)

    @property
    def is_a_measure(self) -> bool:
        """Whether it says how something is measured, as "weight" and "maximum" do, and not what is."""
        return self.is_optional or "max" in self.terms or any(map(measure_of, (self.word, *self.terms)))

    def worth_in(self, terms: set[str]) -> float:
        return max((worth for term, worth in self.terms.items() if term in terms), default=0.0)


@dataclass(frozen=True)
class Query:
    # With its spelling mended, for the encoders.
    text: str
    # Without the products' names, which would make every passage about them look like an answer.
    subject: str
    topics: tuple[Topic, ...]
    wants: Wants
    # The identifiers, as typed, that no readable document holds.
    unknown: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    products: tuple[str, ...]
    # Those that it names by their ids.
    documents: tuple[Document, ...]

    @property
    def things(self) -> list[Topic]:
        """The topics that say what the question is about."""
        return [topic for topic in self.topics if not topic.is_a_measure]

    def is_answered_by(self, value: Value) -> bool:
        """Whether it is of the kind wanted. An identifier that the question gives is not the one that it asks for."""
        given = (identifier_key(name) for name in (*self.products, *(t.word for t in self.topics if t.is_identifier)))
        kinds = {IDENTIFIER} if self.wants.choice else self.wants.kinds
        return not value.kinds.isdisjoint(kinds) and identifier_key(value.text) not in given


def understand(question: str, reading: Reading, products: Sequence[str] = ()) -> Query:
    """The names of `products` and the ids of documents are no topics: they only say where to look."""
    text = " ".join(normalise(question).split()[:_MOST_WORDS])
    text = re.sub(r"(?<![\w-])(?<![Hh]ow )[^\W\d_]+(?![\w-])", lambda word: _mended(word[0], reading), text)
    rest = reading.products.without(products, text, "it")
    documents = [document for token in TOKEN.findall(rest) if (document := reading.document_called(token))]
    rest = TOKEN.sub(lambda token: "," if reading.document_called(token[0]) else token[0], rest)
    wanted = wants(fold(rest))
    topics = _topics(rest, reading, wanted)
    unknown = [topic.word for topic in topics if topic.is_identifier and not reading.mentions(topic.word)]
    subject = reading.products.without(products, text).lstrip(": ")
    return Query(
        text, subject, topics, wanted, tuple(unknown), tuple(quantities(rest)), tuple(products), tuple(documents)
    )


def _mended(word: str, reading: Reading) -> str:
    if stem(word.casefold()) in _RELATED:
        return word
    better = mended(word.casefold(), reading)
    return word if better == word.casefold() else better


def _topics(text: str, reading: Reading, wanted: Wants) -> tuple[Topic, ...]:
    asking = _asking_words(fold(text), wanted)
    clauses = [(clause, list(_clause_topics(clause, reading, asking))) for clause in _CLAUSE_END.split(text)]
    asked = [topics for clause, topics in clauses if _ASKS.search(clause) and not all(t.is_filler for t in topics)]
    found: dict[str, Topic] = {}
    for _, topics in sorted(clauses, key=lambda clause: clause[1] not in asked):
        for topic in topics:
            is_aside = bool(asked) and topics not in asked and not topic.is_identifier
            found.setdefault(next(iter(topic.terms)), replace(topic, is_aside=is_aside))
    if _AT_MOST.search(text):
        found.setdefault("max", _word_topic("max", reading, only_asks=True, is_joined=False))
    return tuple(found.values())


def _asking_words(text: str, wanted: Wants) -> set[str]:
    """They only say what kind of answer is wanted, and the answer shows that by its unit or its shape."""
    asking = {unit.text for unit in units(text) if unit.kind in wanted.kinds}
    asking.update(re.findall(r"\bhow (\w+)", text) if wanted.kinds else ())
    asking.update(("part", "number") if IDENTIFIER in wanted.kinds else ())
    asking.update(("steps", "procedure", "instructions") if wanted.steps else ())
    return asking | {run for quantity in quantities(text) for run in runs(quantity.text) if run.isalpha()}


def _clause_topics(text: str, reading: Reading, asking: set[str]) -> Iterator[Topic]:
    previous_end = -2
    for token, start, end in _tokens(text, reading):
        if _names_a_thing(token, text[:start]):
            yield _identifier(token, reading, start == previous_end + 1)
            previous_end = end
            continue
        for word in _words(token, reading):
            if word not in STOP_WORDS:
                topic = _word_topic(
                    word,
                    reading,
                    word in asking or (is_identifier(token) and word.isdigit()),
                    start <= previous_end + 1,
                )
                yield replace(topic, is_code=token.isdigit() and _CODE_FOLLOWS.search(text[:start]) is not None)
                previous_end = previous_end if word in FILLER else end


def _tokens(text: str, reading: Reading) -> Iterator[tuple[str, int, int]]:
    """The text's tokens, with those joined that spell a known identifier, as "AB 12 3" does."""
    found = list(TOKEN.finditer(text))
    while found:
        length = next((n for n in range(min(_LONGEST_NAME, len(found)), 1, -1) if _spell_one(found[:n], reading)), 1)
        yield "-".join(match[0] for match in found[:length]), found[0].start(), found[length - 1].end()
        del found[:length]


def _spell_one(tokens: Sequence[re.Match[str]], reading: Reading) -> bool:
    """Whether the tokens, with only spaces between, are a known identifier."""
    name = "-".join(token[0] for token in tokens)
    if tokens[0].string[tokens[0].start() : tokens[-1].end()].replace(" ", "-") != name or not is_identifier(name):
        return False
    if tokens[0][0].casefold() in STOP_WORDS or not tokens[0][0][0].isalpha():
        return False
    return reading.keywords.frequency(identifier_key(name)) > 0


def _names_a_thing(token: str, before: str) -> bool:
    return is_identifier(token) and not _ONLY_NUMBERS.fullmatch(token) and not _SERIAL_FOLLOWS.search(before)


def _words(token: str, reading: Reading) -> list[str]:
    parts = runs(token)
    whole = "".join(parts)
    return [whole] if whole.isalpha() and reading.keywords.frequency(stem(whole)) else parts


def _identifier(token: str, reading: Reading, is_joined: bool) -> Topic:
    key = identifier_key(token)
    terms = {key: 1.0}
    if not reading.keywords.frequency(key) and reading.mentions(token):
        # The documents write it with spaces, so its rarest run stands for it.
        terms[max(map(stem, runs(token)), key=reading.keywords.rarity)] = 1.0
    return Topic(token, terms, min(map(reading.keywords.rarity, terms)), True, is_joined=is_joined)


def _word_topic(word: str, reading: Reading, only_asks: bool, is_joined: bool) -> Topic:
    own = stem(word)
    terms = {own: _FILLER_WEIGHT if word in FILLER else 1.0}
    terms |= {term: _RELATED_WEIGHT for term in sorted(_RELATED.get(own, ())) if term != own}
    for other in look_alikes(word, reading):
        terms.setdefault(stem(other), _LOOK_ALIKE_WEIGHT)
    known = [term for term in terms if reading.keywords.frequency(term)]
    rarity = reading.keywords.rarity(known[0] if known else own)
    return Topic(word, terms, rarity, is_optional=only_asks or word in FILLER, is_joined=is_joined)
