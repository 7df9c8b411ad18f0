"""Real embeddings with no PyTorch: all-MiniLM-L6-v2 in its 8-bit ONNX form, from the Hugging Face hub."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256  # as sentence-transformers truncates for this model


class MiniLM:
    def __init__(self) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        settings = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())
        tokenizer: Any = Tokenizer.from_str(json.dumps(settings | {"truncation": None, "padding": None}))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options)
        self._known: dict[str, list[float]] = {}

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors. Each text is run alone, as the 8-bit model's result would depend on the others in a batch."""
        for text in set(texts).difference(self._known):
            ids = list(self._tokenizer.encode(text).ids)
            tokens = np.array([[*ids[:-1][: MOST_TOKENS - 1], ids[-1]]], np.int64)
            inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
            mean = self._session.run(None, inputs)[0][0].mean(axis=0)
            self._known[text] = (mean / np.linalg.norm(mean)).tolist()
        return [self._known[text] for text in texts]
