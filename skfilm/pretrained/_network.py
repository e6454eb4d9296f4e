"""A frozen network on ONNX Runtime, in float32 or int8."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Self, TypeVar

import joblib
import numpy as np

from skfilm.pretrained._quantize import quantize
from skfilm.table._validation import import_extra

Item = TypeVar("Item")

PRECISIONS = ("int8", "float32")


def check_precision(precision: Any) -> None:
    """Refuse a precision that is not offered."""
    if precision not in PRECISIONS:
        raise ValueError(f"precision={precision!r} is not one of {PRECISIONS}.")


class Network:
    """An ONNX model with its weights, so that a pickle works without the files.

    It takes one text or picture a call. In int8 each call has its own scales, so a
    batch would let one row change another's vector.
    """

    def __init__(self, model: Any, precision: str) -> None:
        if precision == "int8":
            quantize(model)
        self.onnx: bytes = model.SerializeToString()
        self.fingerprint = hashlib.sha256(self.onnx).hexdigest()

    def run(self, **inputs: np.ndarray) -> np.ndarray:
        """Return the first output for one row. Inputs that it lacks are left out."""
        session = self._session
        names = [each.name for each in session.get_inputs()]
        if unknown := [name for name in names if name not in inputs]:
            raise ValueError(
                f"The ONNX model takes {unknown}, but can be given {list(inputs)}. "
                "Export its encoder alone, for feature extraction."
            )
        feed = {name: inputs[name][None] for name in names}
        return session.run([session.get_outputs()[0].name], feed)[0][0]

    @cached_property
    def _session(self) -> Any:
        onnxruntime = import_extra("onnxruntime", "pretrained")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The cores take a row each instead.
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(
            self.onnx, options, providers=["CPUExecutionProvider"]
        )

    def __getstate__(self) -> dict[str, Any]:
        return {"onnx": self.onnx, "fingerprint": self.fingerprint}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It never changes, and may weigh half a gigabyte.


def on_every_core(
    encode: Callable[[Item], np.ndarray], items: Sequence[Item]
) -> Iterator[np.ndarray]:
    """Yield each item's vector, in order, from as many threads as OpenMP may use."""
    if not items:
        return
    yield encode(items[0])  # Alone, so that the threads don't each start a session.
    # joblib sets this in its workers, so that a parallel search shares the cores out.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    n_threads = (limit.isdigit() and int(limit)) or joblib.cpu_count()
    pool = ThreadPoolExecutor(n_threads)
    try:
        yield from pool.map(encode, items[1:])
    finally:
        pool.shutdown(cancel_futures=True)
