"""The optional eighth layer: the cosine of two sentence vectors, through ONNX Runtime."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.numeric.arrays import Floats
from kg_hashtag.text.hashtags import without_hashtags

MOST_TOKENS = 128
REMEMBERED_TEXTS = 50_000
MODEL_FILE, TOKENIZER_FILE = "onnx/model.onnx", "tokenizer.json"


class Embedder:
    def __init__(self, model: str) -> None:
        """Open a folder, or download a model of this name from Hugging Face."""
        try:
            import onnxruntime
            from huggingface_hub import hf_hub_download
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise InputError(
                "Sentence vectors need an extra: pip install 'kg-hashtag[embeddings]'."
            ) from error

        def find(name: str) -> str:
            folder = Path(model).expanduser()
            return str(folder / name) if folder.is_dir() else hf_hub_download(model, name)

        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(find(TOKENIZER_FILE))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                find(MODEL_FILE), providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries' errors have no closer common base.
            raise InputError(
                f"Cannot open the model {model!r}: {str(error).partition(chr(10))[0]} Give a folder"
                f" or a Hugging Face name with {MODEL_FILE} and {TOKENIZER_FILE}."
            ) from error
        self._vector = lru_cache(REMEMBERED_TEXTS)(self._embed)

    def cosines(self, text: str, others: Sequence[str]) -> Floats:
        return (np.array([self._vector(other) for other in others]) @ self._vector(text)).clip(0, 1)

    def _embed(self, text: str) -> Floats:
        """The mean of the tokens' vectors, of length 1. One text at a time needs no padding."""
        plain = without_hashtags(text).encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(plain).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        inputs = {given.name: known[given.name] for given in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
