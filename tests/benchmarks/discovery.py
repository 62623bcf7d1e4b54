"""What it costs to find products and abbreviations, as a share of indexing the same passages by keyword.

    python -m tests.benchmarks.discovery FOLDER [--passages 50000]

The folder's documents are copied, each copy under new titles, until they hold that many passages.
"""

import argparse
import time
from itertools import count
from pathlib import Path

from engine.documents.library import Library
from engine.search.abbreviations import Abbreviations
from engine.search.index import Index
from engine.search.pieces import pieces_of
from engine.search.products import Products
from tests.support.library import read_folder


def copies(documents, passages):
    for number in count():
        mark = "".join(chr(ord("a") + int(digit)) for digit in str(number))
        for document in documents:
            names = {"id": f"{mark}-{document.id}", "file": f"set-{mark}/{document.file}", "products": ()}
            yield document.model_copy(update=names | {"title": f"{document.title} {mark}"})
            if (passages := passages - sum(1 for _ in pieces_of(document))) <= 0:
                return


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", type=int, default=50_000)
    arguments = parser.parse_args()
    documents = tuple(copies(read_folder(arguments.folder)[0].documents, arguments.passages))
    index, indexing = timed(lambda: Index.of(Library(documents=documents)))
    print(f"{len(documents):,} documents, {len(index.pieces):,} passages, indexed in {indexing:.2f} s of CPU")
    products, finding = timed(lambda: Products((), documents))
    costs = {
        f"finding {len(products.names)} products": finding,
        "giving each passage its products": timed(lambda: list(map(products.of_piece, index.pieces)))[1],
        "learning abbreviations": timed(lambda: Abbreviations(documents, {}, ()).expansions("psu nsn vfd"))[1],
    }
    for name, seconds in costs.items():
        print(f"{name}: {seconds:.2f} s, {seconds / indexing:.0%} of indexing")


if __name__ == "__main__":
    main()
