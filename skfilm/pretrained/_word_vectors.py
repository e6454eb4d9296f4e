"""Pretrained word vectors, loaded once however many clones and folds ask for them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from skfilm._cache import loaded_once
from skfilm.pretrained._sharing import SharedParameterMixin

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

VectorSource: TypeAlias = "KeyedVectors | str | os.PathLike[str]"


class SharedVectorsMixin(SharedParameterMixin):
    """Let clones share the ``vectors`` parameter."""

    _shared = "vectors"


def load_vectors(source: VectorSource) -> KeyedVectors:
    """Return the vectors of a word2vec or GloVe file, or of a gensim-data name.

    A ``KeyedVectors`` is returned as it is. The result is shared between callers, who
    must not change it.
    """
    from gensim.models import KeyedVectors

    if isinstance(source, KeyedVectors):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(
            f"vectors is a {type(source).__name__}. Pass a gensim KeyedVectors (a "
            "model's .wv), a word2vec or GloVe file's path, or a gensim-data name."
        )
    path = Path(source).expanduser()
    if path.is_file():
        return _read(path.resolve())
    if source != path.stem:
        raise FileNotFoundError(
            f"vectors={str(source)!r} is not a file. Check the path."
        )
    return _download(source)


class WordRows(dict[str, int]):
    """Each word's row in ``vectors.vectors``, or -1; a word is looked for only once.

    The tokenizer gives lower case, and some sets hold only "Madrid" or "FBI".
    """

    def __init__(self, vectors: KeyedVectors) -> None:
        self._row = vectors.key_to_index.get

    def __missing__(self, word: str) -> int:
        row = self._row
        found = self[word] = row(word, row(word.capitalize(), row(word.upper(), -1)))
        return found


def find_rows(vectors: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    """Return each word's row in ``vectors.vectors``, or -1 for a word that has none."""
    return np.fromiter(map(WordRows(vectors).__getitem__, words), dtype=np.intp)


def check_some_word_matches(vectors: KeyedVectors, words: Iterable[str]) -> None:
    """Refuse pretrained vectors that have none of the words, if there are any words."""
    rows = WordRows(vectors)
    if not any(rows[word] >= 0 for word in words) and rows:
        raise ValueError(
            f"vectors has none of the texts' words, such as {list(rows)[:3]}. Its keys "
            f"look like {vectors.index_to_key[:3]}. Use vectors of the texts' "
            "language, whose keys are plain words."
        )


@loaded_once
def _read(path: Path) -> KeyedVectors:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with open_compressed(path, "rb") as file:
            first_line = file.readline().split()
        if len(first_line) < 2:
            raise ValueError("its first line has no vector")
        # GloVe's format is word2vec's without the line that gives the two sizes.
        has_header = len(first_line) == 2 and all(
            field.isdigit() for field in first_line
        )
        # gensim opens a file without a header twice, and closes it once.
        with warnings.catch_warnings(action="ignore", category=ResourceWarning):
            vectors = KeyedVectors.load_word2vec_format(
                path, binary=".bin" in path.suffixes, no_header=not has_header
            )
    except (ValueError, TypeError, EOFError, NotImplementedError) as error:
        raise ValueError(
            f"vectors={str(path)!r} could not be read as word2vec or GloVe vectors "
            f"({error}). A binary word2vec file needs .bin in its name. Load other "
            "formats with gensim, and pass the KeyedVectors."
        ) from error
    return vectors


@loaded_once
def _download(name: str) -> KeyedVectors:
    from gensim import downloader
    from gensim.models import KeyedVectors

    remedy = "Pass a path or, when online, a name like 'glove-wiki-gigaword-100'."
    try:
        vectors = downloader.load(name)
    except (ValueError, OSError) as error:
        raise ValueError(
            f"vectors={name!r} is not a file, and gensim-data did not supply it "
            f"({error}). {remedy}"
        ) from error
    if not isinstance(vectors, KeyedVectors):
        raise ValueError(
            f"vectors={name!r} is a corpus, not a set of word vectors. {remedy}"
        )
    return vectors
