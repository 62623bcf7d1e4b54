"""Remembers on disk what the encoders gave for each text, so that scoring and fitting again costs little."""

import hashlib
import sqlite3
import threading
from contextlib import contextmanager

import numpy as np

from engine.search.models import cache_folder, load_encoders

FOLDER = cache_folder() / "evals"


@contextmanager
def remembered_encoders():
    encoders = load_encoders()
    if encoders is None:
        yield
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(FOLDER / "encoders.db", check_same_thread=False, isolation_level=None, timeout=60)
    store.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS memo(k PRIMARY KEY, v)"
    )
    lock = threading.Lock()

    def remembered(work, fingerprint, stored_as, read):
        def call(text):
            key = hashlib.blake2b(repr((fingerprint, text)).encode(), digest_size=16).digest()
            with lock:
                row = store.execute("SELECT v FROM memo WHERE k = ?", [key]).fetchone()
            if row is None:
                row = [stored_as(work(text))]
                with lock:
                    store.execute("REPLACE INTO memo VALUES (?, ?)", [key, row[0]])
            return read(row[0])

        return call

    before = vars(encoders).copy()
    embed = remembered(
        encoders._embed, encoders.fingerprint, np.ndarray.tobytes, lambda stored: np.frombuffer(stored, np.int8)
    )
    encoders._embed = encoders._embed_again = embed
    encoders._relevance_again = remembered(encoders._relevance, encoders.reranker_fingerprint, float, float)
    try:
        yield
    finally:
        encoders.__dict__ = before
        store.close()
