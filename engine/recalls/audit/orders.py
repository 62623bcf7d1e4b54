"""Orders to replace or stop units that are picked in words alone: "if the label is yellow, change the pump".

They hold no number for the rest of the audit to find. Like it, this only ever holds a verdict back.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from engine.documents.notice import Notice
from engine.recalls import phrases
from engine.recalls.audit.records import is_a_record, is_log, is_one_units
from engine.recalls.audit.suspects import is_announced, is_standing
from engine.recalls.audit.text import Line, Text
from engine.text.english import COLOURS, QUESTION_WORDS, STOP_WORDS, phrase, word_set
from engine.text.identifiers import identifiers
from engine.text.normalise import words

_REPLACES = phrase(
    r"(?:replac|chang|exchang|retir|quarantin)(?:e[sd]?|ing)|swap\w*|scrap(?:ped)?|bin(?:ned)?|pull (?:all|the \S+s)"
    r"|(?:renew|return|discard|destroy|reject|retrofit|rework|condemn)(?:s|ed|ing)?|withdrawn?|dispose"
    r"|(?:send|sent|ship|bring|take|taken|throw|thrown|rip|go|goes|come|comes) (?:[\w-]+ ){0,4}(?:back|out|away)"
    r"|(?:fit|install|give|gets?|needs?) (?:\w+ ){0,2}(?:new|replacement)|(?:stop|not|never) (?:use|using|fit|sell)\w*"
    r"|no more|on hold|banned"
)
# These are also what one does with any part on the bench.
ORDERS = phrase(rf"{_REPLACES.pattern}|remov(?:e[sd]?|ing)|pull(?:ed)?|isolate|{phrases.STOP_USE.pattern}")
# "It can pull out" is the fault, and no order.
_MAY_HAPPEN = re.compile(r"\b(?:can|may|could|might) (?!not\b)[^,;.]*")
_CLAUSE = r"(?P<clause>[^,;:.]*)"
_CONDITION = re.compile(
    rf"(?:\b(?:if|when(?:ever)?|where(?:ver)?|unless)|^(?:should|in|for|on|at))\b{_CLAUSE}", re.IGNORECASE
)
_WHICH = re.compile(rf" (?=(?:with|without|that|which|whose|from|[io]n|\w+(?:ed|ing)|made|built|sold)\b){_CLAUSE}")
# "Customers in Norway must…", as against "The owner must…" and "Dealers must…".
_SUBJECT = re.compile(
    r"(?!(?:The|An?|Th[ie]se?) )([A-Z][\w-]*(?: [\w-]+){1,4}) (?:must|should|needs?|(?:are|have) to)\b"
)
_WHATEVER = phrase(
    r"no matter|regardless|whatever|whether or not|any(?:way|how)|in (?:any|every|all) cases?|(?:as well|too)(?=\W*$)"
)
# With a group of units, these put it under the recall as an order would.
_LIKEWISE = phrase(r"the same way|equally|likewise|just as")
_OF_THE_RECALLED = phrase(rf"(?:the|an?|any|all|each|every) (?:affected|recalled)|{phrases.SPARES.pattern}")
# A condition that only repeats the notice, or that is about the reader.
_OF_THE_NOTICE = phrase(
    rf"{phrases.COVERS.pattern}|{phrases.NOTICE.pattern}|{phrases.FIELD.pattern}|ranges?|list(?:ed)?|above|below"
    r"|match\w*|questions?|doubt|unsure|not sure|possible|necessary|needed|done|finished|arrives?|ready|stock|so$"
    r"|meantime|addition|free|refund|details|information"
)
# Any unit that shows these is taken out of use, recalled or not.
_DAMAGE = phrase(
    r"crack\w*|leak\w*|worn|wear|damag\w+|br(?:eak|oke)\w*|fault\w*|defect\w*|fail\w*|loose|bent|burn\w*|smok\w+|hot"
    r"|melt\w*|sw[eo]ll\w*|corro\w+|rust\w*|nois\w+|seiz\w+|block\w*|errors?|persists?|old|every \d[\d,]*"
)
_COLOUR = "|".join(sorted(COLOURS))
# What tells one make of a part from another.
_MARK = phrase(
    rf"(?:{_COLOUR})(?!.*\b(?:led|lamp|light|flash|blink|wire|smoke))|labels?|label?led|stickers?|stamp\w*|logo|plant"
    r"|factory|supplier|batch|revision|rev|(?:first|early|earlier|older)[- ](?:\w+ )?(?:ones|type|style|run|version)"
    r"|(?:made|built|manufactured|produced|shipped|supplied|delivered|bought|sold) (?:in|by|at|before|after|since|last)"
)
_MARKED = phrase(rf"(?:{_COLOUR})[- ](?:label\w*|stickers?|ones)|(?:labels?|stickers?) (?:is|are) (?:{_COLOUR})")
_ANY_UNIT = word_set("unit one machine product part item model")
_PLAIN = STOP_WORDS | word_set("every affected recalled listed new old replacement faulty defective returned spare")
# Whatever is said of a part with these, someone is waiting for word on it.
_FOR_NOW = phrase(
    r"(?:until|till?) (?:further|(?:we|you|they|i) (?:\w+ )?(?:hear|know|say|get word|are told)|(?:\w+ ){1,3}"
    r"(?:says?|confirms?|clears?|releases?|repl(?:y|ies)|answers?|(?:gets?|comes?) back)|cleared|released)"
    r"|pending|awaiting|for (?:now|the (?:time being|moment|present))"
)
# "The DP-310 is frozen", whatever the verb. A description goes on to say where or how: "is fitted under the sump".
_STATE = re.compile(
    r"[A-Z]-?\d[\w-]*(?: [a-z]+)?(?::| -| is| are| ha(?:s|ve) been| remains?| stays?) (?:now |still |\w+ly )?"
    r"(?i:[a-z-]{3,}(?:ed|en)|held)(?=\W*$|[,;]| (?:until|since|as of|for (?:sale|use)|in (?:the system|stock))\b)"
)
# With no verb or preposition that puts something under it, as "Quarantine the pumps" and "Pumps in quarantine" do.
_HOLD_AS_A_NOUN = re.compile(
    r"(?<!\bin )(?<!\bon )(?<!\bto )(?<!\binto )(?<!\bunder )\b(?:quarantining|(?:quarantine|embargo)"
    r"(?=\W*$| (?:procedure|process|policy|rules|instructions|steps|checklist|guide|area|bay|bin|cage|shelf)))",
    re.IGNORECASE,
)
_IN_FORCE = phrase(
    r"effective|in (?:effect|force)|as of|(?:from|starts?|starting|since|begins?) (?:now|today|tomorrow|\w+day|\d+)"
    r"|today|this (?:morning|week)|urgent|notice|alert|all of them"
)
_SUPPOSED = phrase(r"if|when(?:ever)?|unless|(?<!at )once|check|make sure|ensure")
_ALL_STOCK = phrase(r"all|every|stock|inventory")
_HOW_TO = phrase(r"how to|(?:replac|chang|remov|renew|swapp|fitt|install)ing|replacement|removal|swap")
_MEETING = phrase(r"minutes|meetings?|agenda|huddle|hand-?over|briefing|call notes|action items")
_LONGEST_STATEMENT = 600


def orders_in_notice(text: Text, notices: Sequence[Notice]) -> Iterator[Line]:
    """Its orders for units that its rules and conditions do not account for."""
    for notice in (notice for notice in notices if any(rule.spans for rule in notice.rules)):
        read = [passage.quote.strip("… ") for passage in (*notice.rules, *notice.conditions)]
        nouns = {*_ANY_UNIT, *(kind.removesuffix("s") for kind in notice.kinds[-1:])}
        own = {*words(notice.title), *notice.names, *notice.kinds}
        for before, line in pairwise(text.lines):
            said = _MAY_HAPPEN.sub("", line.text[:_LONGEST_STATEMENT])
            if line.section.number not in notice.sections or not (
                order := ORDERS.search(said) or _LIKEWISE.search(said)
            ):
                continue
            # "No rib on the housing? Change it."
            asked = [before.text] if before.text.endswith("?") and before.text not in line.section.path else []
            picks = [words for words in (*asked, *_selectors(said, nouns, own)) if not _is_routine(words)]
            subject = _SUBJECT.match(said)
            if (
                subject
                and order.start() - subject.end() <= len(" be ")
                and len(set(words(subject[1])) - _PLAIN - own) > 1
            ):
                picks += [] if _is_routine(subject[1]) else [subject[1]]
            # A table or a terse line has its condition before the order, with no "if".
            picks += filter(_MARK.search, re.split(r"[:=\t]| means ", said[: order.start()])[:-1])
            if _OF_THE_RECALLED.search(said):
                picks = list(filter(_MARK.search, picks))
            if (picks or _WHATEVER.search(said)) and not any(quote and quote in line.quote for quote in read):
                yield line


def orders_in(text: Text, is_on_it: Callable[[str], bool], nouns: set[str]) -> Iterator[Line]:
    """In a document that is no notice: what may be an order for a part.

    Minutes need only name it. A manual says to replace things all the time, so there an order counts only if it goes by
    how a unit is marked or where it is from. Elsewhere it counts unless it is the cure for a fault. A hold counts
    anywhere.
    """
    is_meeting = _MEETING.search(text.name) is not None
    is_how_to = _HOW_TO.search(text.document.title) is not None
    is_reference = (
        is_standing(text) or is_a_record(text) or not (is_announced(text) or (text.is_short and not is_how_to))
    )
    several = phrase("|".join(["all|every|any", *(rf"{re.escape(noun)}\w{{0,2}}s" for noun in nouns)]))
    before = ""
    for line in text.lines:
        said, heading = line.text[:_LONGEST_STATEMENT], line.section.heading
        context, before = (said, before, heading), said * (line.table is None)
        if phrases.SPARES.search(said):
            continue
        if is_meeting:
            is_telling = is_on_it(said)
        elif puts_on_hold(line, text, is_reference) and any(map(is_on_it, context[: 1 if is_reference else 3])):
            is_telling = True
        elif not ORDERS.search(said):
            is_telling = not is_reference and bool(_MARKED.search(said)) and is_on_it(said)
        elif _MARKED.search(heading) or any(map(_MARK.search, _selectors(said, {*nouns, *_ANY_UNIT}, set()))):
            is_telling = any(map(is_on_it, context))
        else:
            is_routine = is_reference or line.table or is_one_units(said, 1, text) or any(map(_DAMAGE.search, context))
            is_a_rule = _REPLACES.search(line.quote) and QUESTION_WORDS.isdisjoint(words(said)[:4]) and "?" not in said
            # "Change the pump" is about the one at hand, where "change the DP-310" or "all pumps" is about any.
            is_general = identifiers(said) or several.search(said)
            is_telling = bool(is_a_rule and is_general and not is_routine) and is_on_it(said)
        if is_telling:
            yield line


def puts_on_hold(line: Line, text: Text, is_reference: bool) -> bool:
    """Whether it says that something is held, as against one job that waits, or what to do if something happens."""
    said = line.text[:_LONGEST_STATEMENT]
    if names_a_topic(line, text):
        return False
    is_held = phrases.HELD.search(said)
    if is_one_units(said, 1, text) or (line.table and is_log(line.table, text)):
        # In a record it is one job that is on hold, unless the record is of the stock.
        return bool(is_held and _ALL_STOCK.search(f"{text.name} {said}"))
    if is_reference:
        return bool((is_held or _FOR_NOW.search(said)) and identifiers(said) and not _SUPPOSED.search(said))
    return bool(is_held or _FOR_NOW.search(said) or (_STATE.search(said) and not _SUPPOSED.search(said)))


def names_a_topic(line: Line, text: Text) -> bool:
    """Whether it is a heading such as "Battery quarantine", which leaves the telling to the text beneath it."""
    if not (line.is_heading and _HOLD_AS_A_NOUN.search(line.text)) or identifiers(line.text):
        return False
    rest = _HOLD_AS_A_NOUN.sub("", line.text)
    says_more = any(pattern.search(rest) for pattern in (phrases.HELD, _FOR_NOW, _ALL_STOCK, _IN_FORCE))
    return bool(line.section.text.strip()) and not (says_more or _IN_FORCE.search(line.section.text))


def _selectors(statement: str, nouns: set[str], own: set[str]) -> Iterator[str]:
    """The words that narrow it to some units: a condition, and what stands before and after the word for a unit."""
    yield from (match["clause"] for match in _CONDITION.finditer(statement))
    noun = "|".join([*(rf"{re.escape(noun)}[a-z]?" for noun in sorted(nouns)), r"(?-i:[A-Z]+-?\d[\w-]*)"])
    several = rf"(?:{noun})s|those|any(?:thing)?|types?|versions?|kinds?|variants?"
    # "The pump" is the one at hand. "Any pump" and "pumps" are a choice among them.
    groups = (
        rf"\b(?:an?|any|all|every|each) (?P<kind>(?:[\w-]+ ){{0,2}}?)(?:{noun})s?\b",
        rf"(?:^|\bthe |{ORDERS.pattern} )(?P<kind>(?:[\w-]+ ){{0,2}}?)(?:{several})\b",
        rf"(?<!new )(?P<kind>)\b(?:{several})\b",
    )
    if phrase(rf"(?:all|every) (?:{noun})s?(?=\W*$)").search(statement):
        yield "every unit"
    for match in (m for group in groups for m in re.finditer(group, statement, re.IGNORECASE)):
        if ORDERS.search(match["kind"]) or {"new", "replacement"} & set(words(match["kind"])):
            continue
        if kind := [word for word in words(match["kind"]) if word.isalpha() and word not in _PLAIN | own]:
            yield " ".join(kind)
        if (which := _WHICH.match(statement, match.end())) and (clause := ORDERS.split(which["clause"])[0]):
            yield clause


def _is_routine(selector: str) -> bool:
    return not _MARK.search(selector) and bool(_OF_THE_NOTICE.search(selector) or _DAMAGE.search(selector))
