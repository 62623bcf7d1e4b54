"""Finds the two encoders: in a folder, in the cache, or on Hugging Face."""

import hashlib
import logging
import os
import tempfile
import textwrap
import threading
from functools import cache
from pathlib import Path

from engine.errors import SetupError
from engine.search.encoders import Encoders

EMBEDDER = "intfloat/e5-small-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Every fitted weight belongs to these revisions.
REVISIONS = {EMBEDDER: "ffb93f3bd4047442299a41ebb6fa998a38507c52", RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a"}
# What tuning on technicians' wording adds to the reranker's weights: see tests/evals/reranker.
TUNING = Path(__file__).with_name("reranker.npz")
FILES = ["config.json", "model.safetensors", "tokenizer.json"]
WHEN_OFF = (
    "SHOPTALK_ENCODERS is off: questions are matched by keywords alone, so fewer are answered and more wrongly, "
    "and only the plainest reports of an emergency call the supervisors. Unset it to get both back."
)

_log = logging.getLogger(__name__)
_loading = threading.Lock()


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoptalk"


def load_encoders() -> Encoders | None:
    """The encoders that SHOPTALK_ENCODERS asks for, loaded once. None if they are switched off. Blocks.

    Raises SetupError if they cannot be had.
    """
    with _loading:
        return _load(*_settings())


def check_encoders() -> bool:
    """Like `load_encoders`, but afresh and with no notice. False if they are switched off."""
    return _open(*_settings()) is not None


def download(model: str) -> Path:
    """The folder with the model's files as the hub has them. Each is asked for by name: mirrors may list no folders."""
    from huggingface_hub import hf_hub_download

    # Its log of each retry would bury the line that names the fix.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    files = [Path(hf_hub_download(model, file, revision=REVISIONS[model])) for file in FILES]
    return files[0].parent


def _settings() -> tuple[str, Path]:
    return os.environ.get("SHOPTALK_ENCODERS", "").strip(), cache_folder() / "encoders"


@cache
def _load(setting: str, converted: Path) -> Encoders | None:
    if (encoders := _open(setting, converted)) is None:
        _log.warning(WHEN_OFF)
    return encoders


def _open(setting: str, converted: Path) -> Encoders | None:
    if setting.casefold() == "off":
        return None
    try:
        return Encoders(_ready(EMBEDDER, None, setting, converted), _ready(RERANKER, TUNING, setting, converted))
    except SetupError:
        raise
    # The converter, the tokenizer and CTranslate2 share no base class for their errors.
    except Exception as error:
        check = "Check the files in SHOPTALK_ENCODERS, or delete" if setting else "Delete"
        raise SetupError(f"Cannot load the encoders ({_cause(error)}). {check} {converted} and start again.") from error


def _cause(error: Exception) -> str:
    return textwrap.shorten(str(error.__cause__ or error), 200, placeholder="…").rstrip(".")


def _ready(model: str, tuning: Path | None, folder: str, converted: Path) -> Path:
    """The folder of this model in CTranslate2's form."""
    published = model.rpartition("/")[2]
    name = f"{published}-tuned-{_digest(tuning)}" if tuning else published
    if not folder:
        target = converted / name
        return target if target.is_dir() else _converted(_fetched(model), tuning, target)
    source, copy = Path(folder).expanduser() / published, Path(folder).expanduser() / name
    if (copy / "fingerprint").is_file():
        return copy
    if missing := [file for file in FILES if not (source / file).is_file()]:
        raise SetupError(
            f"{source} lacks {', '.join(missing)}. Copy them from https://huggingface.co/{model}/tree/"
            f"{REVISIONS[model]}, or copy the cache folder of this version of shoptalk, or unset SHOPTALK_ENCODERS."
        )
    target = converted / f"{name}-{_digest(source / 'model.safetensors')}"
    return target if target.is_dir() else _converted(source, tuning, target)


def _fetched(model: str) -> Path:
    _log.info("Fetching the encoder %s. This happens once.", model)
    try:
        return download(model)
    # The hub's errors and its HTTP client's share no base class.
    except Exception as error:
        raise SetupError(
            f"Cannot fetch the encoder {model} ({_cause(error)}). Let this machine reach huggingface.co, "
            "or set SHOPTALK_ENCODERS to a copy of ~/.cache/shoptalk/encoders from a machine that can."
        ) from error


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def _converted(source: Path, tuning: Path | None, target: Path) -> Path:
    from engine.search.convert import convert

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(dir=target.parent)
    except OSError as error:
        fix = "Set XDG_CACHE_HOME to a folder that this user may write."
        raise SetupError(f"Cannot keep the encoders in {target.parent} ({error.strerror}). {fix}") from error
    with staging as scratch:
        staged = Path(scratch) / target.name
        staged.mkdir()
        convert(source, staged, tuning)
        try:
            staged.rename(target)
        except OSError:
            # Another process may have finished the same work first.
            if not target.is_dir():
                raise
    return target
