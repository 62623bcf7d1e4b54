"""The topics of a question: its words and identifiers, each with the terms that may stand for it."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.search.lexicon import Lexicon
from engine.search.spelling import look_alikes
from engine.search.wants import IDENTIFIER, Wants, measure_of
from engine.text.english import FILLER, STOP_WORDS, related_words
from engine.text.identifiers import identifier_key, is_identifier
from engine.text.normalise import fold
from engine.text.quantities import quantities, units
from engine.text.terms import TOKEN, runs, stem

_RELATED_WORTH = 0.7
_LOOK_ALIKE_WORTH = 0.5
_FILLER_WORTH = 0.3
_LONGEST_NAME = 4
_SHORTEST_ROOT = 4

_THE_PRODUCT = ("machine", "appliance", "device", "model", "product")

_CLAUSE_END = re.compile(r"[,.;?!](?:\s|$)| - | (?=(?:before|after|without|because|so that) )", re.IGNORECASE)
ASKS = re.compile(r"\b(?:how|whats?|wat|which|wheres?)\b", re.IGNORECASE)
# "How much can it carry" asks for a maximum without the word.
_AT_MOST = re.compile(r"\bhow (?:fast|(?:much|heavy|far|hot|high|steep)\b.*\bcan)\b", re.IGNORECASE)
_HOLDS = re.compile(r"\bhow much\b.*\b(?:takes?|holds?|go(?:es)? in)\b", re.IGNORECASE)
_CODE_FOLLOWS = re.compile(r"\b(?:error|code|fault|alarm)[ #]+$", re.IGNORECASE)
# A unit's own serial, a date, a range or a size is not expected in any document.
_SERIAL_FOLLOWS = re.compile(r"\b(?:serial|s/n|sn|vin)(?: number| no\.?)?(?: is)?[ :#]*$", re.IGNORECASE)
_NO_NAME = re.compile(r"\d+(?:[-./x]\d+)+[a-z]{0,3}|\d+-[a-z]+(?:-\d+)?|[a-z]{4,}-\d{1,2}-?[a-z]+", re.IGNORECASE)


def _related_stems() -> dict[str, set[str]]:
    related: dict[str, set[str]] = {}
    for asked, answering in related_words():
        for word in asked:
            related.setdefault(stem(word), set()).update(map(stem, answering))
    return related


RELATED = _related_stems()


@dataclass(frozen=True)
class Topic:
    """One word or identifier. `terms` gives the worth of each term that matches it, its own first."""

    word: str
    terms: dict[str, float]
    rarity: float
    is_identifier: bool = False
    # A number that the question calls a code, as in "error 63".
    is_code: bool = False
    # It helps to rank, but an answer need not hold it.
    is_optional: bool = False
    # It stands right after the topic before it, as the second word of a compound does.
    is_joined: bool = False
    # It is in a clause that sets the scene, while another clause asks.
    is_aside: bool = False
    # No readable document has the word.
    is_strange: bool = False
    # It comes from an earlier question of the thread.
    is_earlier: bool = False

    @property
    def is_filler(self) -> bool:
        """Whether it says nothing of the subject. The wide of "how wide" does, though an answer need not hold it."""
        return self.word in FILLER or (self.is_optional and len(self.terms) == 1)

    @property
    def is_a_measure(self) -> bool:
        """Whether it says how something is measured, as "weight" and "maximum" do, and not what is."""
        return self.is_optional or "max" in self.terms or any(map(measure_of, (self.word, *self.terms)))

    def worth_in(self, terms: Set[str]) -> float:
        return max((worth for term, worth in self.terms.items() if term in terms), default=0.0)


def topics_of(text: str, lexicon: Lexicon, wanted: Wants) -> tuple[Topic, ...]:
    """Each once, those of the clauses that ask first."""
    asking = _asking_words(fold(text), wanted)
    clauses = [
        (clause, _with_compounds(_clause_topics(clause, lexicon, asking), lexicon))
        for clause in _CLAUSE_END.split(text)
    ]
    asked = [topics for clause, topics in clauses if ASKS.search(clause) and not all(t.is_filler for t in topics)]
    # "Wet weight, need it for the crane" asks with no question word.
    if not asked and wanted.is_a_measure and any(measure_of(topic.word) for topic in clauses[0][1]):
        asked = [clauses[0][1]]
    found: dict[str, Topic] = {}
    for _, topics in sorted(clauses, key=lambda clause: clause[1] not in asked):
        for topic in topics:
            is_aside = bool(asked) and topics not in asked and not topic.is_identifier
            found.setdefault(next(iter(topic.terms)), replace(topic, is_aside=is_aside))
    if _AT_MOST.search(text):
        found.setdefault("max", replace(_word("max", lexicon), is_optional=True))
    if "volume" in wanted.kinds or _HOLDS.search(text):
        found.setdefault(stem("capacity"), replace(_word("capacity", lexicon), is_optional=True))
    return tuple(found.values())


def _asking_words(text: str, wanted: Wants) -> set[str]:
    """They only say what kind of answer is wanted, and the answer shows that by its unit or its shape."""
    asking = {unit.text for unit in units(text) if unit.kind in wanted.kinds}
    asking.update(re.findall(r"\b(?:how|what(?= size)) (\w+)", text) if wanted.kinds else ())
    asking.update(re.findall(r"\b(?:the|this|my) (unit)\b", text))
    asking.update(("part", "p", "n", "pn", "sku") if IDENTIFIER in wanted.kinds else ())
    asking.update(("number", *_THE_PRODUCT))
    asking.update(
        re.findall(r"\b(?:do|should) (?:i|we) (?:need to |have to )?(order|buy)\b", text) if wanted.choice else ()
    )
    asking.update(("steps", "procedure", "instructions") if wanted.steps else ())
    return asking | {run for quantity in quantities(text) for run in runs(quantity.text) if run.isalpha()}


def _clause_topics(text: str, lexicon: Lexicon, asking: set[str]) -> Iterator[Topic]:
    previous_end = -2
    for token, start, end in _tokens(text, lexicon):
        before = text[:start]
        if _is_a_name(token, lexicon) and not _NO_NAME.fullmatch(token) and not _SERIAL_FOLLOWS.search(before):
            yield replace(_identifier(token, lexicon), is_joined=start == previous_end + 1)
            previous_end = end
            continue
        for word in (word for word in _words(token, lexicon) if word not in STOP_WORDS):
            topic = _word(word, lexicon)
            yield replace(
                topic,
                is_code=token.isdigit() and _CODE_FOLLOWS.search(before) is not None,
                is_optional=word in FILLER or word in asking or (is_identifier(token) and word.isdigit()),
                is_joined=start <= previous_end + 1,
                is_strange=not any(map(lexicon.keywords.frequency, topic.terms)),
            )
            previous_end = previous_end if word in FILLER else end


def _is_a_name(token: str, lexicon: Lexicon) -> bool:
    """Also "3HC", which looks like an amount but has no unit."""
    if is_identifier(token):
        return True
    is_amount = token.isalpha() or any(quantities(form) for form in (token, token.upper()))
    return not is_amount and lexicon.keywords.frequency(identifier_key(token)) > 0


def _with_compounds(topics: Iterator[Topic], lexicon: Lexicon) -> list[Topic]:
    """Two words that the documents write as one, such as "key pad", are both matched by it."""
    found = list(topics)
    for place, (first, second) in enumerate(pairwise(found.copy())):
        whole = stem(first.word + second.word)
        if second.is_joined and whole.isalpha() and lexicon.keywords.frequency(whole):
            found[place : place + 2] = [replace(t, terms=t.terms | {whole: 1.0}) for t in found[place : place + 2]]
    return found


def _tokens(text: str, lexicon: Lexicon) -> Iterator[tuple[str, int, int]]:
    """The text's tokens, with those joined that spell an identifier, as "AB 12 3" does."""
    found = list(TOKEN.finditer(text))
    while found:
        length = next((n for n in range(min(_LONGEST_NAME, len(found)), 1, -1) if _spell_one(found[:n], lexicon)), 1)
        yield "-".join(match[0] for match in found[:length]), found[0].start(), found[length - 1].end()
        del found[:length]


def _spell_one(tokens: Sequence[re.Match[str]], lexicon: Lexicon) -> bool:
    """Whether the tokens, with only spaces between, are a known identifier or plainly one of the same family."""
    name, first = "-".join(token[0] for token in tokens), tokens[0][0]
    if tokens[0].string[tokens[0].start() : tokens[-1].end()].replace(" ", "-") != name or not is_identifier(name):
        return False
    if first.casefold() in STOP_WORDS - {"t", "m", "s", "d"} or not first[0].isalpha():
        return False
    is_plain = len(runs(name)) > 2 and all(token[0].isdigit() for token in tokens[1:])
    return lexicon.keywords.frequency(identifier_key(name)) > 0 or (is_plain and lexicon.knows_family(name))


def _words(token: str, lexicon: Lexicon) -> list[str]:
    parts = runs(token)
    whole = "".join(parts)
    return [whole] if whole.isalpha() and lexicon.keywords.frequency(stem(whole)) else parts


def _identifier(token: str, lexicon: Lexicon) -> Topic:
    key = identifier_key(token)
    terms = {key: 1.0}
    if not lexicon.keywords.frequency(key) and lexicon.knows(token):
        # The documents write it with spaces, so its rarest run stands for it.
        terms[max(map(stem, runs(token)), key=lexicon.keywords.rarity)] = 1.0
    # People type the start of a long model number.
    terms |= dict.fromkeys(() if lexicon.knows(token) else lexicon.identifiers_opening(key), 1.0)
    known = [term for term in terms if lexicon.keywords.frequency(term)]
    rarity = min(map(lexicon.keywords.rarity, known or terms))
    return Topic(token, terms, rarity, is_identifier=True, is_strange=not known)


def _word(word: str, lexicon: Lexicon) -> Topic:
    own = stem(word)
    terms = {own: _FILLER_WORTH if word in FILLER else 1.0}
    terms |= {term: _RELATED_WORTH for term in sorted(RELATED.get(own, ())) if term != own}
    for other in (*look_alikes(word, lexicon), *_roots(word, lexicon)):
        terms.setdefault(stem(other), _LOOK_ALIKE_WORTH)
    return Topic(word, terms, lexicon.keywords.rarity(next(filter(lexicon.keywords.frequency, terms), own)))


def _roots(word: str, lexicon: Lexicon) -> list[str]:
    """The fuel of "refuel" and the cool of "coolant", where the documents have them."""
    roots = (word.removeprefix("re"), *(word.removesuffix(ending) for ending in ("ant", "age", "down", "up")))
    return [
        root for root in roots if _SHORTEST_ROOT <= len(root) < len(word) and lexicon.keywords.frequency(stem(root))
    ]
