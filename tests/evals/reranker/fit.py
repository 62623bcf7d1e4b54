"""Tunes the reranker on technicians' wording. It needs torch, and about 40 minutes of CPU."""

import random

import numpy as np
import torch

from engine.search.encoders import EVEN, SPREAD, in_thread
from engine.search.models import RERANKER, TUNING, download
from tests.evals.products.folders import labelled_folders
from tests.evals.reranker.examples import examples_in
from tests.evals.reranker.model import Reranker

_PASSES = 2
# The whole change costs the model its skill with full sentences. This share keeps that, and most of the gain.
_KEPT = 0.6
_AT_ONCE = 12
_PASSAGES = 5
_RATE = 1e-3
_WARMING = 0.05
# So many questions get an earlier one that has nothing to do with them, as when a thread changes its subject.
_STRAYS = 0.1
_WITHOUT = 0.25


def fit(sets):
    """No question set's documents are used, so every set scores the reranker fairly."""
    examples = [example for folder in labelled_folders(sets) for example in examples_in(folder)]
    torch.manual_seed(0)
    model = Reranker(download(RERANKER))
    for seed in range(_PASSES):
        learn(model, examples, random.Random(seed))
    changes = model.changes()
    np.savez_compressed(TUNING, **{name: changes[name] * (_KEPT if name.endswith("up") else 1) for name in changes})


def learn(model, examples, chance):
    """One pass, with a rate that rises and then falls to nothing."""
    examples = chance.sample(examples, len(examples))
    steps = len(examples) // _AT_ONCE
    optimiser = torch.optim.AdamW(model.parameters(), _RATE, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARMING * steps), (1 - step / steps) / (1 - _WARMING))
    )
    for step in range(steps):
        batch = examples[step * _AT_ONCE : (step + 1) * _AT_ONCE]
        pairs = [pair for example in batch for pair in _pairs(example, examples, chance)]
        loss = _loss(model(pairs).view(_AT_ONCE, _PASSAGES), torch.tensor([bool(one.right) for one in batch]))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 100 == 0:
            print(f"reranker: step {step} of {steps}", flush=True)


def _pairs(example, examples, chance):
    """The passage that answers comes first, if there is one."""
    earlier = example.earlier or (chance.choice(examples).question if chance.random() < _STRAYS else "")
    passages = [*example.right[:1], *example.wrong[:2], *chance.sample(example.wrong[2:], _PASSAGES - 2)]
    return [(in_thread(earlier, example.question), passage) for passage in passages[:_PASSAGES]]


def _loss(scores, is_answered):
    """ "None of these" is one more choice, at a fixed score. So a score means the same for every question."""
    choices = torch.cat([(scores - EVEN) / SPREAD, torch.zeros(len(scores), 1)], dim=1)
    among_all = torch.nn.functional.cross_entropy(choices, torch.where(is_answered, 0, _PASSAGES))
    # Without its answer, each question is one that nothing answers.
    return among_all - _WITHOUT * choices[:, 1:].log_softmax(1)[:, -1].mean()
