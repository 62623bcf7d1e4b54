"""Runs a file of cases against the ingested documents."""
