"""Typed queries over tables, and how a question becomes one."""
