"""Making the most of word vectors that were trained on little text."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from skfilm.text._terms import TermWeights

if TYPE_CHECKING:
    from gensim.models import Word2Vec


def refine_vectors(
    model: Word2Vec, documents: list[list[str]], weights: sparse.csr_array
) -> np.ndarray:
    """Return better vectors for a model's words. `weights` is its texts by its words.

    Each is the sum of three estimates with different noise: the word's own vector, its
    vector as a context, and the vectors of the texts that have the word or its stem.
    """
    masses = weights.sum(axis=0)

    def standardized(vectors: np.ndarray) -> np.ndarray:
        # On little text, most of every vector is one direction that all words share.
        centered = vectors - np.average(vectors, axis=0, weights=masses)
        return centered / (np.linalg.norm(weights @ centered) or 1)

    own = standardized(standardized(model.wv.vectors) + standardized(model.syn1neg))
    texts = unit_rows(weights @ own)
    terms = TermWeights()
    term_vectors = terms.fit_transform(documents).T @ (texts - texts.mean(axis=0))
    shared = terms.transform(model.wv.index_to_key) @ term_vectors
    refined = own + standardized(shared)
    return refined / (np.linalg.norm(refined, axis=1).mean() or 1)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale rows to length one, in place. Unlike `normalize`, it takes zero rows."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    rows /= np.where(lengths > 0, lengths, 1)[:, None]
    return rows
