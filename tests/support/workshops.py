"""Fictional folders that declare no products."""


def page(title, text, *headings):
    return f"# {title}\n\n{text}\n" + "".join(f"\n## {heading}\n\nIt is described here.\n" for heading in headings)


VERSIONS = {
    "v1.0/parts/fuse.md": page("Fuse", "The main fuse is rated 5 A."),
    "v1.0/assembly/frame.md": page("Frame", "Bolt the frame to the bench."),
    "v1.1/parts/fuse.md": page("Fuse", "The main fuse is rated 8 A."),
    "v1.1/assembly/frame.md": page("Frame", "Bolt the frame to the bench."),
    "care.md": page("Care", "Wipe the rails with a dry cloth. The v1.1 ships with one."),
}


def _machine(name, weight):
    file, used = name.lower().replace(" ", ""), f"Bolt down the {name} before use. Keep the {name} dry."
    return {
        f"build/{file}.md": page(f"{name} Specifications", f"{used} The weight is {weight} kg."),
        f"build/{file}build.md": page(f"Build a {name}", used),
    }


MACHINES = {
    **_machine("Granulator Pro", 310),
    **_machine("Extrusion Pro", 120),
    **_machine("Balepress", 450),
    "build/extrusionprorun.md": page(
        "Run an Extrusion Pro", "Heat the extruder. Feed the extruder. Purge the extruder."
    ),
    "build/granulator.md": page("Build a Granulator Machine", "Bolt down the granulator. The weight is 90 kg."),
    "build/injection.md": page("Build an Injection Machine", "Clamp it to the bench. The weight is 25 kg."),
    "create/injection-moulds.md": page("Tips on injection moulds", "Polish the mould. A Balepress needs none."),
}


def _robot(name, folder):
    used = f"Switch off the {name} first. Never lift the {name} by its mast."
    return {f"{folder}/{topic}_{name.lower()}.md": page(topic.title(), used) for topic in ("care", "faults", "parts")}


ROBOTS = {
    **_robot("Badger", "outdoor/badger"),
    **_robot("Otter", "indoor/otter"),
    "addons/mast_otter.md": page("Mast kit", "Four screws hold the mast."),
    "addons/lamp.md": page("Lamp", "The lamp was first made for the Badger."),
}
