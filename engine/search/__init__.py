"""A reader's view of the library: keywords, vectors, reranking."""
