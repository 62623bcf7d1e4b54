"""Fits engine/tables/parser/network.npz, so that the right readings of the labelled questions are likely."""

import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import expit

from engine.tables.parser import network
from tests.evals.tables.examples import examples_of
from tests.evals.tables.folders import folders

NETWORKS, HIDDEN, EPOCHS = 4, 32, 8
RATE, DROPOUT = 0.1, 0.07
# A sign is kept if it was seen in this many folders. One that pairs two things must have been right in as many.
LEAST_FOLDERS = 5
# A cost near 0 has hardly any slope, and could never rise again without this least one.
LEAST_SLOPE = 0.3
_PAIRED = re.compile("&|(?<!word):pair:")


def fit():
    with ProcessPoolExecutor() as pool:
        signs, examples = numbered_alike(list(pool.map(examples_of, folders())))
        fitted = list(pool.map(partial(train, examples, len(signs)), range(NETWORKS)))
    save(signs, fitted, network.FILE)


def numbered_alike(by_folder):
    seen = Counter(sign for _, own, useful in by_folder for sign in own if sign in useful or not _PAIRED.search(sign))
    signs = sorted(sign for sign, count in seen.items() if count >= LEAST_FOLDERS)
    numbers = {sign: number for number, sign in enumerate(signs)}
    examples = []
    for found, own, _ in by_folder:
        renumbered = np.array([numbers.get(sign, -1) for sign in own])
        examples += [_Matrices(example, renumbered) for example in found]
    return signs, examples


class _Matrices:
    """An example's tables side by side: signs make parts, parts make items, and items make pieces."""

    def __init__(self, example, renumbered):
        tables = example.tables
        self.right, self.other, self.layouts = example.right, example.other, [table.layout for table in tables]
        signs = renumbered[np.concatenate([table.signs for table in tables])]
        lengths = np.concatenate([np.diff(table.starts) for table in tables])
        self.signs, columns = np.unique(signs[signs >= 0], return_inverse=True)
        rows = np.repeat(np.arange(len(lengths)), lengths)[signs >= 0]
        self.parts = _ones(rows, columns, len(lengths), len(self.signs))
        parts = np.cumsum([0, *(len(table.starts) - 1 for table in tables)])
        items = np.cumsum([0, *(len(table.items) for table in tables)])
        of_items = np.concatenate([table.items + start for table, start in zip(tables, parts, strict=False)])
        self.items = _ones(np.indices(of_items.shape)[0].ravel(), of_items.ravel(), items[-1], parts[-1])
        pieces = [layout.pieces + start for layout, start in zip(self.layouts, items, strict=False)]
        self.pieces, self.ends = np.concatenate(pieces).astype(np.int16), np.cumsum(list(map(len, pieces)))[:-1]


def _ones(rows, columns, *shape):
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def train(examples, size, seed):
    """By AdaGrad, one example at a time."""
    chance = np.random.default_rng(seed)
    vectors = chance.normal(0, 0.01, (size, HIDDEN)).astype(np.float32)
    output = np.resize(np.float32([0.5, -0.5]), HIDDEN)
    squares = np.ones(size, np.float32)
    for epoch in range(EPOCHS):
        rate = RATE * (1 - epoch / EPOCHS)
        for example in map(examples.__getitem__, chance.permutation(len(examples))):
            kept = (chance.random((len(example.signs), 1), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            own = vectors[example.signs]
            items = example.items @ (example.parts @ (own * kept))
            hidden = items[example.pieces[:, 0]]
            hidden += items[example.pieces[:, 1]]
            scores = np.maximum(hidden, 0, out=hidden) @ output
            slopes = _slopes(example, np.logaddexp(0, scores))
            slopes *= np.where(slopes < 0, np.maximum(expit(scores), LEAST_SLOPE), expit(scores))
            if len(active := np.flatnonzero(abs(slopes) > 1e-3)):
                back = np.zeros_like(items)
                np.add.at(back, example.pieces[active], (slopes[active, None] * output * (hidden[active] > 0))[:, None])
                back = (example.parts.T @ (example.items.T @ back)) * kept
                squares[example.signs] += np.einsum("ij,ij->i", back, back) / HIDDEN
                vectors[example.signs] = own - rate * back / np.sqrt(squares[example.signs, None])
    return vectors, output


def _slopes(example, costs):
    """Of minus the log of the right answers' chance, by the cost of each piece."""
    by_table = np.split(costs, example.ends)
    readings = [layout.costs(own) for layout, own in zip(example.layouts, by_table, strict=True)]
    others = example.layouts[0].split(by_table[0])[0]
    least = min(others.min(), *(each.min() for each in readings))
    odds = [np.exp(np.maximum(least - each, -60)) for each in (others, *readings)]
    total = sum(each.sum() for each in odds)
    of_others, *of_readings = (each / -total for each in odds)
    of_others[example.other] += not example.right
    for table, selections, actions in example.right:
        right = readings[table][place := np.ix_(selections, actions)]
        right = np.exp(right.min() - right)
        of_readings[table][place] += right / right.sum() / len(example.right)
    slopes = []
    for layout, own in zip(example.layouts, of_readings, strict=True):
        words = ((own @ layout.left_by_action) * layout.left_by_selection).sum(axis=0)
        slopes += [of_others * (not slopes), words, own.sum(axis=1) @ layout.chosen, own.sum(axis=0)]
    return np.concatenate(slopes)


def save(signs, fitted, file):
    vectors = np.stack([vectors for vectors, _ in fitted], axis=1)
    step = np.float32(abs(vectors).max() / 127)
    output = np.stack([output for _, output in fitted])
    signs = np.frombuffer("\n".join(signs).encode(), np.uint8)
    np.savez_compressed(file, signs=signs, vectors=np.round(vectors / step).astype(np.int8), step=step, output=output)
