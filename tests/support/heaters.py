"""A small fictional folder from another trade than the sample's."""


def _manual(product, inlet, outlet, pump, extra=""):
    return f"""---
id: MAN-{product.upper()}
products: [{product}]
date: 2026-02-01
{extra}
---
# {product} service manual

## Pump

The circulation pump is {pump}. To replace it, see PROC-PUMP-1.

## Connections

| Fitting | Torque (Nm) |
| --- | --- |
| Inlet union | {inlet} |
| Outlet union | {outlet} |
| Flue clamp | 3 |
"""


HEATERS = {
    "aster.md": _manual("Aster", 31, 27, "CP-100", "supersedes: MAN-ASTER-V2"),
    "aster-v2.md": _manual("Aster", 35, 27, "CP-090").replace("MAN-ASTER", "MAN-ASTER-V2").replace("2026", "2025"),
    "birch.md": _manual("Birch", 42, 38, "CP-200"),
    "faults.md": """# Fault codes

| Code | Meaning | Action |
| --- | --- | --- |
| F12 | Pump stalled | Follow [the pump swap](pump.md) |
| F30 | Sensor open | Reseat the plug |
""",
    "pump.md": """---
id: PROC-PUMP-1
access: [service]
---
# Swapping a circulation pump

## Safety

> **WARNING:** Let the water cool for 45 minutes.

## Tools

Bring spanner SP-36 and a tray.

## Steps

1. Close both isolation valves.
2. Undo the four head screws.
3. Fit the new pump and bleed it.
""",
    "cp-200.md": "# CP-200 data sheet\n\n## Electrical\n\nIt draws 62 W at full speed.\n",
    "stock.csv": "part,on_hand\nCP-100,7\nCP-200,12\n",
    "recall.md": """# Safety recall: pump CP-100

## Affected pumps

We are recalling pump CP-100, serial numbers P24-1000 to P24-1999. Stop using an affected pump at once.
""",
}
