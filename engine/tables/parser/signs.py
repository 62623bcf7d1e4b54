"""What the network is told of a question, its words and its clauses. Each sign is a string with a weight."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile

from engine.tables.english import DURATION, GRAMMAR, MONEY, is_small, stem_set
from engine.tables.parser.draft import Clause, Draft
from engine.tables.wording import RANKS, TOTALS
from engine.text.english import NEGATIONS
from engine.text.terms import stem
from engine.text.units import unit_named

Signs = tuple[str, ...]

_TIME = stem_set(DURATION)


def size(number: float) -> int:
    return round(1.5 * math.log(1 + abs(number)))


class QuestionSigns:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.places = draft, range(len(draft.wording.tokens))
        self.stems = [re.sub(r".*\d.*", "9", stem(token.text)) for token in draft.wording.tokens]
        self.cues = {place: name for name, span in reversed(draft.wording.cues) for place in span}
        self.shapes = list(map(self._shape, self.places))

    def _shape(self, place: int) -> str:
        """What sort of word it is, so that what is learned of "Ada" in one table holds for "Hull" in another."""
        wording, word = self.draft.wording, self.draft.word(place)
        if place in wording.fixed:
            return "<limit>" if any(place in limit.places for limit in wording.limits) else "<period>"
        if word in GRAMMAR:
            return "<not>" if word in NEGATIONS and word != "no" else word
        if place in self.cues:
            return f"<{self.cues[place]}>"
        match = next(iter(self.draft.at(place)), None)
        if place in self.draft.titled and not (match and match.values and match.whole):
            return ("<rows' kind>" if place in self.draft.kinds else "<rows>") + "s" * word.endswith("s")
        sort = match.sort if match else "number" if word[0].isdigit() else "small" if is_small(word) else "word"
        return f"<{sort}>{ending[0] if (ending := re.search('(?:s|ed|ing)$', word)) and word.isalpha() else ''}"

    def _beside(self, place: int) -> tuple[str, str]:
        return (self.shapes[place], self.stems[place]) if place in self.places else ("$", "$")

    def around(self, places: range) -> Iterator[str]:
        before, second = self._beside(places.start - 1), self._beside(places.start - 2)
        after, later = self._beside(places.stop), self._beside(places.stop + 1)
        for name, each in {"-1": before, "-2": second, "+1": after, "+2": later}.items():
            yield from {f"{name}:{each[0]}", f"{name}:{each[1]}"}
        yield from (f"--:{second[0]} {before[0]}", f"++:{after[0]} {later[0]}", f"-+:{before[0]} {after[0]}")
        if earlier := [place for place in self.cues if place < places.start]:
            between = self.shapes[max(earlier) + 1 : places.start]
            yield f"after {self.cues[max(earlier)]}, {min(len(between), 3)} between"
            yield from {f"since the cue:{shape}" for shape in between}
        yield from {f"then:{shape}" for shape in self.shapes[places.stop :] if shape[0] == "<"}

    @cached_property
    def question(self) -> Signs:
        sheet, last = self.draft.sheet, self.draft.last
        own = [self.stems[p] if "value" not in self.shapes[p] else "<value>" for p in self.places]
        signs = [*own, *self.shapes, *map(" ".join, pairwise(["^", *self.shapes, "$"])), *self.cues.values()]
        signs += [*map(" ".join, pairwise(["^", *own, "$"])), f"{size(len(own))} words"]
        signs += [f"table:{n}" for n in ("quantity", "stock", "total", "is_data", "links") if getattr(sheet, n)]
        signs += [f"rows:{stem(word)}" for word in sheet.title_words]
        signs.append(f"{min(sum(column.is_money for column in sheet.columns), 3)} of money")
        if last:
            signs += [f"last:{name}" for name in ("group_by", "order", "limit", "having") if getattr(last, name)]
            signs += ["follows", f"last:{last.operation}", f"same table:{last.table == sheet.name}"]
        return tuple({f"q:{sign}" for sign in signs})

    @cached_property
    def gist(self) -> Signs:
        """The signs of the question that are paired with each operation and each way to group."""
        draft, last = self.draft, self.draft.last
        own = [self.stems[p] for p in self.places if p in self.cues or not re.search("value|period", self.shapes[p])]
        signs = [*own, *self.shapes, *map(" ".join, pairwise(["^", *self.shapes, "$"]))]
        asked = sorted({name for name in self.cues.values() if name in (*TOTALS, *RANKS, "group", "list", "rate")})
        signs += [f"asks:{self.asks}", f"names the table:{bool(draft.titled)}:{bool(last)}"]
        signs += [f"cues:{asked}", f"cues:{asked}:{last and last.operation}", f"last:{last and last.operation}"]
        # The last word of "how many open jobs" says what is counted.
        for span in draft.cues("count", "list", "sum", *RANKS)[:2]:
            after = range(span.stop + (draft.word(span.stop) == "of"), len(self.places))
            phrase = list(takewhile(lambda place: re.match("<(?!not|period|limit)", self.shapes[place]), after))
            head = next((place for place in phrase if self.shapes[place][-1] == "s"), phrase[-1] if phrase else -1)
            held = "stock" if draft.sheet.stock else "pieces" if draft.sheet.quantity else "rows"
            headers = (f"of {name}" for match in draft.at(head)[:1] if match.column for name in match.column.stems)
            heads = [*self._beside(head), *headers]
            signs += [f"{self.cues[span.start]} {each}{table}" for each in heads for table in ("", f" in {held}")]
        return tuple(set(signs))

    def paired(self, name: str) -> Signs:
        return tuple(f"{name}&{sign}" for sign in ("", *self.gist))

    def word(self, place: int) -> Signs:
        """For the cost of leaving it out."""
        draft, tokens = self.draft, self.draft.wording.tokens
        word, said = draft.word(place), self.stems[place]
        signs = ["", said, f"as typed:{word}", self.shapes[place], f"in a document:{draft.view.knows_word(word)}"]
        signs += [f"small:{is_small(word)}", f"cue:{self.cues.get(place)}", f"ends:{word[-2:]}"]
        signs += [f"{match.sort}:{match.strength:.1f}:{min(len(match.places), 2)}" for match in draft.at(place)]
        signs += [f"elsewhere:{sort}" for sort in draft.elsewhere.get(place, ())]
        signs += [f"pair:{said}>{stem(name)}" for name in (*draft.sheet.title_words, *draft.sheet.columns[0].words)]
        clause = [p for p, token in enumerate(tokens) if token.clause == tokens[place].clause]
        signs += ["aside"] * (not any(draft.at(p) or p in draft.wording.fixed for p in clause))
        return tuple({f"word:{sign}" for sign in (*signs, *self.around(range(place, place + 1)))})

    def clause(self, clause: Clause) -> Signs:
        places, signs = clause.places, [clause.role, *clause.signs]
        if places.start in self.places:
            signs += self.around(places)
            signs += [f"says:{word}" for place in places for word in (self.stems[place], self.draft.word(place))]
            signs += [f"also a {m.sort}:{len(m.places) > len(places)}" for m in self.draft.at(places.start)]
            for match in self.draft.mentions(clause.column) if clause.column else ():
                is_before = match.places.start < places.start
                gap = places.start - match.places.stop if is_before else match.places.start - places.stop
                signs.append(f"header {'before' if is_before else 'after'}:{max(-1, min(gap, 4))}")
        else:
            again = [sign for sign in signs if "again" in sign] or [signs[1]]
            signs += [f"{each}&{sign}" for each in again for sign in self.gist if " " not in sign or "^" in sign]
        # What marks the part of a share may tell against its being of the whole.
        kinds = ["clause", clause.role] if self.draft.may_be_a_share else ["clause"]
        return tuple({f"{kind}:{sign}" for sign in signs for kind in kinds})

    @cached_property
    def asks(self) -> str:
        """What sort of amount the words speak of."""
        units = (unit_named(token.text) for token in self.draft.wording.tokens if len(token.text) > 2)
        is_of_time = any(unit and unit.kind == "duration" for unit in units) or not _TIME.isdisjoint(self.stems)
        is_of_money = any(limit.is_money for limit in self.draft.wording.limits) or not MONEY.isdisjoint(self.stems)
        return "money" * is_of_money + "time" * is_of_time
