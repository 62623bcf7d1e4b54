"""The embedder and the reranker, on CTranslate2.

Each text goes through alone. Padding to a batch's longest text would change the int8 rounding, and so let a forbidden
document that was embedded in the same batch change a reader's scores.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.int8]

# The reranker is tuned to give this score for even odds, and this much more for each step in log odds.
EVEN, SPREAD = -5.0, 2.0

_MAX_TOKENS = 192
_REMEMBERED = 64
_WORKERS = min(4, os.cpu_count() or 1)


def in_thread(earlier: str, question: str) -> str:
    """A follow-up as the reranker was tuned to read it."""
    return f"{earlier} | {question}" if earlier else question


class _Bert:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
        self.tokenizer = tokenizer.compile()
        # One thread for each text: OpenMP's threads would spin while they wait.
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=_WORKERS, intra_threads=1)

    def forward(self, text: str | tuple[str, str]) -> Any:
        encoding = self.tokenizer.encode(text)
        return self._model.forward_batch([list(encoding.ids)], token_type_ids=[list(encoding.type_ids)])


class Encoders:
    """Safe to use from several threads."""

    def __init__(self, embedder: Path, reranker: Path) -> None:
        self.fingerprint = (embedder / "fingerprint").read_text()
        self.reranker_fingerprint = (reranker / "fingerprint").read_text()
        self._embedder, self._reranker = _Bert(embedder), _Bert(reranker)
        self._classifier = np.load(reranker / "classifier.npy").astype(np.float64)
        self._pool = ThreadPoolExecutor(_WORKERS, thread_name_prefix="encoder")
        # One question is often searched more than once.
        self._embed_again = lru_cache(_REMEMBERED)(self._embed)
        self._relevance_again = lru_cache(_REMEMBERED)(self._relevance)

    def embed_query(self, query: str) -> Vectors:
        return self._embed_again(f"query: {query}")

    def embed_passages(self, passages: Sequence[str]) -> list[Vectors]:
        return list(self._pool.map(self._embed, [f"passage: {passage}" for passage in passages]))

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """How well each passage answers the query, roughly in log odds."""
        return list(self._pool.map(self._relevance_again, [(query, passage) for passage in passages]))

    def is_english(self, word: str) -> bool:
        """Whether a lower-case word is common enough to be one token, and so is no typing mistake."""
        return self._reranker.tokenizer.token_to_id(word) is not None

    def _embed(self, text: str) -> Vectors:
        mean = np.asarray(self._embedder.forward(text).last_hidden_state)[0].mean(axis=0)
        vector: Vectors = np.rint(mean * (127 / np.abs(mean).max())).astype(np.int8)
        return vector

    def _relevance(self, pair: tuple[str, str]) -> float:
        pooled = np.asarray(self._reranker.forward(pair).pooler_output)[0]
        return (float((pooled * self._classifier[:-1]).sum() + self._classifier[-1]) - EVEN) / SPREAD
