"""The documents of a fictional maker of dishwashers."""


def _specification(name, weight, nozzle_torque, pump):
    return f"""---
products: [{name}]
---
# {name} specification

## Overview

The {name} is a hood dishwasher. It weighs {weight} kg.

## Drain

The {name} is fitted with drain pump {pump}, behind the kick panel.

## Torques

| Fastener | Torque (Nm) |
| --- | --- |
| Spray nozzle screws | {nozzle_torque} |
| Door hinge screws | 8 |
| Boiler flange screws | 14 |
| Pump bracket screws | 6 |
"""


DISHWASHERS = {
    "corpus.toml": '[products.W-4]\naliases = ["Washmaster"]\n[products.Heron]\npaths = ["heron/**"]\n',
    "w4.md": _specification("W-4", 96, 2.5, "DP-40-1"),
    "w4s.md": _specification("W-4S", 81, 3.5, "DP-40-10"),
    "heron/manual.md": """# Glasswasher manual

## Specifications

| Item | Value |
| --- | --- |
| Width | 460 mm |
| Rinse temperature | 65 °C |
""",
    "descale.md": """# Descaling the boiler

## Safety

> **WARNING:** The descaler burns skin. Wear gloves.

## Steps

1. Switch off and drain the tank.
2. Pour in 400 ml of descaler.
3. Let it soak for 25 minutes.
4. Rinse twice.

## Records

Write the date on the service card.
""",
    "water.md": """# Water supply

## Softener

Refill the softener salt every 3 weeks. However, sites with a central plant need no salt at all.

## Dosing

| Water hardness | Detergent dose |
| --- | --- |
| Under 100 ppm | 2 ml |
| 100 to 200 ppm | 3 ml |
| Over 200 ppm | 5 ml |
""",
    "prices.md": """---
access: [parts]
---
# Price list

| Part | Trade price (USD) |
| --- | --- |
| DP-40-1 | 212.40 |
| DP-40-10 | 260.10 |
""",
}
