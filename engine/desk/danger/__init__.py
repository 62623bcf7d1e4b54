"""Tells a report of danger happening now from a message that only mentions it."""
