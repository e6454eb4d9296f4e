"""Opening what joblib.dump wrote."""

from pathlib import Path
from typing import Any

import joblib

from skfilm.saving._files import damaged


def load_joblib(path: Path) -> Any:
    """Open a joblib file."""
    try:
        return joblib.load(path)
    except Exception as error:
        raise damaged(path, error) from error
