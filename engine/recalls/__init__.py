"""Checks a serial against the notices, with three possible answers: yes, no and unknown."""
