"""Workbooks and delimited files: each sheet is one section."""
