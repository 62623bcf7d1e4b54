"""One name for each unit, however it is spelt and in whichever of a few languages, and its size for converting."""

import re
from dataclasses import dataclass
from functools import cache

from babel import Locale


@dataclass(frozen=True)
class Unit:
    """A value in it is `value * size + zero` in its kind's base unit."""

    symbol: str
    kind: str
    size: float
    zero: float = 0


_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "it", "nl", "pt", "pl")
# Each kind's units: the symbol, the size, Unicode's name for it (or -), and further spellings.
_TABLE = {
    "length": "m 1 meter mtr; mm .001 millimeter; cm .01 centimeter; km 1000 kilometer; μm 1e-6 micrometer micron um;"
    ' in .0254 inch "; ft .3048 foot; yd .9144 yard; mi 1609.344 mile',
    "mass": "kg 1 kilogram kilo; g .001 gram; mg 1e-6 milligram; lb .45359237 pound; oz .028349523 ounce; t 1000 tonne",
    "volume": "L 1 liter ltr; ml .001 milliliter cc; gal 3.785411784 gallon; qt .946352946 quart; pt .473176473 pint;"
    " floz .02957353 fluid-ounce",
    "duration": "s 1 second sec; ms .001 millisecond; min 60 minute; h 3600 hour hr std; days 86400 day tagen;"
    " weeks 604800 week wk; months 2629800 month mo monaten; years 31557600 year yr jahren",
    "torque": "Nm 1 newton-meter newtonmeter newtonmetre; ft-lb 1.35581795 - lbft lbfft ftlbf footpound poundfoot"
    " poundfeet; in-lb .112984829 - lbin lbfin inlbf inchpound poundinch; kgf-cm .0980665 - kgcm",
    "pressure": "bar 1e5 bar; mbar 100 millibar; Pa 1 pascal; kPa 1000 kilopascal; MPa 1e6 megapascal;"
    " psi 6894.757 pound-force-per-square-inch psig; inHg 3386.389 -; mmHg 133.322 -",
    "speed": "km/h .27777778 kilometer-per-hour kph kmh; mph .44704 mile-per-hour; m/s 1 meter-per-second; mm/s .001 -",
    "flow": "L/min 1 - lpm; gpm 3.785411784 - gal/min; L/h .01666667 -; gph .0630902 - gal/h gal/hr; cfm 28.316847 -",
    "power": "W 1 watt; kW 1000 kilowatt; mW .001 milliwatt; MW 1e6 megawatt; hp 745.69987 horsepower",
    "energy": "Wh 1 - watthour; kWh 1000 kilowatt-hour; BTU .29307107 -",
    "force": "N 1 newton; kN 1000 - kilonewton; lbf 4.4482216 -",
    "voltage": "V 1 volt vdc vac; mV .001 - millivolt; kV 1000 - kilovolt",
    "current": "A 1 ampere amp; mA .001 milliampere milliamp",
    "charge": "Ah 1 - amphour; mAh .001 -",
    "resistance": "Ω 1 ohm; kΩ 1000 - kohm kiloohm kilohm; MΩ 1e6 - megohm megaohm; mΩ .001 - milliohm",
    "capacitance": "μF 1 - uf mfd microfarad; mF 1000 - millifarad; nF .001 - nanofarad; pF 1e-6 - picofarad",
    "apparent power": "VA 1 -; kVA 1000 -",
    "turns": "turns 1 - turn",
    "gauge": "AWG 1 - gauge",
    "frequency": "Hz 1 hertz; kHz 1000 kilohertz; MHz 1e6 megahertz; GHz 1e9 gigahertz",
    "rotation": "rpm 1 - u/min tr/min",
    "angle": "° 1 degree deg",
    "share": "% 1 percent pct; ppm .0001 -",
    "loudness": "dB 1 - dba decibel",
    "data": "kB 1 kilobyte; MB 1e3 megabyte; GB 1e6 gigabyte; TB 1e9 terabyte",
    "dollars": "$ 1 - usd dollar",
    "euros": "€ 1 - eur euro",
    "sterling": "£ 1 - gbp",
}
_TEMPERATURES = (
    (Unit("°C", "temperature", 1), ["celsius", "C", "degC", "degreesC", "degreeC", "centigrade"]),
    (Unit("°F", "temperature", 5 / 9, -160 / 9), ["fahrenheit", "F", "degF", "degreesF", "degreeF"]),
)
_PIECE = re.compile(r"[ .·⋅-]{0,2}(?:[^\W\d_]+(?:/[^\W\d_]+)?|[°%$€£\"])")
_MOST_PIECES = 4


def unit_named(name: str) -> Unit | None:
    # Case alone tells milli from mega.
    key, known = _key(name), _spellings()
    return known.get(key) or known.get(key.casefold()) or (known.get(key.casefold()[:-1]) if _is_plural(key) else None)


def unit_at(text: str, start: int) -> tuple[Unit, int] | None:
    """The unit that stands at this place of normalised text, and where it ends."""
    found, end = None, start
    for _ in range(_MOST_PIECES):
        if not (piece := _PIECE.match(text, end)) or (end == start and piece[0].startswith(".")):
            break
        end = piece.end()
        if (unit := unit_named(text[start:end])) and not _is_a_word(text, start, end):
            found = unit, end
    return found


def converted(value: float, unit: Unit, into: Unit) -> float:
    return (value * unit.size + unit.zero - into.zero) / into.size


def _is_a_word(text: str, start: int, end: int) -> bool:
    """As in "4 in the lid", and "10 a 12" in Spanish."""
    return text[start:end] in (" a", " in", " an", " um") and re.match(r" \w", text[end : end + 2]) is not None


def _is_plural(key: str) -> bool:
    return len(key) > 2 and key[-1] in "sS"


def _key(name: str) -> str:
    return re.sub(r"[\s.·⋅-]", "", name)


@cache
def _spellings() -> dict[str, Unit]:
    listed = list(_TEMPERATURES)
    for kind, entries in _TABLE.items():
        for symbol, size, *names in map(str.split, entries.split(";")):
            listed.append((Unit(symbol, kind, float(size)), names))
    known = {_key(unit.symbol): unit for unit, _ in listed}
    for unit, names in listed:
        for name in filter(None, map(_key, (unit.symbol, *names))):
            known.setdefault(name.casefold(), unit)
    by_name = {names[0]: unit for unit, names in listed}
    for language in _LANGUAGES:
        for name, forms in Locale.parse(language)._data["unit_patterns"].items():
            if same := by_name.get(name.partition("-")[2]):
                for pattern in forms.get("long", {}).values():
                    known.setdefault(_key(pattern.replace("{0}", "")).casefold(), same)
    return known
