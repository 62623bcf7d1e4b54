"""Seeded properties of the range reader and the comparison, against arithmetic on the numbers behind the serials."""

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.documents.notice import Rule, Span
from engine.recalls.reading.ranges import Context, read_statement
from engine.recalls.serials import holds

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

FORMS = ["K{:05d}", "ZR-{:06d}", "7{:07d}", "24B-{:05d}", "{:06d}XL", "M3/{:05d}", "AB12C{:05d}"]
RANGES = ["{} to {}", "{} through {}", "{} - {}", "{}-{}", "between {} and {}", "from {} up to and including {}"]
FRAMES = ["Serial numbers {} are recalled.", "This recall covers pumps with S/N {}.", "Affected serials: {}"]
NOISE = ["serials", "K10200", "K10400", "to", "not", "except", "from", "and", "(", ")", ",", ":", "§", "¤", "*", "-"]

forms, numbers = st.sampled_from(FORMS), st.integers(0, 99_999)
pairs = st.tuples(numbers, numbers).map(sorted)


def read(text):
    return read_statement(text, Rule(section=1, quote=text), Context(), lambda _: "")


def probes(ranges):
    return {n for low, high in ranges for n in (low - 1, low, (low + high) // 2, high, high + 1) if 0 <= n <= 99_999}


@seeded
@given(forms, st.lists(pairs, min_size=1, max_size=4), st.sampled_from(RANGES), st.sampled_from(FRAMES))
def test_written_ranges_hold_exactly_their_numbers(form, ranges, wording, frame):
    rules = read(frame.format(", ".join(wording.format(*map(form.format, pair)) for pair in ranges)))
    assert [(rule.doubt, rule.excludes) for rule in rules] == [("", False)] * len(ranges)
    for number in probes(ranges):
        inside = [holds(rule.spans[0], form.format(number)) for rule in rules]
        assert inside == [low <= number <= high for low, high in ranges]


@seeded
@given(forms, pairs.filter(lambda pair: pair[0] != pair[1]), st.sampled_from(RANGES))
def test_reversed_ends_always_leave_a_doubt(form, pair, wording):
    rules = read(f"Serials {wording.format(form.format(pair[1]), form.format(pair[0]))} are recalled.")
    assert rules
    assert all(rule.doubt for rule in rules)


@seeded
@given(forms, pairs, numbers, st.sampled_from([str.lower, lambda s: s.replace("-", "–"), lambda s: s.replace("-", "")]))
def test_how_a_serial_is_typed_changes_nothing(form, pair, number, retype):
    span = Span(first=form.format(pair[0]), last=form.format(pair[1]))
    assert holds(span, retype(form.format(number))) is (pair[0] <= number <= pair[1])


@seeded
@given(forms, pairs, numbers, st.data())
def test_a_lost_or_doubled_character_is_never_compared(form, pair, number, data):
    span, serial = Span(first=form.format(pair[0]), last=form.format(pair[1])), form.format(number)
    place = data.draw(st.sampled_from([index for index, character in enumerate(serial) if character.isalnum()]))
    assert holds(span, serial[:place] + serial[place + 1 :]) is None
    assert holds(span, serial[: place + 1] + serial[place:]) is None


@seeded
@given(st.integers(100, 999), st.integers(1000, 99_999), st.integers(100, 99_999))
def test_unpadded_counters_compare_as_numbers(low, high, number):
    expected = None if len(str(number)) > len(str(high)) else low <= number <= high
    assert holds(Span(first=str(low), last=str(high)), str(number)) is expected


@seeded
@given(st.lists(st.sampled_from(NOISE), max_size=14).map(" ".join))
def test_any_text_gives_rules_made_only_of_its_own_values(text):
    for rule in read(text):
        assert {end for span in rule.spans for end in (span.first, span.last)} <= {"", "K10200", "K10400"}
