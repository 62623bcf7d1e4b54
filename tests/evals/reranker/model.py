"""The published reranker in torch, in which only a low-rank change to most linear layers learns (LoRA)."""

import json
import math
import re

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, Truncation
from torch.nn import functional

_RANK = 32
_LEARNS = re.compile(r"(?:pooler|encoder\.layer\.[1-9]\.(?!attention\.(?:self\.key|output))).*(?<!Norm)\.weight")
_MOST_TOKENS = 120
# Pairs of about one length go through together, to spare padding.
_AT_ONCE = 8


class Reranker(torch.nn.Module):
    def __init__(self, source):
        super().__init__()
        self._config = json.loads((source / "config.json").read_text("utf-8"))
        stored = load_file(source / "model.safetensors")
        self._weights = {name.removeprefix("bert."): value for name, value in stored.items()}
        tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._changes = {}
        for name, weight in self._weights.items():
            if weight.ndim == 2 and name.startswith(("encoder", "pooler")):
                self._weights[name] = weight.bfloat16()
            if _LEARNS.fullmatch(name):
                down = torch.randn(_RANK, weight.shape[1]) / weight.shape[1] ** 0.5
                self._changes[name] = torch.nn.ParameterList([down, torch.zeros(weight.shape[0], _RANK)])
        self.learning = torch.nn.ModuleList(self._changes.values())

    def forward(self, pairs):
        """How well each passage answers its question."""
        encodings = [self._tokenizer.encode(pair) for pair in pairs]
        order = torch.tensor([len(encoding.ids) for encoding in encodings]).argsort()
        with torch.autocast("cpu", torch.bfloat16):
            scores = [self._scores([encodings[n] for n in batch]) for batch in order.split(_AT_ONCE)]
        return torch.cat(scores)[order.argsort()]

    def changes(self):
        """As engine/search/convert.py takes them: the product of `up` and `down` is added to the weight."""
        return {
            f"{name}/{side}": factor.detach().numpy().astype(np.float16)
            for name, factors in self._changes.items()
            for side, factor in zip(("down", "up"), factors, strict=True)
        }

    def _scores(self, encodings):
        # Each new shape has its kernels compiled.
        length = 8 * math.ceil(max(len(encoding.ids) for encoding in encodings) / 8)
        ids, kinds = (
            torch.tensor([[*getattr(e, field), *[0] * length][:length] for e in encodings])
            for field in ("ids", "type_ids")
        )
        looked_up = {"word": ids, "token_type": kinds, "position": torch.arange(ids.shape[1])}
        states = sum(self._weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in looked_up.items())
        states, layers = self._normed(states, "embeddings"), self._config["num_hidden_layers"]
        for number in range(layers):
            # Of the last layer, only the first token is read.
            wanted = states[:, :1] if number == layers - 1 else states
            states = self._layer(f"encoder.layer.{number}", wanted, states, (ids > 0)[:, None, None])
        pooled = self._linear(states[:, 0], "pooler.dense").float().tanh()
        return (pooled * self._weights["classifier.weight"]).sum(-1) + self._weights["classifier.bias"]

    def _layer(self, name, wanted, states, mask):
        query, key, value = (
            self._linear(source, f"{name}.attention.self.{part}")
            .unflatten(-1, (self._config["num_attention_heads"], -1))
            .transpose(1, 2)
            for part, source in (("query", wanted), ("key", states), ("value", states))
        )
        # On a processor, this learns twice as fast as torch's own attention.
        with torch.autocast("cpu", enabled=False):
            likeness = query.float() * query.shape[-1] ** -0.5 @ key.float().mT
            attended = (likeness.masked_fill(~mask, -torch.inf).softmax(-1) @ value.float()).transpose(1, 2).flatten(2)
        states = wanted + self._linear(attended, f"{name}.attention.output.dense")
        states = self._normed(states, f"{name}.attention.output")
        inner = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._normed(states + self._linear(inner, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, states, name):
        states = states.bfloat16()
        published = functional.linear(states, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])
        if f"{name}.weight" not in self._changes:
            return published
        down, up = self._changes[f"{name}.weight"]
        return published.flatten(0, -2).addmm(states.flatten(0, -2) @ down.T, up.T).view_as(published)

    def _normed(self, states, name):
        gamma, beta = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, gamma.shape, gamma, beta, self._config["layer_norm_eps"])
