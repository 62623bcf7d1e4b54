"""Files that come with shoptalk: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path
from typing import Any

import yaml


def manifest() -> dict[str, Any]:
    return dict(yaml.safe_load(_find("manifest.yml", "manifest.yml").read_bytes()))


def sample_folder() -> Path:
    return _find("sample", "corpus")


def _find(in_wheel: str, in_checkout: str) -> Path:
    package = Path(__file__).parents[1]
    return package / in_wheel if (package / in_wheel).exists() else package.parent / in_checkout
