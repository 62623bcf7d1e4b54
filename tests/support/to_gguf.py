# /// script
# dependencies = ["gguf", "huggingface_hub", "ml_dtypes", "numpy", "safetensors"]
# ///
"""Write a SmolLM2 chat model as an 8-bit GGUF file that llama-server can serve.

uv run --script tests/support/to_gguf.py HuggingFaceTB/SmolLM2-1.7B-Instruct model.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 type that the weights use)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

folder = Path(snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.txt", "model.safetensors"]))
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

out = gguf.GGUFWriter(sys.argv[2], "llama")
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_block_count(config["num_hidden_layers"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads)
out.add_head_count_kv(kv_heads)
out.add_rope_freq_base(config["rope_theta"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(vocabulary)
out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary])
gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
with safe_open(folder / "model.safetensors", "np") as weights:
    for key in weights.keys():  # noqa: SIM118  (it is no dict)
        tensor = weights.get_tensor(key).astype(np.float32)
        # llama.cpp rotates neighbouring pairs; the checkpoint stores each head's two halves apart.
        if count := {"q_proj": heads, "k_proj": kv_heads}.get(key.split(".")[-2]):
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        name = names.get_name(key, try_suffixes=(".weight",))
        if tensor.ndim == 1:
            out.add_tensor(name, tensor)
        else:
            q8 = gguf.GGMLQuantizationType.Q8_0
            out.add_tensor(name, gguf.quants.quantize(tensor, q8), raw_dtype=q8)
out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
