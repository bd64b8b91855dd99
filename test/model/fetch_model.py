"""Downloads a SmolLM2 model from Hugging Face and writes it as GGUF: `fetch_model.py NAME FILE`.

llama.cpp's own converter is not in its conda package, and needs PyTorch. This one knows a single family of models.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from httpx2 import HTTPError
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors import deserialize

# EX_UNAVAILABLE. The caller tells a model that cannot be had from every other failure by it.
CANNOT_DOWNLOAD = 69
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], settings: dict[str, Any]) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def add_weights(writer: gguf.GGUFWriter, weights: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in sorted(deserialize(weights.read_bytes())):
        if stored["dtype"] != "BF16":
            raise ValueError(f"{name} is {stored['dtype']}, and only BF16 can be converted.")
        # NumPy has no bfloat16, so the values are moved as bits.
        bits = np.frombuffer(stored["data"], np.uint16).reshape(stored["shape"])
        if heads := rotated.get(name.split(".")[-2]):
            # Transformers keeps the two halves of each rotary pair apart, and llama.cpp side by side.
            bits = bits.reshape(heads, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
        new_name = names[name.removesuffix(".weight")] + ".weight"
        if bits.ndim == 1:
            writer.add_tensor(new_name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            writer.add_tensor(new_name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def main(model: str, destination: str) -> None:
    try:
        *descriptions, weights = [Path(hf_hub_download(model, file)) for file in FILES]
    except (HTTPError, LocalEntryNotFoundError) as error:
        print(f"Cannot download {model}: {error}", file=sys.stderr)
        sys.exit(CANNOT_DOWNLOAD)
    config, tokenizer, settings = [json.loads(path.read_bytes()) for path in descriptions]
    writer = gguf.GGUFWriter(destination, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, tokenizer, settings)
    add_weights(writer, weights, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
