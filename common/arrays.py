"""The array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # rows x features, as a NumPy or a SciPy sparse array


def dense(X: Matrix) -> Floats:
    return X.toarray() if sparse.issparse(X) else X
