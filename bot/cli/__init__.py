"""The commands; wires the rest together."""
