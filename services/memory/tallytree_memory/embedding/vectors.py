"""The type of embeddings, named without importing numpy, which most commands never need."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    # A unit vector in each row, one for each passage of a text.
    Vectors: TypeAlias = NDArray[np.float32]
else:
    Vectors = Any


def pooled(passages: Vectors) -> list[float]:
    """One unit vector for a whole text."""
    mean = passages.mean(axis=0)
    vector: list[float] = (mean / (float(mean @ mean) ** 0.5 or 1.0)).tolist()
    return vector
