"""Make a GGUF file for llama-server from a SmolLM2 model on Hugging Face, without torch.

pip install gguf huggingface_hub numpy
python .ci/llm-model.py OUTPUT.gguf [REPOSITORY]
"""

from __future__ import annotations

import argparse
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def read_json(repository: str, name: str) -> Any:
    return json.loads(Path(hf_hub_download(repository, name)).read_bytes())


def read_tensors(path: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each tensor of a safetensors file as float32. NumPy has no bfloat16, which is the upper half of a float32."""
    with open(path, "rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(header_size))
        for name, entry in header.items():
            if name == "__metadata__":
                continue
            if entry["dtype"] != "BF16":
                raise SystemExit(f"{name} is {entry['dtype']}: this script reads only BF16 weights")
            first, last = entry["data_offsets"]
            file.seek(8 + header_size + first)
            halves = np.zeros(((last - first) // 2, 2), dtype="<u2")
            halves[:, 1] = np.frombuffer(file.read(last - first), dtype="<u2")
            yield name, halves.view("<f4").reshape(entry["shape"])


def pair_rotary_rows(weights: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates row i of a head with row i + head_size / 2; llama.cpp rotates neighbouring rows."""
    within_head = np.arange(head_size).reshape(2, -1).T.ravel()
    heads = np.arange(0, len(weights), head_size)
    return weights[np.add.outer(heads, within_head).ravel()]


def describe_model(writer: gguf.GGUFWriter, config: dict[str, Any], head_size: int) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_rope_dimension_count(head_size)
    for add, key in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_bos_token_id, "bos_token_id"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_eos_token_id, "eos_token_id"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[key])


def describe_tokenizer(writer: gguf.GGUFWriter, repository: str) -> None:
    tokenizer = read_json(repository, "tokenizer.json")
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(len(tokens))])
    writer.add_token_types(kinds)
    writer.add_token_merges([" ".join(merge) if isinstance(merge, list) else merge for merge in merges])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(repository, "tokenizer_config.json")["chat_template"])


def convert(repository: str, output: Path) -> None:
    config = read_json(repository, "config.json")
    head_size = config["hidden_size"] // config["num_attention_heads"]
    unfinished = output.with_suffix(".partial")
    writer = gguf.GGUFWriter(unfinished, "llama")
    describe_model(writer, config, head_size)
    describe_tokenizer(writer, repository)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(hf_hub_download(repository, "model.safetensors")):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = pair_rotary_rows(weights, head_size)
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 2:
            writer.add_tensor(gguf_name, gguf.quants.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)
        else:
            writer.add_tensor(gguf_name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("repository", nargs="?", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    convert(arguments.repository, arguments.output)
