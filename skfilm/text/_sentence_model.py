"""A sentence model in memory: its tokenizer, its network and its pooling."""

import string
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import joblib
import numpy as np

from skfilm.pretrained._network import Network
from skfilm.table._validation import import_extra

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class SentenceSettings:
    """How a text becomes tokens, and the tokens' vectors become one."""

    max_tokens: int
    first_token_only: bool = False
    unit_length: bool = False
    prompt: str = ""
    pool_prompt: bool = True
    lower_case: bool = False
    drop_punctuation: bool = False
    pad_token: str | None = None
    max_width: int | None = None


@dataclass(eq=False, repr=False)
class SentenceModel:
    """All that encoding needs, in memory, so that a pickle works without the files."""

    network: Network
    tokenizer_json: str
    settings: SentenceSettings

    @cached_property
    def width(self) -> int:
        """The number of dimensions of a vector."""
        return len(self.encode("a"))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a vector depends on, apart from its text."""
        return joblib.hash(
            [self.network.fingerprint, self.tokenizer_json, repr(self.settings)]
        )

    def token_ids(self, text: str) -> list[int]:
        """Return what the network reads: the prompt, the text and any padding."""
        settings = self.settings
        text = settings.prompt + text
        if settings.drop_punctuation:
            text = text.translate(_NO_PUNCTUATION)
        ids = self._tokenizer.encode(
            text.lower() if settings.lower_case else text,
            padding=None,
            truncation=self._truncation,
        ).ids
        if settings.pad_token is None:
            return ids
        pad = self._tokenizer.encode(
            settings.pad_token, add_special_tokens=False, padding=None
        ).ids
        return ids + pad * (settings.max_tokens - len(ids))

    def encode(self, text: str) -> np.ndarray:
        """Return a text's vector."""
        ids = np.array(self.token_ids(text), dtype=np.int64)
        output = self.network.run(
            input_ids=ids,
            attention_mask=np.ones_like(ids),
            token_type_ids=np.zeros_like(ids),
            position_ids=np.arange(len(ids), dtype=np.int64),
        )
        tokens = np.atleast_2d(output)[self._n_unpooled :]
        vector = tokens[0] if self.settings.first_token_only else tokens.mean(axis=0)
        if self.settings.unit_length:
            vector = vector / np.linalg.norm(vector)
        return vector[: self.settings.max_width]

    @cached_property
    def _n_unpooled(self) -> int:
        if self.settings.pool_prompt or not self.settings.prompt:
            return 0
        return len(self.token_ids("")) - 1  # Less the token that ends every text.

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizers = import_extra("tokenizers", "pretrained")
        return tokenizers.Tokenizer.from_str(self.tokenizer_json).compile()

    @cached_property
    def _truncation(self) -> Any:
        tokenizers = import_extra("tokenizers", "pretrained")
        return tokenizers.Truncation(self.settings.max_tokens)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It never changes, and may weigh half a gigabyte.
