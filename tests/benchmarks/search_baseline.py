"""The usual pipeline on sentence-transformers: the same encoders, with the ten nearest passages reranked.

search_speed runs this with another environment's Python, so it imports nothing from the project.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import CrossEncoder, SentenceTransformer


def main(task, passages_file, embedder_name, reranker_name):
    passages = json.loads(Path(passages_file).read_text("utf-8"))
    vectors_file = Path(passages_file).with_suffix(".npy")
    embedder = SentenceTransformer(embedder_name, device="cpu")
    if task == "index":
        np.save(vectors_file, embedder.encode(passages, prompt="passage: ", normalize_embeddings=True))
        return
    vectors, reranker = np.load(vectors_file), CrossEncoder(reranker_name, device="cpu")
    for line in sys.stdin:
        question = json.loads(line)["question"]
        nearness = vectors @ embedder.encode(question, prompt="query: ", normalize_embeddings=True)
        nearest = [passages[number] for number in np.argsort(-nearness)[:10]]
        best = nearest[np.argmax(reranker.predict([(question, passage) for passage in nearest]))]
        print(json.dumps({"text": best}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
