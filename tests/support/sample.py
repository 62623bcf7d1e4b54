"""Draws the sample's wiring guide and label photo, both fictional: `python -m tests.support.sample`."""

from reportlab.lib.colors import HexColor

from tests.support.library import DEALER
from tests.support.pdfs import Sheet
from tests.support.photos import pack, photo

# Each unit's place, and its lead's colour, pins and end at the controller.
_UNITS = {
    "Display": (100, 560, "#1b8a3a", "green, 5 pins", 270),
    "Lamps": (400, 560, "#c79a00", "yellow, 2 pins", 350),
    "Pack": (100, 330, "#c62828", "red, 4 pins", 270),
    "Drive": (400, 330, "#1e5bb8", "blue, 9 pins", 350),
}


def wiring_guide():
    sheet = Sheet(footer=lambda _: "Brindlewick Cycles is fictional", invariant=True)
    sheet.heading("Wiring guide", 18).heading("Tracing a dead circuit")
    sheet.line("1. Lift off the controller cover.", gap=4)
    sheet.line("2. Find the plug of the dead circuit by its colour in Figure 1.", gap=4)
    sheet.line("3. Pull the plug apart, and test each core for continuity.", gap=4)
    sheet.line("4. Join the plug so that its two arrows meet.", gap=4).turn()
    sheet.heading("Plugs at the controller").line(
        "Each plug is keyed, and mates only with the socket of its own colour."
    )
    canvas = sheet.canvas
    canvas.setLineWidth(1.5)
    canvas.roundRect(240, 440, 140, 50, 8)
    sheet.put("Controller", 284, 461, 11)
    for name, (x, y, colour, lead, end) in _UNITS.items():
        canvas.setStrokeColor(HexColor("#000000"))
        canvas.roundRect(x, y, 120, 40, 8)
        sheet.put(name, x + 42, y + 16, 11)
        edge, bend, port = (y, y - 36, 490) if y > 465 else (y + 40, y + 76, 440)
        canvas.setStrokeColor(HexColor(colour))
        canvas.setFillColor(HexColor(colour))
        canvas.bezier(x + 60, edge, x + 60, bend, end, bend, end, port)
        canvas.circle(end, port, 5, fill=1)
        sheet.put(lead, x - 6 if x < 300 else x + 68, bend + (4 if y > 465 else -12), 9)
        canvas.setFillColor(HexColor("#000000"))
    sheet.put("Figure 1. Wiring diagram", 252, 296)
    return sheet.saved()


if __name__ == "__main__":
    (DEALER / "service/wiring.pdf").write_bytes(wiring_guide())
    (DEALER / ".photos").mkdir(exist_ok=True)
    lines = [*pack("2509-0412"), "Fictional sample"]
    (DEALER / ".photos/label.jpg").write_bytes(photo(lines, barcode="2509-0412", size=(1000, 800), quality=80))
