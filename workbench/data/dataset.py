"""A data set in memory."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import joblib
import numpy as np
import pandas as pd

from ...common.arrays import Ints, Matrix


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` holds floats, dense or CSR. A missing value is NaN, and the columns listed in `nominal` hold level numbers.

    `sha256` is that of the file, and empty for bundled or generated data. `credit` names who made the data.
    """

    name: str
    X: Matrix = field(repr=False)
    y: Any = field(repr=False)
    feature_names: tuple[str, ...] = field(default=(), repr=False)
    nominal: tuple[int, ...] = field(default=(), repr=False)
    sha256: str = field(default="", repr=False)
    credit: str = ""

    @property
    def checksum(self) -> str:
        """The start of the file's SHA-256, as the results record it."""
        return self.sha256[:12]

    @cached_property
    def digest(self) -> str:
        """A hash of the values, so that changed data never meets a cached result."""
        return str(joblib.hash((self.name, self.X, self.y, self.feature_names, self.nominal), hash_name="sha1"))

    @property
    def codes(self) -> Ints:
        """The classes as 0, 1, ... in sorted order."""
        return np.unique(self.y, return_inverse=True)[1]

    @property
    def table(self) -> Any:
        """What to give a selector: `X`, as a data frame with category columns if any column is nominal."""
        if not self.nominal:
            return self.X
        return pd.DataFrame(self.X).astype(dict.fromkeys(self.nominal, "category"))

    def with_columns(self, columns: Any) -> "Dataset":
        columns = np.arange(self.X.shape[1])[columns]
        names = tuple(self.feature_names[j] for j in columns) if self.feature_names else ()
        nominal = tuple(np.flatnonzero(np.isin(columns, self.nominal)).tolist())
        return replace(self, X=self.X[:, columns], feature_names=names, nominal=nominal)

    def shuffled(self, seed: int) -> "Dataset":
        """The same rows with permuted labels: nothing is left to learn."""
        return replace(self, y=np.random.default_rng(seed).permutation(self.y))
