"""Finds the recall notices among a folder's documents."""

from collections.abc import Sequence
from pathlib import Path

from engine.documents.model import Document, Product
from engine.documents.recalls.model import Notice


def read_notices(
    documents: Sequence[Document], products: Sequence[Product], folder: Path
) -> tuple[list[Notice], list[str]]:
    """The notices, with the folder's corrections applied, and warnings for the admin."""
    return [], []
