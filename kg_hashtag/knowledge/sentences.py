"""Sentence vectors from a transformer model, through ONNX Runtime (the `embeddings` extra)."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kg_hashtag.errors import InputError
from kg_hashtag.numeric.arrays import Floats, Ints

MOST_TOKENS = 128
TEXTS_AT_ONCE = 64
MODEL_FILE, TOKENIZER_FILE = "onnx/model.onnx", "tokenizer.json"


class SentenceModel:
    def __init__(self, model: str, model_file: str = MODEL_FILE) -> None:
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
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(find(TOKENIZER_FILE))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                find(model_file), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries' errors have no closer common base.
            raise InputError(
                f"Cannot open the model {model!r}: {str(error).partition(chr(10))[0]} Give a folder"
                f" or a Hugging Face name with {model_file} and {TOKENIZER_FILE}."
            ) from error

    def tokens(self, text: str) -> list[int]:
        """With the two marks for its start and end."""
        return self._tokenizer.encode(text.encode(errors="replace").decode()).ids

    def embed(self, texts: Sequence[str]) -> Floats:
        """For each text, the mean of its tokens' vectors, of length 1."""
        tokens = list(map(self.tokens, texts))
        # Texts of one length need no padding.
        by_length: dict[int, list[int]] = defaultdict(list)
        for number, ids in enumerate(tokens):
            by_length[len(ids)].append(number)
        vectors: dict[int, Floats] = {}
        for numbers in by_length.values():
            for start in range(0, len(numbers), TEXTS_AT_ONCE):
                batch = numbers[start : start + TEXTS_AT_ONCE]
                means = self._means(np.array([tokens[number] for number in batch], np.int64))
                vectors.update(zip(batch, means, strict=True))
        return np.array([vectors[number] for number in range(len(texts))])

    def _means(self, ids: Ints) -> Floats:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        inputs = {given.name: known[given.name] for given in self._session.get_inputs()}
        means = self._session.run(None, inputs)[0].mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True)
