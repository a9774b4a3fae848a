"""The embedding model on a machine, in ONNX Runtime."""

import asyncio
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer, Truncation

from .about import MAX_TOKENS, MODEL_FILE, TOKENIZER_FILE
from .embedder import checked_texts
from .files import embedder_files, has_embedder_files
from .vectors import Vector, unit_vector


class OnnxEmbedder:
    """Fetches and loads the model when it is first asked."""

    async def is_downloaded(self) -> bool:
        return has_embedder_files()

    async def embed(self, texts: Iterable[str]) -> list[Vector]:
        texts = checked_texts(texts)
        if not texts:
            return []  # With no need to fetch the model.
        model = await asyncio.to_thread(lambda: self._model)
        # Side by side, and not as a batch. The model rounds a batch as a whole, so a text's
        # neighbours in the batch would change its vector.
        return await asyncio.gather(*(asyncio.to_thread(model.embed, text) for text in texts))

    @cached_property
    def _model(self) -> _LoadedModel:
        return _LoadedModel(embedder_files())


class _LoadedModel:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self.tokenizer = tokenizer.compile()
        options = SessionOptions()
        options.intra_op_num_threads = 1  # One short text is too little work to share out.
        self.session = InferenceSession(folder / MODEL_FILE, options)

    def embed(self, text: str) -> Vector:
        """The model gives a vector for each token. The text's vector is their mean."""
        encodable = text.encode(errors="replace").decode()
        tokens = np.array([self.tokenizer.encode(encodable).ids], dtype=np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        (by_token,) = self.session.run(["last_hidden_state"], inputs)
        return unit_vector(by_token[0].mean(axis=0).tolist())
