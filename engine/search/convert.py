"""Turns a BERT model as Hugging Face stores it into CTranslate2's int8 form, with no torch."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_LAYER_PARTS = ("query", "key", "value")


def convert(source: Path, target: Path, tuning: Path | None = None) -> None:
    """Fill the existing folder `target` from config.json, model.safetensors and tokenizer.json in `source`.

    `tuning` has two factors for each weight that it changes, whose product is added to that weight.
    """
    config = json.loads((source / "config.json").read_text("utf-8"))
    weights = {name.removeprefix("bert."): value for name, value in load_file(source / "model.safetensors").items()}
    factors = {name: factor.astype(np.float64) for name, factor in (np.load(tuning) if tuning else {}).items()}
    for name in {name.partition("/")[0] for name in factors}:
        weights[name] = (weights[name] + factors[f"{name}/up"] @ factors[f"{name}/down"]).astype(np.float32)
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).compile().get_vocab()
    spec = _specification(config, weights)
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.config.unk_token = "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    if "classifier.weight" in weights:
        np.save(target / "classifier.npy", np.append(weights["classifier.weight"], weights["classifier.bias"]))
    with (target / "model.bin").open("rb") as model:
        (target / "fingerprint").write_text(hashlib.file_digest(model, "sha256").hexdigest())


def _specification(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def layer_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    layer_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{part}" for part in _LAYER_PARTS))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        layer_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        layer_norm(layer.ffn.layer_norm, f"{name}.output")
    spec = transformer_spec.TransformerEncoderModelSpec(encoder, pooling_layer=True)
    linear(spec.pooler_dense, "pooler.dense")
    return spec
