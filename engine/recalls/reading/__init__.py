"""Recall notices as records: what each covers, and what in it needs a person."""
