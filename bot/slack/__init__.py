"""Intake, identity, audience, rendering, delivery and interactions."""
