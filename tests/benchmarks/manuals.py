"""A fictional folder of any size, with questions about it and what each reply must say."""

import random
from itertools import product

PLACES = ["inlet", "outlet", "upper", "lower", "primary", "secondary", "front", "rear", "inner", "outer"]
THINGS = ["valve", "pump", "filter", "bearing", "sensor", "fan", "gasket", "nozzle", "relay", "coupling"]
ASPECTS = {
    "torque": ("Tighten the {part} bolts to {value} Nm, working crosswise.", "{name} {part} torque"),
    "interval": ("Replace the {part} every {value} months of service.", "how often to replace the {part} on a {name}"),
}
REMARKS = [
    "Wipe the seat clean and look for scoring before you refit anything.",
    "Note the reading on the job card, together with the date and the hour meter.",
    "Damp sites and dusty sites both shorten its life, so check the surroundings too.",
    "Keep the old one until the unit has passed its final test run.",
]
PER_MANUAL = len(PLACES) * len(THINGS) * len(ASPECTS)
RECALL = "# Safety recall: heater HT-900\n\nWe are recalling heater HT-900, serial numbers H25-1000 to H25-4999.\n"


def _value(number, part, aspect):
    return random.Random(f"{number} {part} {aspect}").randrange(11, 99)


def _name(number):
    return f"ZK-{100 + number}"


def files(passages):
    """One paragraph is one passage."""
    made = {"recall.md": RECALL}
    for number in range(passages // PER_MANUAL):
        chance = random.Random(number)
        lines = [f"---\nproducts: [{_name(number)}]\n---\n# {_name(number)} manual"]
        for place, thing, aspect in product(PLACES, THINGS, ASPECTS):
            part = f"{place} {thing}"
            fact = ASPECTS[aspect][0].format(part=part, value=_value(number, part, aspect))
            lines.append(f"## {part.capitalize()} {aspect}\n\n{fact} {' '.join(chance.sample(REMARKS, 2))}")
        made[f"manuals/{number}.md"] = "\n\n".join(lines)
    return made


def questions(passages, count, seed=1):
    """Seven in ten have an answer; one lacks its product, one has no answer, and one is a recall check."""
    chance = random.Random(seed)
    for index in range(count):
        number, aspect = chance.randrange(passages // PER_MANUAL), chance.choice(list(ASPECTS))
        part = f"{chance.choice(PLACES)} {chance.choice(THINGS)}"
        special = {
            7: (f"{part} torque", "Which product"),
            8: (f"{_name(number)} {part} paint colour", "Not found"),
            9: (f"is HT-900 serial H25-{chance.randrange(1000, 5000)} recalled?", "Affected"),
        }
        usual = ASPECTS[aspect][1].format(name=_name(number), part=part), str(_value(number, part, aspect))
        yield special.get(index % 10, usual)
