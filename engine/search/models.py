"""Finds the two encoders: in a folder, in the cache, or on Hugging Face."""

import hashlib
import logging
import os
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

from engine.errors import SetupError
from engine.search.encoders import Encoders

EMBEDDER = "intfloat/e5-small-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
FILES = ["config.json", "model.safetensors", "tokenizer.json"]

_log = logging.getLogger(__name__)
_loading = threading.Lock()


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoptalk"


def load_encoders() -> Encoders | None:
    """The encoders that SHOPTALK_ENCODERS asks for, loaded once. None means keywords alone. Blocks."""
    with _loading:
        return _load(*_settings())


def check_encoders() -> bool:
    """Loads them afresh, and raises what stands in the way. False if they are switched off. Blocks."""
    return _open(*_settings()) is not None


def _settings() -> tuple[str, Path]:
    return os.environ.get("SHOPTALK_ENCODERS", "").strip(), cache_folder() / "encoders"


def _open(setting: str, converted: Path) -> Encoders | None:
    if setting.casefold() == "off":
        return None
    return Encoders(*(_ready(model, setting, converted) for model in (EMBEDDER, RERANKER)))


@cache
def _load(setting: str, converted: Path) -> Encoders | None:
    try:
        return _open(setting, converted)
    # The hub, the converter and CTranslate2 share no base class for their errors.
    except Exception as error:
        _log.warning(
            "SEARCHING BY KEYWORDS ALONE, so answers will be worse: the encoders could not be loaded (%s). "
            "Let this machine reach Hugging Face and start again, or set SHOPTALK_ENCODERS to a folder that holds "
            "them, or to 'off' to silence this.",
            " ".join(str(error).split())[:300],
        )
        return None


def _ready(model: str, folder: str, converted: Path) -> Path:
    """The folder of this model in CTranslate2's form."""
    name = model.rpartition("/")[2]
    if not folder:
        target = converted / name
        return target if target.is_dir() else _converted(_download(model), target)
    source = Path(folder).expanduser() / name
    if (source / "fingerprint").is_file():
        return source
    if missing := [file for file in FILES if not (source / file).is_file()]:
        raise SetupError(f"{source} lacks {', '.join(missing)}")
    with (source / "model.safetensors").open("rb") as weights:
        target = converted / f"{name}-{hashlib.file_digest(weights, 'sha256').hexdigest()[:16]}"
    return target if target.is_dir() else _converted(source, target)


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download

    print(f"Fetching the encoder {model}. This happens once.", file=sys.stderr)
    return Path(snapshot_download(model, allow_patterns=FILES))


def _converted(source: Path, target: Path) -> Path:
    from engine.search.convert import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch) / target.name
        staged.mkdir()
        convert(source, staged)
        try:
            staged.rename(target)
        except OSError:
            # Another process may have finished the same work first.
            if not target.is_dir():
                raise
    return target
